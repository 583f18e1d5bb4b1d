// Meters of hardware and of quotas.

import { h } from "../lib/dom.js";
import { amount, NONE, portion, resourceName } from "../lib/format.js";
import { meter, meters } from "./meter.js";

/** @import { Capacity, Ceilings, Project, Tenant } from "../types.js" */

/** What there is, what is allocated, and what is really used. @param {Capacity[]} resources */
export function capacity(resources) {
  return [
    meters(
      resources.map(({ resource, total, allocated, used, down }) =>
        meter({
          name: resourceName(resource),
          words: portion(resource, allocated, total),
          taken: allocated,
          inner: used,
          total,
          detail: [
            used === null ? "Real use is not known" : `${amount(resource, used)} really used`,
            down > 0 && h("div", {}, `${amount(resource, down)} down`),
          ],
        }),
      ),
    ),
    h(
      "p",
      { class: "legend", "aria-hidden": "true" },
      h("span", { class: "solid" }, "Really used"),
      h("span", { class: "pale" }, "Allocated"),
      h("span", {}, "Free"),
    ),
  ];
}

/** For a table's cell. @param {string} resource @param {number | undefined} taken @param {number | string | undefined} total @param {boolean} [limit] */
export function share(resource, taken = 0, total, limit) {
  if (typeof total !== "number") return taken ? amount(resource, taken) : NONE;
  return meter({ words: portion(resource, taken, total), taken, total, limit });
}

/** A meter for each quota that is not unlimited. @param {Ceilings} quota @param {Tenant | (Project & {members?: undefined})} load */
export function quotaMeters(quota, load) {
  /** @type {Record<string, number | undefined>} */
  const held = {
    ...load.in_use,
    members: load.members,
    running_jobs: load.running_jobs,
    queued_jobs: load.running_jobs + load.pending_jobs,
  };
  return Object.entries(quota).flatMap(([resource, total]) => {
    const taken = held[resource] ?? 0;
    return typeof total === "number"
      ? meter({
          name: resourceName(resource),
          words: portion(resource, taken, total),
          taken,
          total,
          limit: true,
        })
      : [];
  });
}
