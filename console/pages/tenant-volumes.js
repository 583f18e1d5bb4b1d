import { editVolume, mayEditVolume, removeVolume } from "../forms/volume.js";
import { h } from "../lib/dom.js";
import { readTenantSettings } from "../lib/routes.js";
import { flagAt, keysOf, mapAt, textAt } from "../lib/values.js";
import { badge, button, card, chips, empty, twoLines } from "../parts/layout.js";
import { table } from "../parts/table.js";
import { settingsHeading } from "../parts/tenant.js";

/** @import { Page, TenantSettings, View } from "../types.js" */

/** @param {View} view @param {TenantSettings} settings */
function volumes(view, settings) {
  const all = mapAt(settings.values, "volumes");
  return table({
    name: "Volumes",
    rows: keysOf(all),
    none: "The tenant has no volume yet. Make one of a template below.",
    columns: [
      {
        title: "Volume",
        cell: (it) =>
          twoLines(
            it,
            flagAt(all, it, "always") ? "in every job" : h("code", {}, `--volume=${it}`),
          ),
      },
      { title: "Template", cell: (it) => textAt(all, it, "template") },
      {
        title: "Values",
        cell: (it) =>
          chips(
            Object.entries(mapAt(all, it, "values")).map(
              ([key, value]) => `${key}=${textAt(value)}`,
            ),
          ),
      },
      { title: "Roles", cell: (it) => textAt(all, it, "roles") || "All but guest" },
      {
        title: "Actions",
        kind: "actions",
        cell: (name) => {
          const template = settings.templates.find(
            (it) => it.name === textAt(all, name, "template"),
          );
          if (!template || !mayEditVolume(view, settings, name))
            return h("span", { class: "detail" }, "Set by the platform");
          return [
            button("Edit", () => editVolume(view, settings, template, name), {
              kind: "quiet",
              about: name,
            }),
            button("Remove", () => removeVolume(view, settings, name), {
              kind: "quiet",
              about: name,
            }),
          ];
        },
      },
    ],
  });
}

/** @param {View} view @param {TenantSettings} settings */
function templates(view, settings) {
  if (!settings.templates.length) return empty("The platform offers this tenant no template.");
  return h(
    "ul",
    { class: "tiles" },
    settings.templates.map((it) =>
      h(
        "li",
        {},
        h("div", { class: "row" }, h("strong", {}, it.title ?? it.name), badge(it.type, "info")),
        h("p", { class: "muted" }, it.description),
        button("Make a volume", () => editVolume(view, settings, it), { about: `of ${it.name}` }),
      ),
    ),
  );
}

/** @type {Page} */
export default async function volumesPage(view) {
  const settings = await readTenantSettings(view.name);

  return [
    settingsHeading(view, settings),
    card("Volumes", volumes(view, settings), { hint: "What members may mount in their jobs" }),
    card("New volume", templates(view, settings), { hint: "From a template of the platform's" }),
  ];
}
