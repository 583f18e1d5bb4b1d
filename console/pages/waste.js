// What was held and not used.

import { h } from "../lib/dom.js";
import { money, number } from "../lib/format.js";
import { administers } from "../lib/rights.js";
import { readWaste } from "../lib/routes.js";
import { optional } from "../lib/service.js";
import { choose, enter } from "../parts/filters.js";
import { card, heading, link, notes, problem, twoLines } from "../parts/layout.js";
import { meter } from "../parts/meter.js";
import { table } from "../parts/table.js";
import { periodFilter, span, USUAL_PERIOD } from "../parts/usage.js";

/** @import { Hours, Page, Waste, WasteRow } from "../types.js" */
/** @import { Column } from "../parts/table.js" */

const SHOWN = 20;

/** @param {Hours} hours */
function idleMeter({ held, idle, unmeasured }) {
  if (!held) return null;
  if (idle === null) return `${number(held)} unmeasured`;
  return meter({
    words: `${number(idle)} of ${number(held)}`,
    taken: idle,
    total: held,
    detail: unmeasured >= held / 100 && `${number(unmeasured)} unmeasured`,
  });
}

/** @param {Waste} waste @param {string} name @param {WasteRow[]} rows @param {Column<WasteRow>} first */
function ranking({ currency, period }, name, rows, first) {
  return card(
    name,
    table({
      name,
      rows,
      none: "Nothing was measured in this period.",
      columns: [
        first,
        { title: "Idle GPU-hours", kind: "bar", cell: (it) => idleMeter(it.gpus) },
        { title: "Idle CPU-hours", kind: "bar", cell: (it) => idleMeter(it.cpus) },
        { title: "Idle GiB-hours", kind: "bar", cell: (it) => idleMeter(it.memory) },
        !!currency && {
          title: `Cost (${currency})`,
          kind: "number",
          cell: (it) => it.cost && money(it.cost),
        },
      ],
    }),
    { hint: span(period) },
  );
}

/** @param {Waste} waste */
function rankings(waste) {
  return [
    ranking(waste, "Tenants", waste.tenants, { title: "Tenant", cell: (it) => it.tenant }),
    ranking(waste, "Users", waste.users, {
      title: "User",
      cell: (it) => twoLines(it.user, it.tenant),
    }),
    ranking(waste, "Jobs", waste.jobs, {
      title: "Job",
      kind: "text",
      cell: (it) => twoLines(link(`${it.job} ${it.name}`, ["jobs", it.job ?? ""]), it.user),
    }),
  ];
}

/** @type {Page} */
export default async function wastePage({ caller, query }) {
  const { tenant, user, period, by } = query;
  const waste = await optional(
    readWaste({ tenant, user, period: period || USUAL_PERIOD, sort: by, limit: SHOWN }),
  );

  return [
    heading("Waste", { below: "What jobs held and did not use, the most first." }),
    h(
      "div",
      { class: "filters" },
      periodFilter(),
      choose("Rank by", "by", [
        ["", "Cost, or GPUs"],
        ["gpus", "GPUs"],
        ["cpus", "CPUs"],
        ["memory", "Memory"],
      ]),
      enter("Tenant", "tenant"),
      administers(caller) && enter("User", "user"),
    ),
    waste instanceof Error ? problem(waste) : rankings(waste),
    notes(waste),
  ];
}
