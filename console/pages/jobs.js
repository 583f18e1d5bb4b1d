import { administers } from "../lib/rights.js";
import { readJobs } from "../lib/routes.js";
import { optional } from "../lib/service.js";
import { choose, enter } from "../parts/filters.js";
import { JOB_COLUMNS } from "../parts/jobs.js";
import { heading, notes, problem, sheet } from "../parts/layout.js";
import { table } from "../parts/table.js";

/** @import { Page } from "../types.js" */
/** @import { Choice } from "../parts/filters.js" */

/** @type {Choice[]} */
const STATES = [
  ["", "Active"],
  ["running", "Running"],
  ["pending", "Waiting"],
  ["all", "All of 7 days"],
  ["completed", "Completed"],
  ["failed", "Failed"],
  ["cancelled", "Cancelled"],
  ["timeout", "Timed out"],
  ["out_of_memory", "Out of memory"],
];

/** @type {Page} */
export default async function jobsPage({ caller, query }) {
  const { tenant, project, user, partition, state } = query;
  const answer = await optional(
    readJobs({
      tenant,
      project,
      user,
      partition,
      past: state === "all",
      state: state !== "all" && state,
    }),
  );
  const whose = caller.platform_admin
    ? "All jobs."
    : administers(caller)
      ? "Your jobs, and those of the tenants that you administer."
      : "Your jobs.";

  return [
    heading("Jobs", { below: whose }),
    answer instanceof Error && problem(answer),
    sheet(
      table({
        name: "Jobs",
        rows: answer instanceof Error ? [] : answer.jobs,
        none: "There is no such job.",
        search: (it) => [
          it.label,
          it.name,
          it.user,
          it.account,
          it.partition,
          it.nodes,
          it.state,
          it.spec,
        ],
        filters: [
          choose("State", "state", STATES),
          enter("Tenant", "tenant"),
          enter("Project", "project"),
          administers(caller) && enter("User", "user"),
          enter("Partition", "partition"),
        ],
        columns: JOB_COLUMNS,
      }),
    ),
    notes(answer),
  ];
}
