// Limits and recycling in words.

import { NONE, resourceName } from "../lib/format.js";
import { differences, listAt, textAt } from "../lib/values.js";
import { chips } from "./layout.js";

/** @import { Value } from "../types.js" */

/** @type {Record<string, string>} */
const NAMES = {
  per_job: "per job",
  per_user: "per user",
  max_time: "Longest time",
  default_time: "Default time",
  max_priority: "Highest priority",
  default_priority: "Default priority",
  kinds: "Kinds of job",
  qos: "QOS",
  specs: "Specs",
  require_spec: "Must name a spec",
  recycle: "Recycling",
  recycle_notice: "Notice before recycling",
};

/** @param {string} key @param {string | null} [resource] */
export function limitName(key, resource) {
  return `${resource ? `${resourceName(resource)} ` : ""}${NAMES[key] ?? key}`;
}

/** The path of each limit that is set: a key, and perhaps a resource. @param {Value | undefined} limits */
export function limitPaths(limits) {
  return differences(undefined, limits).map(
    ({ path }) => /** @type {[string, string?] & string[]} */ (path),
  );
}

/** @param {Value} entry */
export function recycleWords(entry) {
  const below = [
    ["CPU", "cpu_below"],
    ["GPU", "gpu_below"],
    ["memory", "memory_below"],
  ].flatMap(([name, key = ""]) =>
    textAt(entry, key) ? `${name} below ${textAt(entry, key)}` : [],
  );
  return [
    textAt(entry, "running_for") && `running for ${textAt(entry, "running_for")}`,
    textAt(entry, "idle_for") &&
      `idle for ${textAt(entry, "idle_for")}${below.length ? ` (${below.join(", ")})` : ""}`,
  ]
    .filter(Boolean)
    .join(" and ");
}

/** @param {Value | undefined} limits */
export function limitChips(limits) {
  const words = limitPaths(limits).map((path) => {
    const value =
      path[0] === "recycle"
        ? listAt(limits, ...path)
            .map(recycleWords)
            .join("; ")
        : textAt(limits, ...path);
    return `${limitName(path[0], path[1])}: ${value || "none"}`;
  });
  return words.length ? chips(words) : NONE;
}
