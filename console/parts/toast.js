import { byId, fill, h } from "../lib/dom.js";
import { sentence } from "../lib/format.js";

const SHOWN_MS = 8000;

/** Says for a while that something was done. @param {string} text */
export function toast(text) {
  const element = h("p", {}, text);
  fill(byId("toast"), element);
  setTimeout(() => element.remove(), SHOWN_MS);
}

/** @param {unknown} error */
export function toastFailure(error) {
  toast(sentence(error instanceof Error ? error.message : String(error)));
}
