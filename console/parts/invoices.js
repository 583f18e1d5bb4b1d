// What the pages of invoices share.

import { cents, money } from "../lib/format.js";
import { here } from "../lib/place.js";
import { choose } from "./filters.js";
import { badge, link } from "./layout.js";
import { table } from "./table.js";

/** @import { Invoice } from "../types.js" */

const MONTHS_OFFERED = 18;

export function monthFilter() {
  const today = new Date();
  const months = Array.from({ length: MONTHS_OFFERED }, (_, at) =>
    new Date(Date.UTC(today.getFullYear(), today.getMonth() - 2 - at)).toISOString().slice(0, 7),
  );
  return choose(
    "Period",
    "period",
    [
      ["month", "This month"],
      ["last-month", "Last month"],
      ["last-quarter", "Last quarter"],
      ["year", "This year"],
      ["last-year", "Last year"],
      ...months,
    ],
    "month",
  );
}

/** @param {Invoice} invoice */
export function invoiceState({ closed }) {
  return closed ? badge("closed", "good") : badge("still open", "warn");
}

/** @param {Invoice} invoice */
export function total({ totals }) {
  return totals.map((it) => money(it.amount, it.currency)).join(" and ");
}

/** @param {Invoice} invoice @param {number} [pageRows] */
export function tenantSums({ tenants }, pageRows) {
  const { period } = here().query;
  return table({
    name: "Amounts by tenant",
    rows: tenants,
    none: "Nothing is owed for this period.",
    pageRows,
    columns: [
      {
        title: "Tenant",
        sort: (it) => it.tenant,
        cell: (it) => link(it.tenant, ["invoices", it.tenant], { period }),
      },
      tenants.some((it) => it.department) && { title: "Part of", cell: (it) => it.department },
      {
        title: "Amount",
        kind: "number",
        sort: (it) => cents(it.amount),
        cell: (it) => money(it.amount, it.currency),
      },
    ],
  });
}
