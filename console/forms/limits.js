import { h } from "../lib/dom.js";
import { at, layered, mapAt, textAt } from "../lib/values.js";
import { amounts, JOB_COUNTS, record, RESOURCES, titled } from "../parts/field-groups.js";
import { KINDS, select, several, text, words } from "../parts/fields.js";
import { limitName } from "../parts/limits.js";
import { keyChanges } from "./change.js";
import { changeTenant, clearing, ownValues } from "./tenant.js";

/** @import { Entries, TenantSettings, View } from "../types.js" */

/** What holds at a scope where the caller sets nothing. @param {View} view @param {TenantSettings} settings @param {string[]} scope */
function inherited({ caller }, { defaults, values, platform }, scope) {
  const [section, name = ""] = scope;
  const role = section === "members" ? textAt(values, "members", name, "role") || "member" : "";
  return layered(
    defaults,
    section === "limits" ? {} : values.limits,
    at(values, "roles", role),
    caller.platform_admin ? {} : at(platform, ...scope),
  );
}

/** @param {Entries} own @param {Entries} otherwise */
function limitsField(own, otherwise) {
  const one = (/** @type {string} */ key, /** @type {string} */ hint) =>
    text(limitName(key), own[key], { placeholder: textAt(otherwise, key), hint });
  const list = (/** @type {string} */ key) =>
    words(limitName(key), own[key], { placeholder: textAt(otherwise, key) });
  return record({
    per_job: titled("For one job", amounts(RESOURCES, own.per_job, otherwise.per_job)),
    per_user: titled(
      "For one user, at one time",
      amounts([...RESOURCES, ...JOB_COUNTS], own.per_user, otherwise.per_user),
    ),
    max_time: one("max_time", "Such as 12h or 2d"),
    default_time: one("default_time", "For a job that gives none"),
    max_priority: one("max_priority", "1 to 9"),
    default_priority: one("default_priority", "1 to 9"),
    qos: list("qos"),
    specs: list("specs"),
    require_spec: select(limitName("require_spec"), own.require_spec, [
      ["", "Not set here"],
      ["true", "Yes"],
      ["false", "No"],
    ]),
    recycle_notice: one("recycle_notice", "Such as 10m"),
    kinds: several(
      limitName("kinds"),
      own.kinds,
      KINDS,
      `With none ticked: ${textAt(otherwise, "kinds") || "both"}`,
    ),
  });
}

/** @param {View} view @param {TenantSettings} settings @param {string[]} scope the keys from the tenant down to its, a role's or a member's limits */
export function editLimits(view, settings, scope) {
  const field = limitsField(
    mapAt(ownValues(view, settings), ...scope),
    inherited(view, settings, scope),
  );
  changeTenant(view, settings, {
    title: `Limits of ${scope[0] === "roles" ? "role " : ""}${scope[1] ?? view.name}`,
    form: [
      h(
        "p",
        { class: "muted" },
        "An empty field keeps the value in grey.",
        !view.caller.platform_admin && " You can only make a limit tighter than that.",
      ),
      field.node,
    ],
    changes: keyChanges(["tenants", view.name, ...scope], field, clearing(view)),
  });
}
