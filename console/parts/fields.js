// The fields of forms. Each shows a value of the policy, and reads one: undefined if it is empty.

import { h, newId } from "../lib/dom.js";
import { flagAt, listAt, textAt } from "../lib/values.js";
import { options } from "./filters.js";

/** @import { Value } from "../types.js" */
/** @import { Child } from "../lib/dom.js" */
/** @import { Choice } from "./filters.js" */

/**
 * @template {Value} [Read=Value]
 * @typedef {{node: HTMLElement, read: () => Read | undefined}} Field
 */

/**
 * @typedef {object} Traits
 * @property {Child} [hint]
 * @property {string} [placeholder]
 * @property {boolean} [required]
 * @property {boolean} [wide]
 * @property {"text" | "email"} [type]
 * @property {string[]} [suggestions]
 * @property {string} [example] with a unit, which a new value must have too
 */

/** @param {string} title @param {HTMLInputElement | HTMLSelectElement} control @param {Traits} traits @returns {Field<string>} */
function labelled(title, control, { hint, required = false, wide, suggestions }) {
  const id = (control.id = newId());
  control.required = required;
  if (hint) control.setAttribute("aria-describedby", `${id}-hint`);
  if (suggestions) control.setAttribute("list", `${id}-list`);
  return {
    node: h(
      "div",
      { class: wide ? "field wide" : "field" },
      h("label", { for: id }, title),
      control,
      suggestions &&
        h(
          "datalist",
          { id: `${id}-list` },
          suggestions.map((value) => h("option", { value })),
        ),
      hint && h("p", { class: "detail", id: `${id}-hint` }, hint),
    ),
    read: () => control.value.trim() || undefined,
  };
}

/** @param {string} title @param {Value | undefined} value @param {Traits} [traits] */
export function text(title, value, traits = {}) {
  const { type = "text", placeholder, required, example } = traits;
  const input = h("input", {
    type,
    value: textAt(value),
    placeholder: placeholder || null,
    pattern: required && ".*\\S.*",
    autocomplete: "off",
    autocapitalize: "none",
    spellcheck: "false",
  });
  const field = labelled(title, input, { hint: example && `Such as ${example}`, ...traits });
  return {
    node: field.node,
    read() {
      const typed = field.read();
      if (example && typed !== textAt(value) && /^(?!0$)[\d.,]+$/.test(typed ?? ""))
        throw new Error(`${title}: ${typed} needs a unit, as in ${example}`);
      return typed;
    },
  };
}

/** @param {string} title @param {Value | undefined} value @param {Choice[]} choices @param {Traits} [traits] */
export function select(title, value, choices, traits = {}) {
  return labelled(title, h("select", {}, options(choices, textAt(value))), traits);
}

/** A list, written with commas. @param {string} title @param {Value | undefined} value @param {Traits} [traits] @returns {Field<string[]>} */
export function words(title, value, traits = {}) {
  const { node, read } = text(title, value, { hint: "Separated by commas", ...traits });
  return {
    node,
    read: () =>
      read()
        ?.split(",")
        .map((it) => it.trim())
        .filter(Boolean),
  };
}

/** @param {string} title @param {boolean} checked */
function checkbox(title, checked) {
  const input = h("input", { type: "checkbox", checked });
  return { input, node: h("label", { class: "check" }, input, title) };
}

/** Reads nothing while it is as `usual`. @param {string} title @param {Value | undefined} value @param {boolean} [usual] @returns {Field<string>} */
export function flag(title, value, usual = false) {
  const { input, node } = checkbox(title, value === undefined ? usual : flagAt(value));
  return { node, read: () => (input.checked === usual ? undefined : String(input.checked)) };
}

/** @param {string} title @param {Value | undefined} value @param {string[]} choices @param {string} hint what ticking none means @returns {Field<string[]>} */
export function several(title, value, choices, hint) {
  const ticked = listAt(value).map((it) => textAt(it));
  const boxes = [...new Set([...choices, ...ticked])].map((name) => ({
    name,
    ...checkbox(name, ticked.includes(name)),
  }));
  return {
    node: h(
      "fieldset",
      { class: "field wide" },
      h("legend", {}, title),
      h(
        "div",
        { class: "row" },
        boxes.map((it) => it.node),
      ),
      h("p", { class: "detail" }, hint),
    ),
    read() {
      const names = boxes.filter((it) => it.input.checked).map((it) => it.name);
      return names.length ? names : undefined;
    },
  };
}

export const KINDS = ["batch", "interactive"];
