import { resourceName } from "../lib/format.js";
import { at, differences, textAt } from "../lib/values.js";
import { badge } from "./layout.js";
import { table } from "./table.js";

/** @import { Entries } from "../types.js" */

/** @param {string[]} path of a price or a factor @returns {[what: string, per?: string]} */
function describe([section, key = "", kind]) {
  if (section === "per_hour")
    return [resourceName(key), key === "memory" ? "GiB and hour" : "hour"];
  if (section === "per_month")
    return kind ? [`Storage: ${kind}`, "GiB and month"] : [resourceName(key), "month"];
  return [section === "qos" ? `Jobs under QOS ${key}` : "Borrowed time"];
}

/** @param {Entries} prices @param {Entries} [own] those of them that are a tenant's own */
export function priceTable({ currency, ...prices }, own) {
  return table({
    name: "Prices",
    rows: differences(undefined, prices).map((it) => it.path),
    none: currency
      ? "Nothing has a price."
      : "The site has no prices, so no cost is shown and no invoice made.",
    columns: [
      {
        title: "For",
        cell: (path) => [
          describe(path)[0],
          " ",
          at(own, ...path) !== undefined && badge("its own", "info"),
        ],
      },
      {
        title: "Price",
        kind: "number",
        cell(path) {
          const per = describe(path)[1];
          return per
            ? `${textAt(prices, ...path)} ${textAt(currency)} per ${per}`
            : `× ${textAt(prices, ...path)}`;
        },
      },
    ],
  });
}
