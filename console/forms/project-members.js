import { at } from "../lib/values.js";
import { record } from "../parts/field-groups.js";
import { words } from "../parts/fields.js";
import { keyChanges } from "./change.js";
import { changeTenant, clearing } from "./tenant.js";

/** @import { TenantSettings, View } from "../types.js" */

/** @param {View} view @param {TenantSettings} settings @param {string} project */
export function editProjectMembers(view, settings, project) {
  const emptied = view.caller.platform_admin ? "all members" : "what the platform has set";
  const field = record({
    members: words("Members", at(settings.values, "projects", project, "members"), {
      wide: true,
      hint: `Separated by commas; empty for ${emptied}`,
    }),
  });
  changeTenant(view, settings, {
    title: `Who may use project ${project}`,
    form: field.node,
    changes: keyChanges(["tenants", view.name, "projects", project], field, clearing(view)),
  });
}
