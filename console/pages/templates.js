import { editTemplate, removeTemplate } from "../forms/template.js";
import { h } from "../lib/dom.js";
import { readSiteSettings } from "../lib/routes.js";
import { keysOf, mapAt, textAt } from "../lib/values.js";
import { badge, button, card, chips, heading, notice, sheet, twoLines } from "../parts/layout.js";
import { table } from "../parts/table.js";

/** @import { Page, Settings } from "../types.js" */

/** @param {Settings} settings */
function examples(settings) {
  return h(
    "ul",
    { class: "tiles" },
    keysOf(settings.examples).map((name) => {
      const example = mapAt(settings.examples, name);
      return h(
        "li",
        {},
        h("div", { class: "row" }, h("strong", {}, name), badge(textAt(example, "type"), "info")),
        h("p", { class: "muted" }, textAt(example, "description")),
        button("Start from this", () => editTemplate(settings, name, example), { about: name }),
      );
    }),
  );
}

/** @type {Page} */
export default async function templatesPage() {
  const settings = await readSiteSettings();
  const all = mapAt(settings.values, "volume_templates");
  const roots = settings.volume_roots.join(", ");

  return [
    heading("Volume templates", {
      below:
        "You write templates. A tenant's administrators make volumes of them, and users mount those.",
    }),
    sheet(
      table({
        name: "Volume templates",
        rows: keysOf(all),
        none: "There is no template yet. Start from an example below.",
        columns: [
          {
            title: "Template",
            cell: (it) => twoLines(it, textAt(all, it, "description") || textAt(all, it, "title")),
          },
          { title: "Type", cell: (it) => badge(textAt(all, it, "type"), "info") },
          {
            title: "Source",
            kind: "text",
            cell: (it) =>
              h("code", {}, textAt(all, it, "source") || textAt(all, it, "sources") || "memory"),
          },
          { title: "Variables", cell: (it) => chips(keysOf(mapAt(all, it, "variables"))) },
          { title: "Tenants", cell: (it) => textAt(all, it, "tenants") || "All" },
          {
            title: "Actions",
            kind: "actions",
            cell: (it) => [
              button("Edit", () => editTemplate(settings, it), { kind: "quiet", about: it }),
              button("Remove", () => removeTemplate(settings, it), { kind: "quiet", about: it }),
            ],
          },
        ],
      }),
    ),
    card(
      "New template",
      [
        !roots &&
          notice(
            "warn",
            "The written policy has no volume_roots, so a template made here can have no source.",
          ),
        examples(settings),
      ],
      { hint: roots && `Its sources must be below ${roots}.` },
    ),
  ];
}
