import { h } from "../lib/dom.js";
import { csv, saveFile } from "../lib/files.js";
import { cents, money, number } from "../lib/format.js";
import { here } from "../lib/place.js";
import { administers } from "../lib/rights.js";
import { readUsage } from "../lib/routes.js";
import { optional } from "../lib/service.js";
import { choose, enter } from "../parts/filters.js";
import { button, card, heading, link, notes, stats, twoLines } from "../parts/layout.js";
import { trend } from "../parts/meter.js";
import { table } from "../parts/table.js";
import {
  comparison,
  COST,
  figuresOf,
  headline,
  ifKnown,
  measureFilter,
  periodFilter,
  span,
  titleOf,
  unitOf,
  USUAL_PERIOD,
  usageChart,
  usualMeasure,
} from "../parts/usage.js";

/** @import { Group, Page, Usage } from "../types.js" */
/** @import { Query } from "../lib/place.js" */
/** @import { Column } from "../parts/table.js" */

const TIMES = ["day", "week", "month"];
const OTHERS = ["tenant", "project", "user", "cluster", "partition"];

/** @param {string} title @param {string} category @returns {Column<Group>} */
function used(title, category) {
  const usage = (/** @type {Group} */ row) => figuresOf(row, category)?.usage ?? 0;
  return { title, kind: "number", sort: usage, cell: (it) => number(usage(it)) };
}

/** From a row to what it is made of. @param {string} by @param {string} name */
function linkTo(by, name) {
  /** @type {Record<string, Query>} */
  const closer = {
    tenant: { tenant: name, by: "project" },
    project: { project: name, by: "user" },
    user: { user: name, by: "day" },
  };
  if (by === "cluster") return link(name, ["nodes"], { cluster: name });
  if (by === "partition") return link(name, ["jobs"], { partition: name, state: "all" });
  return closer[by]
    ? link(name, ["usage"], { ...here().query, q: null, page: null, ...closer[by] })
    : name;
}

/** @param {Usage} usage */
function download({ by, rows, period, currency }) {
  const lines = rows.flatMap(({ name, department, categories }) =>
    categories.map((it) => [
      name,
      department,
      it.category,
      it.part_of,
      it.unit,
      it.usage,
      it.cost && Number(it.cost),
      currency,
    ]),
  );
  const head = [by, "department", "category", "part_of", "unit", "usage", "cost", "currency"];
  saveFile(`usage-${period.from}-${period.to}.csv`, csv([head, ...lines]));
}

/** @param {Usage} usage */
function totals(usage) {
  /** @type {(title: string, category: string) => [string, string]} */
  const sum = (title, category) => [title, number(figuresOf(usage.total, category)?.usage ?? 0)];
  return stats([
    sum("Jobs in all", "jobs"),
    sum("CPU-hours in all", "cpus"),
    sum("GPU-hours in all", "gpus"),
    !!usage.currency && headline(usage),
  ]);
}

/** @param {Usage} usage */
function groups({ by, rows, currency }) {
  return table({
    name: `Figures by ${by}`,
    rows,
    none: "Nothing was metered in this period.",
    search: (it) => [it.name],
    columns: [
      {
        title: titleOf(by),
        sort: (it) => it.name,
        cell: (it) =>
          twoLines(
            it.name ? linkTo(by, it.name) : "(none)",
            it.department && `part of ${it.department}`,
          ),
      },
      used("Jobs", "jobs"),
      used("CPU-hours", "cpus"),
      used("GPU-hours", "gpus"),
      used("Service units", "billing"),
      !!currency && {
        title: `Cost (${currency})`,
        kind: "number",
        sort: (it) => cents(it.cost),
        cell: (it) => money(it.cost),
      },
      !!currency && {
        title: "Cost trend",
        kind: "number",
        sort: (it) => it.cost_trend,
        cell: (it) => trend(it.cost_trend),
      },
    ],
  });
}

/** @param {Usage} usage @param {string} measure */
function details(usage, measure) {
  const title = `${measure === COST ? "Cost" : "Usage"} by ${usage.by}`;
  const unit = unitOf(usage, measure);
  return [
    totals(usage),
    card(title, usageChart(title, TIMES.includes(usage.by) ? "columns" : "bars", usage, measure), {
      hint: [span(usage.period), unit && `, in ${unit}`],
      actions: measureFilter(usage),
    }),
    card("Figures", groups(usage), { actions: button("Download as CSV", () => download(usage)) }),
    card("Against the period before", comparison(usage), {
      hint: `${span(usage.period)}, beside ${span(usage.previous)}`,
    }),
  ];
}

/** @type {Page} */
export default async function usagePage({ caller, query }) {
  const { tenant, project, user, period, show } = query;
  const usualBy = caller.platform_admin ? "tenant" : "week";
  const usage = await optional(
    readUsage({ tenant, project, user, period: period || USUAL_PERIOD, by: query.by || usualBy }),
  );

  return [
    heading("Usage", { below: "What was metered, beside the period before." }),
    h(
      "div",
      { class: "filters" },
      periodFilter(),
      choose(
        "Group by",
        "by",
        [...OTHERS, ...TIMES].map((it) => [it, titleOf(it)]),
        usualBy,
      ),
      enter("Tenant", "tenant"),
      enter("Project", "project"),
      administers(caller) && enter("User", "user"),
    ),
    ifKnown(usage, (it) => details(it, show ?? usualMeasure(it))),
    notes(usage),
  ];
}
