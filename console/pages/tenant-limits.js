import { editLimits } from "../forms/limits.js";
import { editQuota } from "../forms/quota.js";
import { addRecycling, ownRecycling, removeRecycling } from "../forms/recycling.js";
import { addRole } from "../forms/role.js";
import { resourceName } from "../lib/format.js";
import { divides } from "../lib/rights.js";
import { readTenantSettings } from "../lib/routes.js";
import { at, keysOf, listAt, mapAt, same, textAt } from "../lib/values.js";
import { badge, button, card, chips, columns } from "../parts/layout.js";
import { limitChips, limitName, limitPaths, recycleWords } from "../parts/limits.js";
import { table } from "../parts/table.js";
import { liveProjects, settingsHeading } from "../parts/tenant.js";

/** @import { Page, TenantSettings, View } from "../types.js" */

/** @param {View} view @param {TenantSettings} settings */
function quotas(view, settings) {
  const scopes = [[], ...liveProjects(settings).map((it) => ["projects", it])];
  const named = (/** @type {string[]} */ scope) =>
    scope.length ? `project ${scope[1]}` : "the tenant";
  return table({
    name: "Quotas",
    rows: scopes,
    columns: [
      { title: "For", cell: (it) => (it.length ? `Project ${it[1]}` : "The whole tenant") },
      {
        title: "At one time",
        cell: (it) =>
          chips(
            Object.entries(mapAt(settings.values, ...it, "quota")).map(
              ([key, value]) => `${resourceName(key)}: ${textAt(value)}`,
            ),
          ),
      },
      divides(view.caller, view.name) && {
        title: "Actions",
        kind: "actions",
        cell: (it) =>
          button("Edit", () => editQuota(view, settings, it), {
            kind: "quiet",
            about: `the quota of ${named(it)}`,
          }),
      },
    ],
  });
}

/** @param {TenantSettings} settings */
function limits({ limit_keys: keys, platform, departments, resolved }) {
  const { in_force: inForce, platform: given } = resolved.tenant;
  /** @param {string[]} path */
  const setBy = (path) => {
    if (!same(at(inForce, ...path), at(given, ...path)))
      return [badge("tenant", "info"), at(given, ...path) && ` was ${textAt(given, ...path)}`];
    if (at(platform.limits, ...path) !== undefined) return "platform";
    const department = departments.find((it) => at(it, "limits", ...path) !== undefined);
    return department ? `department ${textAt(department, "name")}` : "site's default";
  };
  return table({
    name: "Limits",
    rows: limitPaths(inForce).filter(([key]) => key !== "recycle"),
    none: "No limit is set.",
    columns: [
      { title: "Limit", cell: (it) => limitName(keys, it[0], it[1]) },
      { title: "Value", cell: (it) => textAt(inForce, ...it) || "none" },
      { title: "Set by", cell: setBy },
    ],
  });
}

/** @param {View} view @param {TenantSettings} settings */
function roles(view, settings) {
  const all = mapAt(settings.values, "roles");
  return table({
    name: "Roles",
    rows: keysOf(all),
    columns: [
      { title: "Role", cell: (it) => it },
      { title: "Its own limits", cell: (it) => limitChips(settings.limit_keys, at(all, it)) },
      {
        title: "Actions",
        kind: "actions",
        cell: (it) =>
          button("Edit", () => editLimits(view, settings, ["roles", it]), {
            kind: "quiet",
            about: `role ${it}`,
          }),
      },
    ],
  });
}

/** @param {View} view @param {TenantSettings} settings */
function recycling(view, settings) {
  const own = ownRecycling(view, settings);
  return table({
    name: "Recycling",
    rows: listAt(settings.resolved.tenant.in_force, "recycle"),
    none: "No job is recycled.",
    columns: [
      { title: "Ends a job that is", cell: recycleWords },
      { title: "Kinds", cell: (it) => textAt(it, "kinds") || "interactive" },
      {
        title: "Actions",
        kind: "actions",
        cell: (entry) =>
          own.some((it) => same(it, entry)) &&
          button("Remove", () => removeRecycling(view, settings, entry), {
            kind: "quiet",
            about: recycleWords(entry),
          }),
      },
    ],
  });
}

/** @type {Page} */
export default async function limitsPage(view) {
  const settings = await readTenantSettings(view.name);
  const platform = view.caller.platform_admin;

  return [
    settingsHeading(view, settings),
    card("Quotas", quotas(view, settings), {
      hint: `Set by the platform${settings.departments.length ? " or a department above" : ""}. A job over a quota waits.`,
    }),
    columns(
      "even",
      card("Limits", limits(settings), {
        hint: "For each member whose role or entry sets no other",
        actions: button(platform ? "Edit limits" : "Tighten limits", () =>
          editLimits(view, settings, ["limits"]),
        ),
      }),
      card("Recycling", recycling(view, settings), {
        hint: "Any one rule ends a job",
        actions: button("Add a rule", () => addRecycling(view, settings)),
      }),
    ),
    card("Roles", roles(view, settings), {
      hint: "A role's own limit takes the place of the tenant's",
      actions: platform && button("Add a role", () => addRole(view, settings)),
    }),
  ];
}
