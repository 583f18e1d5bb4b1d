import { count, number } from "../lib/format.js";
import { readNodes } from "../lib/routes.js";
import { share } from "../parts/capacity.js";
import { narrow } from "../parts/filters.js";
import { chips, heading, link, notes, sheet, twoLines } from "../parts/layout.js";
import { nodeOwner, nodeState } from "../parts/nodes.js";
import { table } from "../parts/table.js";

/** @import { Node, Page } from "../types.js" */
/** @import { Column } from "../parts/table.js" */

/** Each has a title, its key in the URL, and a node's values for it. @type {[string, string, (node: Node) => (string | null)[]][]} */
const FILTERS = [
  ["Cluster", "cluster", (it) => [it.cluster]],
  ["State", "state", (it) => [it.up ? "up" : "down"]],
  ["Partition", "partition", (it) => it.partitions],
  ["GPU", "gpu", (it) => (it.gpu_models.length ? it.gpu_models : [null])],
  ["Tag", "tag", (it) => (it.tags.length ? it.tags : [null])],
  ["Owner", "owner", (it) => [it.owner ?? it.owner_user ?? "(shared)"]],
];

/** @param {string} title @param {string} resource @returns {Column<Node>} */
function allocated(title, resource) {
  return {
    title,
    kind: "bar",
    sort: (it) => it.allocated[resource],
    cell: (it) => share(resource, it.allocated[resource], it.total[resource]),
  };
}

/** @type {Page} */
export default async function nodesPage({ caller, query }) {
  const answer = await readNodes();
  const { nodes } = answer;
  const rows = nodes.filter((node) =>
    FILTERS.every(([, key, values]) => !query[key] || values(node).includes(query[key])),
  );

  return [
    heading("Nodes", { below: `${count(nodes.length, "node")}, with what is allocated on each.` }),
    sheet(
      table({
        name: "Nodes",
        rows,
        none: "No node matches.",
        search: (it) => [
          it.name,
          it.state,
          it.reason,
          ...FILTERS.flatMap(([, , values]) => values(it)),
        ],
        filters: FILTERS.map(([title, key, values]) => narrow(title, key, nodes.flatMap(values))),
        columns: [
          {
            title: "Node",
            sort: (it) => it.name,
            cell: (it) =>
              twoLines(
                link(it.name, ["nodes", it.name], { cluster: it.cluster }),
                [it.cluster, ...it.gpu_models].join(" · "),
              ),
          },
          {
            title: "State",
            sort: (it) => it.state,
            cell: (it) => twoLines(nodeState(it), it.reason),
          },
          allocated("CPUs", "cpus"),
          allocated("Memory", "memory"),
          allocated("GPUs", "gpus"),
          {
            title: "Owner",
            sort: (it) => it.owner ?? it.owner_user,
            cell: (it) => nodeOwner(it, caller),
          },
          { title: "Tags", cell: (it) => chips(it.tags) },
          {
            title: "Jobs",
            kind: "number",
            sort: (it) => it.running_jobs,
            cell: (it) => number(it.running_jobs),
          },
        ],
      }),
    ),
    notes(answer),
  ];
}
