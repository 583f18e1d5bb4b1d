// Reads, compares and merges parts of the policy.

/** @import { Entries, Value } from "../types.js" */

/** @param {Value | undefined} value @returns {value is Entries} */
export function isMap(value) {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** @param {Value | undefined} value @param {string[]} path @returns {Value | undefined} */
export function at(value, ...path) {
  return path.reduce(
    (it, key) => (isMap(it) && Object.hasOwn(it, key) ? it[key] : undefined),
    value,
  );
}

/** @param {Value | undefined} value @param {string[]} path @returns {Entries} */
export function mapAt(value, ...path) {
  const found = at(value, ...path);
  return isMap(found) ? found : {};
}

/** A lone item stands for a list of one. @param {Value | undefined} value @param {string[]} path */
export function listAt(value, ...path) {
  const found = at(value, ...path);
  return Array.isArray(found) ? found : found ? [found] : [];
}

/** On one line; "" for nothing. @param {Value | undefined} value @param {string[]} path @returns {string} */
export function textAt(value, ...path) {
  const found = at(value, ...path) ?? "";
  if (Array.isArray(found)) return found.map((it) => textAt(it)).join(", ");
  if (!isMap(found)) return String(found);
  return `{${Object.entries(found)
    .map(([key, it]) => `${key}: ${textAt(it)}`)
    .join(", ")}}`;
}

/** @param {Value | undefined} value @param {string[]} path */
export function flagAt(value, ...path) {
  return /^(true|yes|on)$/i.test(textAt(value, ...path));
}

/** The keys of all these maps. @param {(Value | undefined)[]} maps */
export function keysOf(...maps) {
  return [...new Set(maps.flatMap((it) => Object.keys(mapAt(it))))];
}

/** @param {Value | undefined} a @param {Value | undefined} b */
export function same(a, b) {
  return JSON.stringify(a) === JSON.stringify(b);
}

/**
 * Each scalar or list that is not the same in both.
 * @param {Value | undefined} from @param {Value | undefined} to @param {string[]} [path]
 * @returns {{path: string[], from: Value | undefined, to: Value | undefined}[]}
 */
export function differences(from, to, path = []) {
  if (same(from, to)) return [];
  if (!isMap(from ?? {}) || !isMap(to ?? {})) return [{ path, from, to }];
  return keysOf(from, to).flatMap((key) => differences(at(from, key), at(to, key), [...path, key]));
}

/**
 * `current` with what a form changed from `shown` to `typed`. So a form loses neither the keys that
 * it does not know, nor what someone else has changed in fields that this user left alone.
 * @param {Value | undefined} current @param {Value | undefined} shown @param {Value | undefined} typed
 * @returns {Value | undefined}
 */
export function merged(current, shown, typed) {
  if (same(shown, typed)) return current;
  if (!isMap(current) || !isMap(typed ?? {})) return typed;
  const entries = keysOf(current, typed)
    .map((key) => [key, merged(at(current, key), at(shown, key), at(typed, key))])
    .filter(([, value]) => value !== undefined);
  return entries.length ? Object.fromEntries(entries) : typed;
}

/** Key by key, at any depth. @param {Entries} beneath @param {Entries} above @returns {Entries} */
export function laidOver(beneath, above) {
  const entries = Object.entries(above).map(([key, it]) => [
    key,
    isMap(it) ? laidOver(mapAt(beneath, key), it) : it,
  ]);
  return { ...beneath, ...Object.fromEntries(entries) };
}
