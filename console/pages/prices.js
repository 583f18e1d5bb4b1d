import { editSitePrices } from "../forms/prices.js";
import { readSiteSettings } from "../lib/routes.js";
import { mapAt } from "../lib/values.js";
import { button, heading, sheet } from "../parts/layout.js";
import { priceTable } from "../parts/prices.js";

/** @import { Page } from "../types.js" */

/** @type {Page} */
export default async function pricesPage() {
  const settings = await readSiteSettings();

  return [
    heading("Prices", {
      below: "What use costs. A tenant's own prices are among its Terms.",
      actions: button("Edit prices", () => editSitePrices(settings), { kind: "primary" }),
    }),
    sheet(priceTable(mapAt(settings.values, "prices"))),
  ];
}
