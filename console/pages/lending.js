// Guaranteed, used, lent and borrowed: now, and over time.

import { h } from "../lib/dom.js";
import { day, moment, number, resourceName } from "../lib/format.js";
import { readLending } from "../lib/routes.js";
import { choose, narrow } from "../parts/filters.js";
import { card, empty, heading, notes, sheet } from "../parts/layout.js";
import { guarantees, lendingChart } from "../parts/shares.js";

/** @import { Lending, Page, Share } from "../types.js" */

const MOST_BARS = 10;
const USUAL_DAYS = "7";

/** @param {Share[]} shares */
function now(shares) {
  const size = (/** @type {Share} */ it) => it.guaranteed + it.borrowed;
  const rows = shares.toSorted((a, b) => size(b) - size(a)).slice(0, MOST_BARS);
  return [
    lendingChart(
      "Now",
      "bars",
      "Share",
      rows.map((it) => it.tenant ?? "No guarantee"),
      rows,
    ),
    rows.length < shares.length &&
      h("p", { class: "detail" }, `The largest ${rows.length} of ${number(shares.length)}.`),
  ];
}

/** Times at which no tick ran stay empty. @param {Lending} lending @param {string} resource @param {number} days */
function overTime({ history, hours, as_of: asOf }, resource, days) {
  const step = hours * 3600;
  const last = Math.floor((asOf ?? 0) / step);
  const length = (days * 24) / hours;
  const times = Array.from({ length }, (_, at) => (last - length + 1 + at) * step);
  const known = new Map(
    history.filter((it) => it.resource === resource).map((it) => [it.time, it]),
  );
  const label = (/** @type {number} */ time) =>
    hours < 24
      ? `${day(moment(time).slice(0, 10))} ${moment(time).slice(11)}`
      : day(new Date(time * 1000).toISOString().slice(0, 10));
  return lendingChart(
    "Over time",
    "columns",
    "From",
    times.map(label),
    times.map((it) => known.get(it)),
  );
}

/** @type {Page} */
export default async function lendingPage({ query }) {
  const days = query.days || USUAL_DAYS;
  const lending = await readLending({ tenant: query.tenant, days });
  const resources = [...new Set(lending.shares.map((it) => it.resource))];
  const resource =
    query.resource || (resources.find((it) => it.startsWith("gpus")) ?? resources[0]) || "";
  const title = heading("Lending", {
    below: "What each tenant is guaranteed, and who uses it while it is idle.",
  });

  if (!resource)
    return [
      title,
      sheet(empty("No guarantee holds here. The policy's key 'lending' says where they do.")),
      notes(lending),
    ];
  return [
    title,
    h(
      "div",
      { class: "filters" },
      resources.length > 1 &&
        choose(
          "Resource",
          "resource",
          resources.map((it) => [it, resourceName(it)]),
          resource,
        ),
      narrow(
        "Share",
        "tenant",
        lending.shares.map((it) => it.tenant),
      ),
      choose(
        "Period",
        "days",
        [
          ["1", "Last 24 hours"],
          ["7", "Last 7 days"],
          ["30", "Last 30 days"],
          ["90", "Last 90 days"],
        ],
        USUAL_DAYS,
      ),
    ),
    card("Now", now(lending.shares.filter((it) => it.resource === resource)), {
      hint: `${resourceName(resource)}, by share`,
    }),
    card("Over time", overTime(lending, resource, Number(days)), {
      hint: `${resourceName(resource)}: the mean of each ${lending.hours === 1 ? "hour" : `${lending.hours} hours`}`,
    }),
    guarantees(lending.shares),
    notes(lending),
  ];
}
