// Where the user is: the URL's fragment holds the page's path, and its filters as a query.

/** @typedef {Record<string, string | number | boolean | null | undefined>} Query */

/** With its "?", or empty. What has no value is left out. @param {Query} query */
export function queryText(query) {
  const given = Object.entries(query).filter(([, it]) => it != null && it !== "" && it !== false);
  return given.length ? `?${new URLSearchParams(given.map(([k, it]) => [k, String(it)]))}` : "";
}

/** @param {(string | number)[]} steps @param {Query} [query] */
export function pathTo(steps, query = {}) {
  return `/${steps.map(encodeURIComponent).join("/")}${queryText(query)}`;
}

/** The address of a page. @param {(string | number)[]} steps @param {Query} [query] */
export function href(steps, query) {
  return `#${pathTo(steps, query)}`;
}

/** @param {string} step */
function decode(step) {
  try {
    return decodeURIComponent(step);
  } catch {
    return step;
  }
}

/** @returns {{steps: string[], query: Record<string, string | undefined>}} */
export function here() {
  const [path = "", ...query] = location.hash.slice(1).split("?");
  return {
    steps: path.split("/").filter(Boolean).map(decode),
    query: Object.fromEntries(new URLSearchParams(query.join("?"))),
  };
}

/** Changes some filters, and so loads the page anew. @param {Query} changes */
export function refine(changes) {
  location.hash = href(here().steps, { ...here().query, page: null, ...changes });
}

/** Notes in the URL what the page already shows. @param {Query} changes */
export function remember(changes) {
  history.replaceState(null, "", href(here().steps, { ...here().query, ...changes }));
}

export function reload() {
  dispatchEvent(new Event("console:reload"));
}
