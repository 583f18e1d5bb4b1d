import { h } from "../lib/dom.js";
import { moment, number } from "../lib/format.js";
import { readAudit } from "../lib/routes.js";
import { hasStatus, optional } from "../lib/service.js";
import { choose, enter } from "../parts/filters.js";
import { heading, notice, problem, sheet, twoLines } from "../parts/layout.js";
import { compared } from "../parts/plan.js";
import { table } from "../parts/table.js";

/** @import { Entries, Event, Page } from "../types.js" */

const MOST_EVENTS = 1000;

/** When a day begins in the browser's zone. @param {string | undefined} date @param {number} [later] so many days */
function midnight(date, later = 0) {
  const time = new Date(`${date}T00:00`);
  const seconds = time.setDate(time.getDate() + later) / 1000;
  return seconds >= 0 && seconds;
}

/** The summary of a change in Slurm has them already. @param {Event} event */
function beforeAndAfter({ details }) {
  const { before, after } = /** @type {Entries} */ (details);
  const lines = compared(before, after);
  return lines.length > 0 && lines.map((it) => h("div", {}, it));
}

/** @type {Page} */
export default async function auditPage({ caller, query }) {
  const { tenant, actor, event } = query;
  const answer = await optional(
    readAudit({
      tenant,
      actor,
      event,
      since: midnight(query.from),
      until: midnight(query.to, 1),
      last: MOST_EVENTS,
    }),
  );
  if (hasStatus(answer, 403) && !tenant) throw answer;
  const events = answer instanceof Error ? [] : answer.events.reverse();

  return [
    heading("Audit trail", {
      below: `Who changed what${caller.platform_admin ? "" : " in your tenants"}, when and why.`,
    }),
    answer instanceof Error && problem(answer),
    [query.from, query.to].map(
      (it) =>
        it && midnight(it) === false && problem(`'${it}' is no day; write it like 2027-06-30`),
    ),
    sheet(
      table({
        name: "Audit trail",
        rows: events,
        none: "No event matches.",
        search: (it) => [it.actor, it.event, it.tenant, it.summary, it.reason],
        filters: [
          choose("Event", "event", [
            ["", "All"],
            "allocation",
            "association",
            "job",
            "member",
            "node",
            "overlay",
            "project",
            "request",
            "tenant",
          ]),
          enter("Tenant", "tenant"),
          enter("Who", "actor"),
          enter("From", "from", "2027-06-30"),
          enter("To", "to", "2027-06-30"),
        ],
        columns: [
          { title: "What", kind: "text", cell: (it) => twoLines(it.summary, it.event) },
          { title: "Before → after", kind: "text", cell: (it) => beforeAndAfter(it) || null },
          { title: "Why", kind: "text", cell: (it) => h("bdi", {}, it.reason) },
          { title: "Tenant", sort: (it) => it.tenant, cell: (it) => it.tenant || null },
          { title: "Who", sort: (it) => it.actor, cell: (it) => it.actor },
          { title: "When", kind: "time", sort: (it) => it.id, cell: (it) => moment(it.time) },
        ],
      }),
    ),
    events.length === MOST_EVENTS &&
      notice(
        "info",
        `These are the newest ${number(MOST_EVENTS)} events. For older ones, set the last day.`,
      ),
  ];
}
