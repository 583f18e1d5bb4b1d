import { askForMore, askToJoin, decline, grant, withdraw } from "../forms/request.js";
import { h } from "../lib/dom.js";
import { moment, number } from "../lib/format.js";
import { readRequests } from "../lib/routes.js";
import { badge, button, card, heading, link, notes, twoLines } from "../parts/layout.js";
import { table } from "../parts/table.js";
import { toastFailure } from "../parts/toast.js";

/** @import { Caller, Page, Request } from "../types.js" */
/** @import { Column } from "../parts/table.js" */

/** @type {Column<Request>[]} */
const ASKED = [
  {
    title: "Request",
    sort: (it) => it.id,
    cell: (it) => twoLines(`${it.id}, of ${it.user}`, moment(it.asked)),
  },
  {
    title: "For",
    kind: "text",
    cell: (it) => twoLines(it.what, it.present && `Now ${it.present}`),
  },
  { title: "Why", kind: "text", cell: (it) => h("bdi", {}, it.reason) },
];

/** @param {Request} request */
function recentUse({ use, tenant }) {
  return use?.map(({ resource, hours, measured_percent: measured, idle_percent: idle }) =>
    h(
      "div",
      {},
      link(`${number(hours)} ${resource === "gpus" ? "GPU" : "CPU"}-hours`, ["usage"], { tenant }),
      hours > 0 && [
        ", ",
        idle === null
          ? "unmeasured"
          : [`${measured}% measured, of that `, link(`${idle}% idle`, ["waste"], { tenant })],
      ],
    ),
  );
}

/** @param {Request} request @param {Caller} caller */
function actions(request, caller) {
  const act = (/** @type {string} */ text, /** @type {(request: Request) => void} */ open) =>
    button(text, () => open(request), { kind: "quiet", about: `request ${request.id}` });
  const isOwn = request.user === caller.user;
  return [
    request.may_decide && [act("Grant", grant), act("Decline", decline)],
    isOwn && act("Withdraw", withdraw),
    !request.may_decide && !isOwn && h("span", { class: "detail" }, "Decided above you"),
  ];
}

/** @type {Page} */
export default async function requestsPage({ caller }) {
  const answer = await readRequests();
  const open = answer.requests.filter((it) => it.state === "open");

  return [
    heading("Requests", {
      below: "Ask for more for a time, or to join a tenant. Whoever may grant it is told.",
      actions: [
        button("Ask to join", askToJoin),
        caller.tenants.length > 0 &&
          button("Ask for more", () => askForMore().catch(toastFailure), { kind: "primary" }),
      ],
    }),
    card(
      "Open",
      table({
        name: "Open requests",
        rows: open,
        none: "No request is open.",
        columns: [
          ...ASKED,
          open.some((it) => it.use) && { title: "Tenant's last 30 days", cell: recentUse },
          { title: "Actions", kind: "actions", cell: (it) => actions(it, caller) },
        ],
      }),
    ),
    card(
      "Closed",
      table({
        name: "Closed requests",
        rows: answer.requests.filter((it) => it.state !== "open"),
        pageRows: 10,
        none: "No request was closed lately.",
        columns: [
          ...ASKED,
          {
            title: "Answer",
            kind: "text",
            cell: ({ state, closed_by: by, answer: why }) =>
              twoLines(
                [badge(state, state === "granted" ? "good" : "plain"), by && ` by ${by}`],
                state !== "withdrawn" && why && h("bdi", {}, why),
              ),
          },
        ],
      }),
      { hint: "In the last 30 days" },
    ),
    notes(answer),
  ];
}
