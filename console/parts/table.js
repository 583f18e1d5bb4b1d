// A table that sorts, searches and pages in the browser, so that only a page of rows is ever drawn.

import { fill, h, keepingFocus } from "../lib/dom.js";
import { NONE, number } from "../lib/format.js";
import { here, remember } from "../lib/place.js";
import { empty } from "./layout.js";

/** @import { Child } from "../lib/dom.js" */
/** @typedef {string | number | bigint | null | undefined} SortKey */

/**
 * @template Row
 * @typedef {object} Column
 * @property {string} title
 * @property {(row: Row) => Child} cell
 * @property {(row: Row) => SortKey} [sort]
 * @property {"number" | "time" | "actions" | "bar" | "text"} [kind]
 */

const collator = new Intl.Collator("en", { numeric: true });

/** @param {SortKey} a @param {SortKey} b */
function compare(a, b) {
  if (a == null || b == null) return Number(a != null) - Number(b != null);
  if (typeof a === "string" && typeof b === "string") return collator.compare(a, b);
  return a < b ? -1 : a > b ? 1 : 0;
}

/**
 * @template Row
 * @param {object} table
 * @param {string} table.name for screen readers
 * @param {Row[]} table.rows
 * @param {(Column<Row> | false)[]} table.columns the first names its row
 * @param {Child} [table.none] in place of no rows
 * @param {(row: Row) => unknown[]} [table.search] a row's texts. Only a page's main table has it, and keeps its state in the URL
 * @param {Child} [table.filters] stand beside the search field
 * @param {number} [table.pageRows]
 */
export function table({
  name,
  rows,
  columns: wanted,
  none = "There is nothing to show.",
  search,
  filters,
  pageRows = 50,
}) {
  const columns = wanted.filter((it) => it !== false);
  const { q = "", sort = "", page = "" } = search ? here().query : {};
  const state = { q, sort, page: Math.max(parseInt(page) || 1, 1) };
  const body = h("div");
  const status = h("span", { role: "status" });
  const pager = h("div", { class: "row" });
  const foot = h("div", { class: "table-foot" }, status, pager);
  const root = h(
    "div",
    { class: "table" },
    (search || filters) && h("div", { class: "filters" }, search && searchField(), filters),
    body,
    foot,
  );

  function searchField() {
    const input = h("input", {
      type: "search",
      value: q,
      "data-key": "search",
      oninput: () => change({ q: input.value, page: 1 }),
    });
    return h("label", { class: "search" }, h("span", {}, "Search"), input);
  }

  /** @param {Partial<typeof state>} changes */
  function change(changes) {
    Object.assign(state, changes);
    keepingFocus(root, draw);
    if (search) remember({ ...state, page: state.page > 1 && state.page });
  }

  function chosenRows() {
    const words = state.q.toLowerCase().split(/\s+/).filter(Boolean);
    const found = rows.filter((row) => {
      const text = words.length ? (search?.(row).join(" ").toLowerCase() ?? "") : "";
      return words.every((word) => text.includes(word));
    });
    const key = columns.find((it) => it.title === state.sort.replace(/^-/, ""))?.sort;
    const way = state.sort.startsWith("-") ? -1 : 1;
    return key ? found.sort((a, b) => way * compare(key(a), key(b))) : found;
  }

  /** @param {Column<Row>} column */
  function head({ title, kind, sort: sortable }) {
    const order = state.sort === title ? "ascending" : state.sort === `-${title}` && "descending";
    const descend = order ? order === "ascending" : kind && kind !== "text";
    const onclick = () => change({ sort: descend ? `-${title}` : title, page: 1 });
    return h(
      "th",
      { scope: "col", class: kind, "aria-sort": order },
      sortable
        ? h("button", { type: "button", "data-key": `${name} by ${title}`, onclick }, title)
        : h("span", { class: kind === "actions" && "unseen" }, title),
    );
  }

  /** @param {Row} row */
  function line(row) {
    return h(
      "tr",
      {},
      columns.map(({ title, kind, cell }, index) => {
        const content = cell(row) ?? NONE;
        return h(
          index ? "td" : "th",
          {
            scope: !index && "row",
            class: kind,
            "data-title": title,
            "data-none": content === NONE,
          },
          content,
        );
      }),
    );
  }

  /** @param {string} text @param {number} to @param {number} last */
  function turn(text, to, last) {
    const blocked = to < 1 || to > last;
    return h(
      "button",
      {
        type: "button",
        "data-key": `${name} ${text}`,
        "aria-disabled": blocked && "true",
        onclick: () => blocked || change({ page: to }),
      },
      text,
    );
  }

  function draw() {
    const found = chosenRows();
    const last = Math.max(Math.ceil(found.length / pageRows), 1);
    state.page = Math.min(state.page, last);
    const first = (state.page - 1) * pageRows;
    const shown = found.slice(first, first + pageRows);

    fill(
      body,
      shown.length
        ? h(
            "div",
            { class: "scroller" },
            h(
              "table",
              {
                "aria-label": name,
                class:
                  (columns.length > 3 ||
                    (columns.length > 2 && columns.some((it) => it.kind === "text"))) &&
                  "stacks",
              },
              h("thead", {}, h("tr", {}, columns.map(head))),
              h("tbody", {}, shown.map(line)),
            ),
          )
        : empty(rows.length ? "Nothing matches the search." : none),
    );
    status.textContent =
      last > 1
        ? `${number(first + 1)}–${number(first + shown.length)} of ${number(found.length)}`
        : `${number(found.length)} of ${number(rows.length)}`;
    fill(
      pager,
      last > 1 && [turn("Previous", state.page - 1, last), turn("Next", state.page + 1, last)],
    );
    foot.hidden = last === 1 && found.length === rows.length;
  }

  draw();
  return root;
}
