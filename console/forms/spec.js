import { mapAt } from "../lib/values.js";
import { amounts, joined, record, RESOURCES, titled } from "../parts/field-groups.js";
import { flag, KINDS, several, text } from "../parts/fields.js";
import { editEntry, removeEntry } from "./site.js";

/** @import { Settings } from "../types.js" */

const SPEC = { section: "specs", noun: "spec" };

/** @param {Settings} settings @param {string} [name] */
export function editSpec(settings, name) {
  const { description, kinds, enabled, ...resources } = mapAt(settings.values, "specs", name ?? "");
  editEntry(
    settings,
    { ...SPEC, name },
    joined(
      record({ description: text("Description", description, { wide: true }) }),
      titled("What a job gets on each node", amounts(RESOURCES, resources, { nodes: "1" })),
      record({
        kinds: several("Kinds of job", kinds, KINDS, "With none ticked, both"),
        enabled: flag("Enabled", enabled, true),
      }),
    ),
  );
}

/** @param {Settings} settings @param {string} name */
export function removeSpec(settings, name) {
  removeEntry(settings, { ...SPEC, name });
}
