// What to offer to whom. The service decides what is allowed.

/** @import { Caller } from "../types.js" */

/** @param {Caller} caller @param {string} [tenant] any, if left out */
export function administers(caller, tenant) {
  return (
    caller.platform_admin ||
    caller.tenants.some(({ name, role }) => role === "admin" && name === (tenant ?? name))
  );
}

/** @param {Caller} caller @param {string} tenant */
export function seesTenant(caller, tenant) {
  return caller.platform_admin || caller.tenants.some(({ name }) => name === tenant);
}
