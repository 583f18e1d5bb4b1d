import { h } from "../lib/dom.js";
import { listAt, same } from "../lib/values.js";
import { record, titled } from "../parts/field-groups.js";
import { KINDS, several, text } from "../parts/fields.js";
import { changeTenant, ownLimits } from "./tenant.js";

/** @import { Edit, TenantSettings, Value, View } from "../types.js" */

/** The rules that the caller may remove. The platform's list takes the place of the site's. @param {View} view @param {TenantSettings} settings */
export function ownRecycling(view, settings) {
  return listAt(
    view.caller.platform_admin
      ? settings.resolved.tenant.platform
      : ownLimits(view, settings, ["limits"]),
    "recycle",
  );
}

/** @param {View} view @param {Value[]} rules @returns {Edit[]} */
function setTo({ caller, name }, rules) {
  const path = ["tenants", name, "limits", "recycle"];
  return [
    rules.length || caller.platform_admin
      ? { action: "set", path, value: rules }
      : { action: "drop", path },
  ];
}

/** @param {View} view @param {TenantSettings} settings */
export function addRecycling(view, settings) {
  const times = record({
    running_for: text("Running for", "", { example: "12h" }),
    idle_for: text("Idle for", "", { example: "30m" }),
  });
  const idle = titled(
    "Idle means, as a share such as 5%",
    record({
      cpu_below: text("CPU below", ""),
      gpu_below: text("GPU below", ""),
      memory_below: text("Memory below", ""),
    }),
  );
  const kinds = record({
    kinds: several("Kinds of job", undefined, KINDS, "With none ticked, interactive jobs"),
  });
  const parts = [times, idle, kinds];

  changeTenant(view, settings, {
    title: "Add a recycling rule",
    form: [
      h("p", { class: "muted" }, "A job is ended once all that you fill in holds."),
      parts.map((it) => it.node),
    ],
    changes: (now) =>
      setTo(view, [...ownRecycling(view, now), Object.assign({}, ...parts.map((it) => it.read()))]),
  });
}

/** @param {View} view @param {TenantSettings} settings @param {Value} rule */
export function removeRecycling(view, settings, rule) {
  changeTenant(view, settings, {
    title: "Remove a recycling rule",
    changes: (now) =>
      setTo(
        view,
        ownRecycling(view, now).filter((it) => !same(it, rule)),
      ),
  });
}
