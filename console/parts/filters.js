// Controls whose value lives in the URL.

import { h } from "../lib/dom.js";
import { here, refine } from "../lib/place.js";

/** @typedef {string | [value: string, text: string]} Choice */

/** @param {Choice[]} choices @param {string} value one that is not among them is added */
export function options(choices, value) {
  const pairs = choices.map((it) => (typeof it === "string" ? [it, it] : it));
  if (!pairs.some(([it]) => it === value)) pairs.push([value, value]);
  return pairs.map(([it, text]) => h("option", { value: it, selected: it === value }, text));
}

/** @param {string} title @param {string} key @param {HTMLInputElement | HTMLSelectElement} control */
function filter(title, key, control) {
  control.id = control.dataset.key = `filter-${key}`;
  control.addEventListener("change", () => refine({ [key]: control.value.trim() }));
  return h("div", { class: "filter" }, h("label", { for: control.id }, title), control);
}

/** @param {string} title @param {string} key @param {Choice[]} choices @param {string} [usual] */
export function choose(title, key, choices, usual = "") {
  return filter(title, key, h("select", {}, options(choices, here().query[key] || usual)));
}

/** One of the values that occur, or all. Nothing, if there is no choice. @param {string} title @param {string} key @param {(string | null)[]} values */
export function narrow(title, key, values) {
  const distinct = [...new Set(values)].filter((it) => it !== null).sort();
  const pointless = new Set(values).size < 2 && !here().query[key];
  return !pointless && choose(title, key, [["", "All"], ...distinct]);
}

/** @param {string} title @param {string} key @param {string} [placeholder] */
export function enter(title, key, placeholder) {
  return filter(
    title,
    key,
    h("input", {
      type: "text",
      placeholder,
      value: here().query[key],
      autocapitalize: "none",
      spellcheck: "false",
    }),
  );
}
