// What ends by itself, soonest first.

import { count } from "../lib/format.js";
import { seesTenant } from "../lib/rights.js";
import { readBudgets, readEndings } from "../lib/routes.js";
import { choose } from "../parts/filters.js";
import { badge, heading, link, sheet, twoLines } from "../parts/layout.js";
import { table } from "../parts/table.js";

/** @import { Budget, Page } from "../types.js" */

const USUAL_DAYS = "30";
const DAY_SECONDS = 86_400;

/** A coop is renewed, and so does not end. @param {Budget} budget */
function grantEnding({ project, tenant, allocation, balance }) {
  if (allocation !== "grant" || !balance || balance.state === "expired") return [];
  const ends = Date.parse(`${balance.last_day}T00:00`) / 1000 + DAY_SECONDS;
  return { what: `the grant of project ${project}`, tenant, until: balance.last_day, ends };
}

/** @type {Page} */
export default async function endingsPage({ caller, query }) {
  const [{ endings }, { budgets }] = await Promise.all([readEndings(), readBudgets()]);
  const rows = [...endings, ...budgets.flatMap(grantEnding)]
    .map((it) => ({ ...it, days: Math.floor((it.ends - Date.now() / 1000) / DAY_SECONDS) }))
    .filter((it) => query.days === "all" || it.days < Number(query.days || USUAL_DAYS))
    .sort((a, b) => a.ends - b.ends);

  return [
    heading("What ends", {
      below: "Memberships, exceptions, rules and grants that end by themselves.",
    }),
    sheet(
      table({
        name: "What ends",
        rows,
        none: "Nothing ends in that time.",
        search: (it) => [it.what, it.tenant],
        filters: choose(
          "Within",
          "days",
          [
            ["7", "7 days"],
            ["30", "30 days"],
            ["90", "90 days"],
            ["all", "Any time"],
          ],
          USUAL_DAYS,
        ),
        columns: [
          {
            title: "Until",
            cell: ({ until, days }) =>
              twoLines(
                until,
                badge(
                  days > 0 ? `in ${count(days, "day")}` : "within a day",
                  days < 7 ? "warn" : "plain",
                ),
              ),
          },
          { title: "Then this ends", kind: "text", cell: (it) => it.what },
          {
            title: "Tenant",
            cell: ({ tenant }) =>
              tenant && seesTenant(caller, tenant) ? link(tenant, ["tenants", tenant]) : tenant,
          },
        ],
      }),
    ),
  ];
}
