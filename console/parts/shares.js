// Guarantees, and how much of each is used, lent and borrowed.

import { number, resourceName } from "../lib/format.js";
import { card } from "./layout.js";
import { table } from "./table.js";

/** @import { Share } from "../types.js" */

/** Nothing where no guarantee holds. @param {Share[]} rows */
export function guarantees(rows) {
  return (
    rows.length > 0 &&
    card(
      "Guarantees",
      table({
        name: "Guarantees",
        rows,
        columns: [
          { title: "Share of", cell: (it) => it.tenant ?? "Tenants with no guarantee" },
          { title: "Resource", cell: (it) => resourceName(it.resource) },
          { title: "Guaranteed", kind: "number", cell: (it) => number(it.guaranteed) },
          { title: "Used", kind: "number", cell: (it) => number(it.used) },
          { title: "Lent", kind: "number", cell: (it) => number(it.lent) },
          { title: "Borrowed", kind: "number", cell: (it) => number(it.borrowed) },
        ],
      }),
      { hint: "Only jobs that borrow can be preempted" },
    )
  );
}
