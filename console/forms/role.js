import { h } from "../lib/dom.js";
import { record } from "../parts/field-groups.js";
import { entryChanges, nameField } from "./change.js";
import { changeTenant } from "./tenant.js";

/** @import { TenantSettings, View } from "../types.js" */

/** @param {View} view @param {TenantSettings} settings */
export function addRole(view, settings) {
  const name = nameField();
  changeTenant(view, settings, {
    title: "Add a role",
    form: [
      h("p", { class: "muted" }, "It has the tenant's limits until you give it its own."),
      name.node,
    ],
    changes: entryChanges(["tenants", view.name], "roles", name, record({})),
  });
}
