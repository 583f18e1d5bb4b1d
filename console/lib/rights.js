// What to offer to whom. The service decides what is allowed.

/** @import { Caller } from "../types.js" */

/** May they set the tenant's quota? @param {Caller} caller @param {string} tenant */
export function divides(caller, tenant) {
  return caller.platform_admin || caller.below.includes(tenant);
}

/** @param {Caller} caller @param {string} [tenant] any, if left out */
export function administers(caller, tenant) {
  return (
    (tenant !== undefined && divides(caller, tenant)) ||
    caller.platform_admin ||
    caller.tenants.some(({ name, role }) => role === "admin" && name === (tenant ?? name))
  );
}

/** @param {Caller} caller @param {string} tenant */
export function seesTenant(caller, tenant) {
  return divides(caller, tenant) || caller.tenants.some(({ name }) => name === tenant);
}
