// What the forms for a tenant share.

import { readTenantSettings } from "../lib/routes.js";
import { layered, mapAt } from "../lib/values.js";
import { changeDialog } from "./change.js";

/** @import { Edit, Entries, TenantSettings, Value, View } from "../types.js" */
/** @import { Child } from "../lib/dom.js" */

/** @param {View} view @param {TenantSettings} settings @param {{title: string, form?: Child, changes: (settings: TenantSettings) => Edit[]}} change */
export function changeTenant({ name }, settings, change) {
  changeDialog({ ...change, settings, reread: () => readTenantSettings(name) });
}

/**
 * What the caller has set and may take back, in the shape of `values`: for the platform all that it
 * gave the tenant, and for the tenant's administrators their own changes.
 * @param {View} view @param {TenantSettings} settings @returns {Entries}
 */
export function ownValues({ caller }, { platform, changes }) {
  if (caller.platform_admin) return platform;
  const nested = changes
    .filter((it) => it.level === "tenant" && it.value !== null)
    .map(({ path, value }) =>
      path.reduceRight((inner, key) => ({ [key]: inner }), /** @type {Value} */ (value)),
    );
  return mapAt(Object.values(mapAt(layered(...nested), "tenants"))[0]);
}

/** The platform hides what is written; a tenant can only drop its own change. @param {View} view */
export function clearing({ caller }) {
  return caller.platform_admin ? "remove" : "drop";
}
