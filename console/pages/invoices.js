import { readInvoices } from "../lib/routes.js";
import { hasStatus, optional } from "../lib/service.js";
import { invoiceState, monthFilter, tenantSums, total } from "../parts/invoices.js";
import { card, empty, heading, notes, problem, sheet } from "../parts/layout.js";

/** @import { Page } from "../types.js" */

/** @type {Page} */
export default async function invoicesPage({ query }) {
  const all = await optional(readInvoices({ period: query.period }));

  return [
    heading("Invoices", {
      below: "What each tenant owes. A department's amount has those below it.",
      actions: monthFilter(),
    }),
    all instanceof Error
      ? hasStatus(all, 422)
        ? sheet(empty("The site has no prices, so there is nothing to invoice."))
        : problem(all)
      : card(`Total: ${total(all)}`, tenantSums(all), {
          hint: `${all.from} to ${all.to}`,
          actions: invoiceState(all),
        }),
    notes(all),
  ];
}
