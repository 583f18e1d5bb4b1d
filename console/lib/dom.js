// Builds elements. A string only ever becomes a text node or an attribute's value.

/** @typedef {Node | string | number | false | null | undefined} Leaf */
/** @typedef {Leaf | Children} Child */
/** @typedef {{length: number, [index: number]: Child}} Children */
/** @typedef {string | number | boolean | null | undefined | ((event: Event) => void)} Attribute */

/**
 * An attribute that is false, null or undefined is left out. One called onNAME is a listener.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, Attribute>} [attributes]
 * @param {Child[]} children
 */
export function h(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name.slice("on".length), value);
    else if (value !== false && value != null)
      element.setAttribute(name, value === true ? "" : String(value));
  }
  fill(element, children);
  return element;
}

/** @param {Child} child @returns {(Node | string)[]} */
function flatten(child) {
  if (Array.isArray(child)) return child.flatMap(flatten);
  if (child === false || child == null || child === "") return [];
  return [child instanceof Node ? child : String(child)];
}

/** Replaces what an element holds. @param {Element} element @param {Child[]} children */
export function fill(element, ...children) {
  element.replaceChildren(...flatten(children));
}

/** An element of index.html. @param {string} id */
export function byId(id) {
  const element = document.getElementById(id);
  if (!element) throw new Error(`the page has no #${id}`);
  return element;
}

let made = 0;

export function newId() {
  return `e${++made}`;
}

/**
 * Runs what replaces some elements, and gives the focus to the successor of the one that had it:
 * the element with the same data-key, or the link to the same place.
 * @param {HTMLElement} root
 * @param {() => void} replace
 */
export function keepingFocus(root, replace) {
  const keyOf = (/** @type {HTMLElement} */ it) => it.dataset.key ?? it.getAttribute("href");
  const had = document.activeElement;
  const inside = had instanceof HTMLElement && root.contains(had);
  replace();
  if (!inside || had.isConnected) return;
  const key = keyOf(had);
  const heirs = /** @type {NodeListOf<HTMLElement>} */ (root.querySelectorAll("[data-key], a"));
  const heir = [...heirs].find((it) => key && keyOf(it) === key) ?? root.querySelector("h1");
  if (heir instanceof HTMLInputElement && had instanceof HTMLInputElement) heir.value = had.value;
  heir?.focus({ preventScroll: true });
}
