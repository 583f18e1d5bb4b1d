import { h } from "../lib/dom.js";
import { NONE, number } from "../lib/format.js";

/** @import { Child } from "../lib/dom.js" */

/** @param {string} kind @param {number} part @param {number} whole */
function stretch(kind, part, whole) {
  const element = h("span", { class: kind });
  element.style.width = `${part > 0 ? Math.min((100 * part) / whole, 100) : 0}%`;
  return element;
}

/**
 * How much of something is taken. The words say all that the bar shows.
 * @param {object} meter
 * @param {Child} [meter.name]
 * @param {Child} meter.words
 * @param {number} meter.taken
 * @param {number} meter.total
 * @param {number | null} [meter.inner] a part of what is taken, drawn darker
 * @param {boolean} [meter.limit] warn as it fills
 * @param {Child} [meter.detail]
 */
export function meter({ name, words, taken, total, inner, limit, detail }) {
  const tone = !limit || taken < total * 0.8 ? "" : taken < total ? "warn" : "bad";
  return h(
    "div",
    { class: `meter ${tone}` },
    h("div", { class: "words" }, name && h("strong", {}, name), h("span", {}, words)),
    h(
      "div",
      { class: "bar", "aria-hidden": "true" },
      stretch(inner === undefined ? "solid" : "pale", taken, total),
      stretch("solid", inner ?? 0, total),
    ),
    detail && h("div", { class: "detail" }, detail),
  );
}

/** @param {Child[]} list */
export function meters(list) {
  return h("div", { class: "meters" }, list);
}

/** A change against the period before. @param {number | null | undefined} percent */
export function trend(percent) {
  if (percent == null) return NONE;
  const [kind, sign] = percent > 0 ? ["up", "+"] : percent < 0 ? ["down", "−"] : ["level", ""];
  return h("span", { class: `trend ${kind}` }, `${sign}${number(Math.abs(percent))}%`);
}
