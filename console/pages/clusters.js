import { editCluster, removeCluster } from "../forms/cluster.js";
import { number } from "../lib/format.js";
import { readClusters, readSiteSettings } from "../lib/routes.js";
import { at } from "../lib/values.js";
import { badge, button, heading, link, notes, sheet, twoLines } from "../parts/layout.js";
import { table } from "../parts/table.js";

/** @import { Page } from "../types.js" */

/** @type {Page} */
export default async function clustersPage({ caller }) {
  const [answer, settings] = await Promise.all([
    readClusters(),
    caller.platform_admin && readSiteSettings(),
  ]);

  return [
    heading("Clusters", {
      below: "The clusters that share this policy.",
      actions:
        settings && button("Add a cluster", () => editCluster(settings), { kind: "primary" }),
    }),
    sheet(
      table({
        name: "Clusters",
        rows: answer.clusters,
        columns: [
          {
            title: "Cluster",
            cell: (it) => twoLines(link(it.name, ["nodes"], { cluster: it.name }), it.title),
          },
          {
            title: "State",
            cell: (it) =>
              twoLines(
                it.reachable ? badge("up", "good") : badge("no answer", "bad"),
                it.local && "serves this console",
              ),
          },
          { title: "Region", cell: (it) => it.region },
          { title: "Zone", cell: (it) => it.zone },
          { title: "Owner", cell: (it) => it.owner ?? "Shared" },
          { title: "Nodes up", kind: "number", cell: (it) => number(it.nodes_up) },
          { title: "Nodes down", kind: "number", cell: (it) => number(it.nodes_down) },
          settings && {
            title: "Actions",
            kind: "actions",
            cell: ({ name }) => [
              button("Edit", () => editCluster(settings, name), { kind: "quiet", about: name }),
              at(settings.values, "clusters", name) !== undefined &&
                button("Remove", () => removeCluster(settings, name), {
                  kind: "quiet",
                  about: name,
                }),
            ],
          },
        ],
      }),
    ),
    notes(answer),
  ];
}
