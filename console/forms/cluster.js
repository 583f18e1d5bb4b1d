import { mapAt } from "../lib/values.js";
import { record } from "../parts/field-groups.js";
import { text } from "../parts/fields.js";
import { editEntry, removeEntry } from "./site.js";

/** @import { Settings } from "../types.js" */

const CLUSTER = { section: "clusters", noun: "cluster" };

/** @param {Settings} settings @param {string} [name] */
export function editCluster(settings, name) {
  const { title, region, zone, owner } = mapAt(settings.values, "clusters", name ?? "");
  editEntry(
    settings,
    { ...CLUSTER, name },
    record({
      title: text("Title", title, { wide: true }),
      region: text("Region", region),
      zone: text("Zone", zone),
      owner: text("Owner", owner, { hint: "The one tenant that may use it; empty for all" }),
    }),
  );
}

/** @param {Settings} settings @param {string} name */
export function removeCluster(settings, name) {
  removeEntry(settings, { ...CLUSTER, name });
}
