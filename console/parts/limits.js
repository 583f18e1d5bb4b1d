// Limits and recycling in words.

import { NONE, resourceName } from "../lib/format.js";
import { differences, listAt, textAt } from "../lib/values.js";
import { chips } from "./layout.js";

/** @import { LimitKey, Value } from "../types.js" */

/** "GPUs per job". @param {string} key @param {string} resource */
export const amountName = (key, resource) =>
  `${resourceName(resource)} ${key.replaceAll("_", " ")}`;

/** That, or "Longest time". @param {LimitKey[]} keys @param {string} key @param {string} [resource] */
export function limitName(keys, key, resource) {
  return resource ? amountName(key, resource) : (keys.find((it) => it.name === key)?.title ?? key);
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

/** @param {LimitKey[]} keys @param {Value | undefined} limits */
export function limitChips(keys, limits) {
  const words = limitPaths(limits).map((path) => {
    const value =
      path[0] === "recycle"
        ? listAt(limits, ...path)
            .map(recycleWords)
            .join("; ")
        : textAt(limits, ...path);
    return `${limitName(keys, path[0], path[1])}: ${value || "none"}`;
  });
  return words.length ? chips(words) : NONE;
}
