// What the forms for a tenant share.

import { readTenantSettings } from "../lib/routes.js";
import { mapAt, same } from "../lib/values.js";
import { changeDialog } from "./change.js";

/** @import { Edit, Entries, TenantSettings, View } from "../types.js" */
/** @import { Child } from "../lib/dom.js" */

/** @param {View} view @param {TenantSettings} settings @param {{title: string, form?: Child, lead?: Child, hasOwnEnd?: boolean, changes: (settings: TenantSettings) => Edit[]}} change */
export function changeTenant({ name }, settings, change) {
  changeDialog({ ...change, settings, reread: () => readTenantSettings(name) });
}

/**
 * The limits that the caller has set at a scope and may take back: for the platform all that it gave
 * the tenant, and for the tenant's administrators their own changes.
 * @param {View} view @param {TenantSettings} settings @param {string[]} scope
 */
export function ownLimits({ caller }, { platform, changes }, scope) {
  if (caller.platform_admin) return mapAt(platform, ...scope);
  /** @type {Entries} */
  const own = {};
  for (const { level, path, value } of changes) {
    const [key, resource] = path.slice(2 + scope.length);
    if (level === "tenant" && key && same(path.slice(2, 2 + scope.length), scope))
      own[key] = resource ? { ...mapAt(own, key), [resource]: value } : value;
  }
  return own;
}

/** The platform hides what is written; a tenant can only drop its own change. @param {View} view */
export function clearing({ caller }) {
  return caller.platform_admin ? "remove" : "drop";
}
