// One tenant's invoice. Its tables have no pages, so that all of it is printed.

import { addCorrection } from "../forms/money.js";
import { h } from "../lib/dom.js";
import { moment, money, resources } from "../lib/format.js";
import { readInvoice } from "../lib/routes.js";
import { choose } from "../parts/filters.js";
import { invoiceState, monthFilter, tenantSums, total } from "../parts/invoices.js";
import {
  button,
  card,
  facts,
  heading,
  link,
  notes,
  notice,
  sheet,
  twoLines,
} from "../parts/layout.js";
import { table } from "../parts/table.js";

/** @import { Invoice, InvoiceLine, Page } from "../types.js" */
/** @import { Column } from "../parts/table.js" */

/** A browser takes seconds to lay out more. */
const MOST_ROWS = 5000;

const twoDecimals = new Intl.NumberFormat("en", {
  minimumFractionDigits: 2,
  maximumFractionDigits: 2,
});

/** @type {Column<InvoiceLine>[]} */
const LINE_COLUMNS = [
  {
    title: "Quantity",
    kind: "number",
    cell: (it) =>
      it.quantity === undefined ? null : `${twoDecimals.format(it.quantity)} ${it.unit}`,
  },
  { title: "Price", kind: "number", cell: (it) => it.price },
];

/** @type {Column<InvoiceLine>[]} */
const JOB_COLUMNS = [
  { title: "User", kind: "time", cell: (it) => it.user && twoLines(it.user, it.day) },
  {
    title: "Held",
    cell: (it) =>
      it.resources &&
      twoLines(
        resources(it.resources),
        [it.qos, it.borrowed && "borrowed"].filter(Boolean).join(", "),
      ),
  },
  {
    title: "Hours",
    kind: "number",
    cell: (it) => (it.hours === undefined ? null : twoDecimals.format(it.hours)),
  },
];

/** @param {Invoice} invoice @param {boolean} byJob */
function lines({ lines: rows, months, totals }, byJob) {
  return table({
    name: "Lines",
    rows,
    none: "Nothing is owed for this period.",
    pageRows: MOST_ROWS,
    columns: [
      { title: "Item", kind: "text", cell: (it) => twoLines(it.item, it.name) },
      months.length > 1 && { title: "Month", kind: "time", cell: (it) => it.month },
      { title: "Account", cell: (it) => it.account ?? it.tenant },
      ...(byJob ? JOB_COLUMNS : LINE_COLUMNS),
      {
        title: "Amount",
        kind: "number",
        cell: (it) => money(it.amount, totals.length > 1 ? it.currency : undefined),
      },
    ],
  });
}

/** @type {Page} */
export default async function invoicePage({ caller, name, query }) {
  const byJob = query.lines === "jobs";
  const invoice = await readInvoice(name, { period: query.period, jobs: byJob });
  const currency = invoice.totals.at(-1)?.currency ?? "";

  return [
    heading(`Invoice for ${invoice.title ?? name}`, {
      above: [link("Invoices", ["invoices"], { period: query.period }), ` / ${name}`],
      beside: invoiceState(invoice),
      actions: [
        caller.platform_admin && button("Add a correction", () => addCorrection(name, currency)),
        button("Print", () => print(), { kind: "primary" }),
      ],
    }),
    h(
      "div",
      { class: "filters" },
      monthFilter(),
      choose("Lines", "lines", [
        ["", "By item"],
        ["jobs", "Job by job"],
      ]),
    ),
    sheet(
      facts([
        ["Tenant", name],
        ["Period", `${invoice.from} to ${invoice.to}`],
        ["Counted until", !invoice.closed && moment(invoice.as_of)],
        ["Total", h("strong", {}, total(invoice))],
      ]),
    ),
    invoice.tenants.length > 1 && card("Tenants", tenantSums(invoice, MOST_ROWS)),
    invoice.lines.length > MOST_ROWS &&
      notice(
        "warn",
        `Only ${MOST_ROWS} lines are printed at a time. 'stenant invoice --csv' has them all.`,
      ),
    card("Lines", [lines(invoice, byJob), h("p", { class: "total" }, `Total: ${total(invoice)}`)]),
    notes(invoice),
  ];
}
