// A tenant's volume, in a form that is built from its template's variables.

import { h } from "../lib/dom.js";
import { at, keysOf, mapAt } from "../lib/values.js";
import { record, titled } from "../parts/field-groups.js";
import { flag, several } from "../parts/fields.js";
import { variableField } from "../parts/variable.js";
import { entryChanges, nameField } from "./change.js";
import { changeTenant, clearing } from "./tenant.js";

/** @import { Template, TenantSettings, View } from "../types.js" */

/** @param {View} view @param {TenantSettings} settings @param {string} name */
export function mayEditVolume({ caller }, { platform }, name) {
  return caller.platform_admin || at(platform, "volumes", name) === undefined;
}

/** @param {View} view @param {TenantSettings} settings @param {Template} template @param {string} [name] */
export function editVolume(view, settings, template, name) {
  const volume = mapAt(settings.values, "volumes", name ?? "");
  const ours = template.variables.filter((it) => it.set_by === "tenant");
  const theirs = template.variables
    .filter((it) => it.set_by !== "tenant")
    .map((it) => it.title ?? it.name);
  const naming = name ?? nameField();
  const field = record({
    template: { node: h("span", { class: "unseen" }), read: () => template.name },
    values:
      ours.length > 0 &&
      titled(
        "Its values",
        record(
          Object.fromEntries(
            ours.map((it) => [
              it.name,
              variableField(it, at(volume, "values", it.name), it.default),
            ]),
          ),
        ),
      ),
    roles: several(
      "Roles that may mount it",
      volume.roles,
      keysOf(settings.values.roles),
      "With none ticked, all but guest",
    ),
    always: flag("Mount it in every job", volume.always),
  });

  changeTenant(view, settings, {
    title: name ? `Edit volume ${name}` : `Make a volume of ${template.name}`,
    form: [
      template.description && h("p", { class: "muted" }, template.description),
      typeof naming !== "string" && naming.node,
      field.node,
      theirs.length > 0 &&
        h("p", { class: "muted" }, `Users set for each job: ${theirs.join(", ")}.`),
    ],
    changes: entryChanges(["tenants", view.name], "volumes", naming, field),
  });
}

/** @param {View} view @param {TenantSettings} settings @param {string} name */
export function removeVolume(view, settings, name) {
  changeTenant(view, settings, {
    title: `Remove volume ${name}`,
    changes: () => [{ action: clearing(view), path: ["tenants", view.name, "volumes", name] }],
  });
}
