import { readBudgets } from "../lib/routes.js";
import { balanceMeter } from "../parts/budget.js";
import { badge, heading, link, notes, sheet, twoLines } from "../parts/layout.js";
import { table } from "../parts/table.js";

/** @import { Page } from "../types.js" */

/** @type {Page} */
export default async function budgetsPage() {
  const answer = await readBudgets();

  return [
    heading("Budgets", { below: "What each project has left, as of the last tick." }),
    sheet(
      table({
        name: "Budgets",
        rows: answer.budgets,
        none: "No project that you may see has a budget.",
        search: (it) => [it.project, it.title, it.tenant],
        columns: [
          {
            title: "Project",
            sort: (it) => it.project,
            cell: (it) => twoLines(link(it.project, ["budgets", it.project]), it.title),
          },
          {
            title: "Tenant",
            sort: (it) => it.tenant,
            cell: (it) => link(it.tenant, ["tenants", it.tenant]),
          },
          {
            title: "Until",
            sort: (it) => it.balance?.last_day,
            cell: ({ allocation, balance }) =>
              balance &&
              twoLines(
                balance.state === "active" ? balance.last_day : badge(balance.state, "warn"),
                allocation,
              ),
          },
          {
            title: "Runs out",
            sort: (it) => it.balance?.runs_out,
            cell: ({ balance }) => balance?.runs_out && badge(balance.runs_out, "warn"),
          },
          {
            title: "Balance",
            kind: "bar",
            sort: ({ balance }) => balance && 1 - balance.left / balance.granted,
            cell: (it) => (it.balance ? balanceMeter(it.balance) : "Not opened yet"),
          },
        ],
      }),
    ),
    notes(answer),
  ];
}
