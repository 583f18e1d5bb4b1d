// The site's prices, and a tenant's own.

import { h } from "../lib/dom.js";
import { resourceName } from "../lib/format.js";
import { readSiteSettings } from "../lib/routes.js";
import { at, keysOf, laidOver, mapAt, textAt } from "../lib/values.js";
import { joined, named, record, titled } from "../parts/field-groups.js";
import { text } from "../parts/fields.js";
import { changeDialog, keyChanges } from "./change.js";
import { changeTenant, clearing } from "./tenant.js";

/** @import { Entries, Settings, TenantSettings, View } from "../types.js" */

/** @param {Entries} own @param {Entries} otherwise what holds where a field is empty @param {boolean} all or only those by the hour */
function priceFields(own, otherwise, all) {
  const price = (/** @type {string} */ title, /** @type {string[]} */ ...path) =>
    text(title, at(own, ...path), { placeholder: textAt(otherwise, ...path) });
  const further = (
    /** @type {string} */ noun,
    /** @type {string} */ title,
    /** @type {string} */ placeholder,
    /** @type {string[]} */ ...path
  ) =>
    named(
      noun,
      path.length ? at(own, ...path) : undefined,
      (it) => text(title, it, { required: true }),
      { placeholder },
    );
  const hourly = [
    ...new Set(["cpus", "memory", "gpus", "nodes", ...keysOf(own.per_hour, otherwise.per_hour)]),
  ];
  const grid = record(
    Object.fromEntries(hourly.map((it) => [it, price(resourceName(it), "per_hour", it)])),
  );
  grid.node.classList.add("narrow");

  return {
    per_hour: titled(
      "For an hour of one, or of a GiB",
      joined(grid, further("Resource", "Price", "gpus:a100")),
    ),
    per_month:
      all &&
      titled(
        "For a month",
        record({
          users: price("Member", "per_month", "users"),
          service_accounts: price("Service account", "per_month", "service_accounts"),
          storage: titled(
            "A GiB of storage",
            further("Kind of storage", "Price", "project-disk", "per_month", "storage"),
          ),
        }),
      ),
    borrowed: all && price("Factor for borrowed time", "borrowed"),
    qos: all && titled("Factors by QOS", further("QOS", "Factor", "debug", "qos")),
  };
}

const SINCE_TODAY = "A price holds from today. Earlier days keep theirs.";

/** @param {Settings} settings */
export function editSitePrices(settings) {
  const own = mapAt(settings.values, "prices");
  const field = record({
    currency: text("Currency", own.currency, { required: true, hint: "Such as USD" }),
    ...priceFields(own, {}, true),
  });
  changeDialog({
    title: "The site's prices",
    settings,
    reread: readSiteSettings,
    form: [h("p", { class: "muted" }, SINCE_TODAY), field.node],
    changes: keyChanges(["prices"], field, "remove"),
  });
}

/** The site's, under those of each department from the top down. @param {TenantSettings} settings */
export function inheritedPrices({ prices, departments }) {
  return departments.reduceRight(
    (/** @type {Entries} */ all, it) => laidOver(all, mapAt(it, "prices")),
    prices,
  );
}

/** @param {View} view @param {TenantSettings} settings */
export function editTenantPrices(view, settings) {
  const isPlatform = view.caller.platform_admin;
  const field = record(
    priceFields(mapAt(settings.values, "prices"), inheritedPrices(settings), isPlatform),
  );
  changeTenant(view, settings, {
    title: `Prices for ${view.name}`,
    form: [
      h(
        "p",
        { class: "muted" },
        `An empty field keeps the price in grey${isPlatform ? "" : ", and you can only charge more"}. ${SINCE_TODAY}`,
      ),
      field.node,
    ],
    changes: keyChanges(["tenants", view.name, "prices"], field, clearing(view)),
  });
}
