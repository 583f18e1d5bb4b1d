import { count, number } from "../lib/format.js";
import { administers } from "../lib/rights.js";
import { readOverview, readUsage } from "../lib/routes.js";
import { optional } from "../lib/service.js";
import { capacity, share } from "../parts/capacity.js";
import { choose } from "../parts/filters.js";
import { card, columns, heading, link, notes, stats } from "../parts/layout.js";
import { guarantees } from "../parts/shares.js";
import { table } from "../parts/table.js";
import {
  headline,
  ifKnown,
  titleOf,
  unitOf,
  USUAL_PERIOD,
  usageChart,
  usualMeasure,
} from "../parts/usage.js";

/** @import { Overview, Page, Sum, Usage } from "../types.js" */

/** @param {Overview} overview */
function places({ by, rows }) {
  const held = (/** @type {string} */ resource) => (/** @type {Sum} */ sum) => {
    const it = sum.resources.find((each) => each.resource === resource);
    return share(resource, it?.allocated, it?.total);
  };
  return table({
    name: `By ${by}`,
    rows,
    columns: [
      {
        title: titleOf(by),
        cell: ({ name }) =>
          by === "cluster" ? link(name, ["nodes"], { cluster: name }) : (name ?? "(none)"),
      },
      {
        title: "Nodes up",
        kind: "number",
        cell: (it) => `${number(it.nodes_up)} of ${number(it.nodes_up + it.nodes_down)}`,
      },
      { title: "Running", kind: "number", cell: (it) => number(it.running_jobs) },
      { title: "Waiting", kind: "number", cell: (it) => number(it.pending_jobs) },
      { title: "CPUs", kind: "bar", cell: held("cpus") },
      { title: "Memory", kind: "bar", cell: held("memory") },
      { title: "GPUs", kind: "bar", cell: held("gpus") },
    ],
  });
}

/** @param {string} title @param {"columns" | "bars"} shape @param {Usage | Error} usage @param {string} by */
function usageCard(title, shape, usage, by) {
  const unit = !(usage instanceof Error) && unitOf(usage, usualMeasure(usage));
  return card(
    title,
    ifKnown(usage, (it) => usageChart(title, shape, it, usualMeasure(it))),
    { hint: ["Last 30 days", unit && `, in ${unit}`], actions: link("Details", ["usage"], { by }) },
  );
}

/** @type {Page} */
export default async function overviewPage({ caller, query }) {
  const by = caller.platform_admin ? "tenant" : "project";
  const [overview, days, shares] = await Promise.all([
    readOverview({ by: query.by }),
    optional(readUsage({ period: USUAL_PERIOD, by: "day" })),
    optional(readUsage({ period: USUAL_PERIOD, by })),
  ]);
  const { total } = overview;
  const own = caller.tenants.map(({ name }, at) => [at > 0 && ", ", link(name, ["tenants", name])]);
  const jobs = (/** @type {string} */ state) =>
    link(administers(caller) ? "Show them" : "Show mine", ["jobs"], { state });

  return [
    heading("Overview", {
      below: caller.platform_admin
        ? "All clusters and all tenants."
        : own.length
          ? ["The nodes open to you, and the jobs and usage of ", own, "."]
          : "You are in no tenant.",
    }),
    stats([
      [
        "Nodes up",
        number(total.nodes_up),
        total.nodes_down
          ? link(`${count(total.nodes_down, "node")} down`, ["nodes"], { state: "down" })
          : "None is down",
      ],
      ["Running jobs", number(total.running_jobs), jobs("running")],
      ["Waiting jobs", number(total.pending_jobs), jobs("pending")],
      headline(days),
    ]),
    card("Capacity", capacity(total.resources), { hint: "Allocated now, of what there is" }),
    guarantees(overview.shares),
    columns(
      "wide-first",
      usageCard("Day by day", "columns", days, "day"),
      usageCard(`By ${by}`, "bars", shares, by),
    ),
    card("Locations", places(overview), {
      actions: choose(
        "Group by",
        "by",
        [
          ["cluster", "Cluster"],
          ["region", "Region"],
          ["zone", "Zone"],
        ],
        "cluster",
      ),
    }),
    notes(overview, days),
  ];
}
