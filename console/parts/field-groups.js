// Fields that are made of fields.

import { h } from "../lib/dom.js";
import { resourceName } from "../lib/format.js";
import { at, keysOf, textAt } from "../lib/values.js";
import { text } from "./fields.js";
import { button } from "./layout.js";

/** @import { Entries, Value } from "../types.js" */
/** @import { Field } from "./fields.js" */

/** @param {[string, Value | undefined][]} pairs @returns {Entries | undefined} */
function mapOf(pairs) {
  const given = pairs.flatMap(([key, value]) => (value === undefined ? [] : [[key, value]]));
  return given.length ? Object.fromEntries(given) : undefined;
}

/** A map with fixed keys. @param {Record<string, Field | false>} fields @returns {Field<Entries>} */
export function record(fields) {
  const present = Object.entries(fields).flatMap(([key, it]) => (it ? [{ key, ...it }] : []));
  return {
    node: h(
      "div",
      { class: "fields" },
      present.map((it) => it.node),
    ),
    read: () => mapOf(present.map((it) => [it.key, it.node.hidden ? undefined : it.read()])),
  };
}

/** Several maps as one. @param {Field<Entries>[]} parts @returns {Field<Entries>} */
export function joined(...parts) {
  return {
    node: h(
      "div",
      { class: "stack" },
      parts.map((it) => it.node),
    ),
    read: () => mapOf(parts.flatMap((it) => Object.entries(it.read() ?? {}))),
  };
}

/** @template {Value} Read @param {string} title @param {Field<Read>} field @returns {Field<Read>} */
export function titled(title, { node, read }) {
  return { node: h("fieldset", { class: "group" }, h("legend", {}, title), node), read };
}

/** Takes a hidden field out of the browser's checks too. @param {Field} field @param {boolean} shown */
export function showField({ node }, shown) {
  node.hidden = !shown;
  for (const input of node.querySelectorAll("input")) input.disabled = !shown;
}

/**
 * A map whose keys the user names.
 * @param {string} noun what one entry is
 * @param {Value | undefined} value
 * @param {(value: Value | undefined) => Field} fieldFor an entry's value
 * @param {{placeholder?: string, blank?: Value}} [more] `blank` is the value of an entry that has only a name
 * @returns {Field<Entries>}
 */
export function named(noun, value, fieldFor, { placeholder, blank } = {}) {
  /** @type {Set<{key: Field<string>, value: Field}>} */
  const entries = new Set();
  const list = h("div", { class: "stack" });
  const adder = button(
    `Add a ${noun.toLowerCase()}`,
    () => add("").querySelector("input")?.focus(),
    { kind: "quiet" },
  );

  /** @param {string} name */
  function add(name) {
    const entry = {
      key: text(noun, name, { required: true, placeholder }),
      value: fieldFor(at(value, name)),
    };
    const remove = () => {
      entries.delete(entry);
      row.remove();
      adder.focus();
    };
    const row = h(
      "div",
      { class: "entry" },
      entry.key.node,
      entry.value.node,
      button("Remove", remove, { kind: "quiet", about: `${noun.toLowerCase()} ${name}`.trim() }),
    );
    entries.add(entry);
    return list.appendChild(row);
  }

  function read() {
    const names = [...entries].map((it) => it.key.read() ?? "");
    const twice = names.find((name, index) => name && names.indexOf(name) < index);
    if (twice) throw new Error(`${noun} ${twice} is given twice`);
    return mapOf([...entries].map((it) => [it.key.read() ?? "", it.value.read() ?? blank]));
  }

  keysOf(value).forEach(add);
  return { node: h("div", { class: "named" }, list, adder), read };
}

export const RESOURCES = ["cpus", "memory", "gpus", "nodes"];
export const JOB_COUNTS = ["running_jobs", "queued_jobs"];

/**
 * Amounts of resources: a field for each usual one and each that is set, and room for others.
 * @param {string[]} usual @param {Value | undefined} value @param {Value} [otherwise] what holds where a field is empty
 */
export function amounts(usual, value, otherwise) {
  const keys = [...new Set([...usual, ...keysOf(value, otherwise)])];
  const fields = keys.map((key) => [
    key,
    text(resourceName(key), at(value, key), {
      placeholder: textAt(otherwise, key),
      example: key === "memory" ? "200G" : undefined,
    }),
  ]);
  const grid = record(Object.fromEntries(fields));
  grid.node.classList.add("narrow");
  return joined(
    grid,
    named("Resource", undefined, () => text("Amount", "", { required: true }), {
      placeholder: "gpus:a100 or gres/npu",
    }),
  );
}
