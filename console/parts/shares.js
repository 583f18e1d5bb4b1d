// Guarantees, and how much of each is used, lent and borrowed.

import { number, resourceName } from "../lib/format.js";
import { here } from "../lib/place.js";
import { chart } from "./chart.js";
import { card, link } from "./layout.js";
import { table } from "./table.js";

/** @import { Share } from "../types.js" */
/** @import { Series } from "./chart.js" */

/** Nothing where no guarantee holds. @param {Share[]} rows */
export function guarantees(rows) {
  return (
    rows.length > 0 &&
    card(
      "Guarantees",
      table({
        name: "Guarantees",
        rows,
        pageRows: 10,
        columns: [
          { title: "Share of", cell: (it) => it.tenant ?? "Tenants with no guarantee" },
          { title: "Resource", cell: (it) => resourceName(it.resource) },
          { title: "Guaranteed", kind: "number", cell: (it) => number(it.guaranteed) },
          { title: "Used", kind: "number", cell: (it) => number(it.used) },
          { title: "Lent", kind: "number", cell: (it) => number(it.lent) },
          { title: "Borrowed", kind: "number", cell: (it) => number(it.borrowed) },
        ],
      }),
      {
        hint: "Only jobs that borrow can be preempted",
        actions: here().steps[0] !== "lending" && link("Over time", ["lending"]),
      },
    )
  );
}

/**
 * A guarantee is its first three parts, and what is borrowed comes on top.
 * @param {string} name @param {"bars" | "columns"} shape @param {string} by @param {string[]} labels
 * @param {(Pick<Share, "guaranteed" | "used" | "lent" | "borrowed"> | undefined)[]} rows one for each label
 */
export function lendingChart(name, shape, by, labels, rows) {
  /** @type {(title: string, colour: number, part: (row: NonNullable<typeof rows[number]>) => number) => Series} */
  const series = (title, colour, part) => {
    const heights = rows.map((it) => (it ? part(it) : null));
    return { name: title, colour, heights, texts: heights.map(number) };
  };
  return chart({
    shape,
    name,
    by,
    labels,
    none: "No tick has seen a guarantee in this period.",
    series: [
      series("Guaranteed and used", 0, (it) => it.used),
      series("Guaranteed and lent", 1, (it) => it.lent),
      series("Guaranteed and idle", 7, (it) => Math.max(it.guaranteed - it.used - it.lent, 0)),
      series("Borrowed", 2, (it) => it.borrowed),
    ],
  });
}
