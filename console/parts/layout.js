// What pages are made of: headings, cards, notices and the like.

import { h } from "../lib/dom.js";
import { NONE, sentence } from "../lib/format.js";
import { href } from "../lib/place.js";

/** @import { Child } from "../lib/dom.js" */
/** @import { Query } from "../lib/place.js" */
/** @typedef {"good" | "warn" | "bad" | "info" | "plain"} Tone */

/** @param {string} title @param {{above?: Child, beside?: Child, below?: Child, actions?: Child}} [more] */
export function heading(title, { above, beside, below, actions } = {}) {
  return h(
    "header",
    { class: "heading" },
    h(
      "div",
      {},
      above && h("p", { class: "above" }, above),
      h("div", { class: "row" }, h("h1", { tabindex: -1 }, title), beside),
      below && h("p", { class: "muted" }, below),
    ),
    actions && h("div", { class: "row" }, actions),
  );
}

/** @param {string} title @param {Child} body @param {{hint?: Child, actions?: Child}} [more] */
export function card(title, body, { hint, actions } = {}) {
  return h(
    "section",
    { class: "card", "aria-label": title },
    h(
      "header",
      {},
      h("div", {}, h("h2", {}, title), hint && h("p", { class: "muted" }, hint)),
      actions && h("div", { class: "row" }, actions),
    ),
    body,
  );
}

/** A card for a page's only table. @param {Child[]} body */
export function sheet(...body) {
  return h("div", { class: "card" }, body);
}

/** Cards side by side, where there is room. @param {"even" | "wide-first"} kind @param {Child[]} cards */
export function columns(kind, ...cards) {
  return h("div", { class: `columns ${kind}` }, cards);
}

/** @param {Child} text @param {(string | number)[]} steps @param {Query} [query] */
export function link(text, steps, query) {
  return h("a", { href: href(steps, query) }, text);
}

/**
 * @param {string} text @param {() => void} act
 * @param {{kind?: "primary" | "quiet" | "danger", about?: string}} [more] `about` tells a row's button from the next row's
 */
export function button(text, act, { kind, about } = {}) {
  const label = about && `${text} ${about}`;
  return h(
    "button",
    { type: "button", class: kind, "aria-label": label, "data-key": label ?? text, onclick: act },
    text,
  );
}

/** @param {string} text @param {Tone} [tone] */
export function badge(text, tone = "plain") {
  return h("span", { class: `badge ${tone}` }, text);
}

/** @param {string[]} texts */
export function chips(texts) {
  return texts.length
    ? h(
        "span",
        { class: "chips" },
        texts.map((it) => h("span", {}, it)),
      )
    : NONE;
}

/** A cell's main line, and a lesser one below it. @param {Child} main @param {Child} detail */
export function twoLines(main, detail) {
  return [h("div", {}, main), detail && h("div", { class: "detail" }, detail)];
}

/** @param {Tone} tone @param {Child[]} body */
export function notice(tone, ...body) {
  return h("div", { class: `notice ${tone}`, role: tone === "bad" ? "alert" : null }, body);
}

/** @param {unknown} error */
export function problem(error) {
  return notice("bad", sentence(error instanceof Error ? error.message : String(error)));
}

/** What the service remarks about its answers. @param {({notes?: string[]} | Error)[]} answers */
export function notes(...answers) {
  const all = new Set(answers.flatMap((it) => (it instanceof Error ? [] : (it.notes ?? []))));
  return (
    all.size > 0 &&
    notice(
      "info",
      [...all].map((it) => h("p", {}, sentence(it))),
    )
  );
}

/** @param {Child} text */
export function empty(text) {
  return h("p", { class: "empty" }, text);
}

/** Pairs of a name and its value; those with no value are left out. @param {[string, Child][]} pairs */
export function facts(pairs) {
  return h(
    "dl",
    { class: "facts" },
    pairs
      .filter(([, value]) => value || value === 0)
      .map(([name, value]) => h("div", {}, h("dt", {}, name), h("dd", {}, value))),
  );
}

/** Headline figures, each a name, a value and a remark. @param {([string, Child, Child?] | false)[]} figures */
export function stats(figures) {
  return h(
    "dl",
    { class: "stats" },
    figures.map(
      (it) =>
        it &&
        h(
          "div",
          { class: "card" },
          h("dt", {}, it[0]),
          h("dd", { class: "figure" }, it[1]),
          it[2] && h("dd", { class: "detail" }, it[2]),
        ),
    ),
  );
}
