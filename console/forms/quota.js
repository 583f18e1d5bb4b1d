import { h } from "../lib/dom.js";
import { at } from "../lib/values.js";
import { amounts, JOB_COUNTS, record, RESOURCES, titled } from "../parts/field-groups.js";
import { flag } from "../parts/fields.js";
import { keyChanges } from "./change.js";
import { changeTenant, clearing } from "./tenant.js";

/** @import { TenantSettings, View } from "../types.js" */

/** @param {View} view @param {TenantSettings} settings @param {string[]} scope empty, or "projects" and a name */
export function editQuota(view, settings, scope) {
  const project = scope[1];
  const usual = [...RESOURCES, ...JOB_COUNTS, ...(project ? [] : ["members"])];
  const field = record({
    quota: titled("At one time", amounts(usual, at(settings.values, ...scope, "quota"))),
    suspended:
      !project && flag("Suspended: no new jobs, and everything is kept", settings.values.suspended),
  });
  changeTenant(view, settings, {
    title: `Quota of ${project ? `project ${project}` : view.name}`,
    form: [h("p", { class: "muted" }, "An empty field is no quota."), field.node],
    changes: keyChanges(["tenants", view.name, ...scope], field, clearing(view)),
  });
}
