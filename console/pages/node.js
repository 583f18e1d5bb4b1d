import { editNode, readNodeSettings } from "../forms/node.js";
import { amount, count, number } from "../lib/format.js";
import { readNode } from "../lib/routes.js";
import { capacity, share } from "../parts/capacity.js";
import { JOB_COLUMNS } from "../parts/jobs.js";
import { button, card, chips, facts, heading, link, notes, notice } from "../parts/layout.js";
import { nodeOwner, nodeState } from "../parts/nodes.js";
import { table } from "../parts/table.js";

/** @import { Node, Page } from "../types.js" */

/** @param {Node} node */
function resourcesOf({ total, allocated, used }) {
  return Object.entries(total)
    .filter(([resource]) => !resource.includes(":"))
    .map(([resource, all]) => ({
      resource,
      total: all,
      down: 0,
      allocated: allocated[resource] ?? 0,
      used: used[resource] ?? null,
    }));
}

/** @param {Node} node */
function gpus(node) {
  return table({
    name: "GPUs",
    rows: node.gpus.map((gpu, index) => ({ index, ...gpu })),
    columns: [
      { title: "GPU", cell: (it) => `${it.index}: ${it.model ?? "unknown"}` },
      {
        title: "Busy",
        kind: "number",
        cell: (it) => (it.percent === null ? null : `${number(it.percent)}%`),
      },
      {
        title: "Memory",
        kind: "bar",
        cell: (it) =>
          it.memory_mib === null
            ? null
            : share("memory", it.memory_mib, it.memory_total_mib ?? undefined),
      },
    ],
  });
}

/** @type {Page} */
export default async function nodePage({ caller, name, query }) {
  const answer = await readNode(name, { cluster: query.cluster });
  const { node, jobs } = answer;
  const settings = caller.platform_admin && (await readNodeSettings(node));

  return [
    heading(node.name, {
      above: [link("Nodes", ["nodes"]), ` / ${node.cluster}`],
      beside: nodeState(node),
      actions:
        settings &&
        button("Edit owner and tags", () => editNode(node, settings), { kind: "primary" }),
    }),
    node.reason && notice("warn", node.reason),
    card("Capacity", capacity(resourcesOf(node)), { hint: "Allocated now, of what there is" }),
    card(
      "Details",
      facts([
        ["Owner", nodeOwner(node, caller)],
        ["Tags", chips(node.tags)],
        ["Partitions", node.partitions.join(", ")],
        ["Features", node.features.join(", ")],
        [
          "Processors",
          `${count(node.sockets, "socket")} × ${count(node.cores_per_socket, "core")} × ${count(node.threads_per_core, "thread")}`,
        ],
        ["Architecture", node.architecture],
        [
          "GPUs",
          node.gpu_models
            .map((it) => `${amount("gpus", node.total[`gpus:${it}`])} × ${it}`)
            .join(", "),
        ],
        ["Load", number(node.load)],
        ["Jobs ended in 24 hours", number(node.past_jobs)],
      ]),
    ),
    node.gpus.length > 0 && card("GPUs", gpus(node)),
    card(
      "Jobs",
      table({
        name: "Jobs",
        rows: jobs,
        pageRows: 10,
        columns: JOB_COLUMNS,
        none: "No job that you may see has run here lately.",
      }),
      { hint: "Running, and lately ended" },
    ),
    notes(answer),
  ];
}
