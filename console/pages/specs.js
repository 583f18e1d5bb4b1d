import { editSpec, removeSpec } from "../forms/spec.js";
import { amount, number, resources } from "../lib/format.js";
import { readSiteSettings, readSpecs } from "../lib/routes.js";
import { badge, button, heading, link, sheet, twoLines } from "../parts/layout.js";
import { table } from "../parts/table.js";

/** @import { Page, Spec } from "../types.js" */

/** @param {Spec} spec @param {boolean} manages */
function state({ enabled, usable }, manages) {
  if (!enabled) return badge("disabled");
  return usable || manages ? badge("available", "good") : badge("not open to you", "warn");
}

/** @type {Page} */
export default async function specsPage({ caller }) {
  const [{ specs }, settings] = await Promise.all([
    readSpecs({ all: true }),
    caller.platform_admin && readSiteSettings(),
  ]);

  return [
    heading("Specs", {
      below: "Ready-made job sizes, for sbatch --spec. The figures are for each node.",
      actions: settings && button("Add a spec", () => editSpec(settings), { kind: "primary" }),
    }),
    sheet(
      table({
        name: "Specs",
        rows: specs,
        none: "The policy has no specs.",
        search: (it) => [it.name, it.description, ...Object.keys(it.gres)],
        columns: [
          { title: "Spec", sort: (it) => it.name, cell: (it) => twoLines(it.name, it.description) },
          {
            title: "Nodes",
            kind: "number",
            sort: (it) => it.nodes,
            cell: (it) => number(it.nodes),
          },
          { title: "CPUs", kind: "number", sort: (it) => it.cpus, cell: (it) => number(it.cpus) },
          {
            title: "Memory",
            kind: "number",
            sort: (it) => it.memory_mib,
            cell: (it) => amount("memory", it.memory_mib),
          },
          { title: "GPUs and more", cell: (it) => resources(it.gres) },
          { title: "Kinds", cell: (it) => it.kinds.join(", ") },
          { title: "State", cell: (it) => state(it, caller.platform_admin) },
          {
            title: "Actions",
            kind: "actions",
            cell: ({ name, usable }) =>
              settings
                ? [
                    button("Edit", () => editSpec(settings, name), { kind: "quiet", about: name }),
                    button("Remove", () => removeSpec(settings, name), {
                      kind: "quiet",
                      about: name,
                    }),
                  ]
                : usable && link("Plan a job", ["submit"], { spec: name }),
          },
        ],
      }),
    ),
  ];
}
