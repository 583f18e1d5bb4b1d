// Charts and tables of what was metered.

import { h } from "../lib/dom.js";
import { cents, day, money, number, resourceName } from "../lib/format.js";
import { chart } from "./chart.js";
import { choose } from "./filters.js";
import { problem } from "./layout.js";
import { trend } from "./meter.js";
import { table } from "./table.js";

/** @import { Category, Days, Group, Usage } from "../types.js" */
/** @import { Child } from "../lib/dom.js" */
/** @import { Choice } from "./filters.js" */

export const USUAL_PERIOD = "30d";
/** A measure is this, or the name of a category. */
export const COST = "cost";
const MOST_SHOWN = { bars: 8, ring: 6, columns: Infinity };

export function periodFilter() {
  return choose(
    "Period",
    "period",
    [
      ["7d", "Last 7 days"],
      ["30d", "Last 30 days"],
      ["90d", "Last 90 days"],
      ["month", "This month"],
      ["last-month", "Last month"],
      ["quarter", "This quarter"],
      ["year", "This year"],
    ],
    USUAL_PERIOD,
  );
}

/** @param {Usage} usage */
export function usualMeasure(usage) {
  return usage.currency ? COST : "cpus";
}

/** @param {Usage} usage */
export function measureFilter(usage) {
  /** @type {Choice[]} */
  const choices = usage.total.categories.map((it) => [it.category, resourceName(it.category)]);
  if (usage.currency) choices.unshift([COST, "Cost"]);
  return choose("Show", "show", choices, usualMeasure(usage));
}

/** @param {Days} days */
export function span({ from, to }) {
  return `${day(from)} – ${day(to)}`;
}

/** @param {Group} group @param {string} category */
export function figuresOf(group, category) {
  return group.categories.find((it) => it.category === category);
}

/** @param {Usage} usage @param {string} measure */
export function unitOf(usage, measure) {
  return measure === COST ? usage.currency : figuresOf(usage.total, measure)?.unit;
}

/** Draws an answer, or says why there is none. @param {Usage | Error} usage @param {(usage: Usage) => Child} draw */
export function ifKnown(usage, draw) {
  return usage instanceof Error ? problem(usage) : draw(usage);
}

/** Cost has a series for each category, and GPUs one for each type if that leaves none out. @param {Usage} usage @param {string} measure */
function categoriesFor({ total }, measure) {
  if (measure === COST)
    return total.categories.filter((it) => !it.part_of && cents(it.cost)).map((it) => it.category);
  const parts = total.categories.filter((it) => it.part_of === measure);
  const rest = parts.reduce((left, it) => left - it.usage, figuresOf(total, measure)?.usage ?? 0);
  return parts.length && Math.abs(rest) < 0.01 ? parts.map((it) => it.category) : [measure];
}

/**
 * Columns show every row, in order. Bars and a ring show the largest.
 * @param {string} name @param {"columns" | "bars" | "ring"} shape @param {Usage} usage @param {string} measure
 */
export function usageChart(name, shape, usage, measure) {
  const height = (/** @type {Group} */ row) =>
    measure === COST ? Number(row.cost) : (figuresOf(row, measure)?.usage ?? 0);
  const ranked =
    shape === "columns"
      ? usage.rows
      : usage.rows
          .filter((it) => height(it) && !it.department)
          .sort((a, b) => height(b) - height(a));
  const rows = ranked.slice(0, MOST_SHOWN[shape]);
  const series = categoriesFor(usage, measure).map((category) => {
    const cells = rows.map((row) => figuresOf(row, category));
    return {
      name: resourceName(category),
      heights: cells.map((it) => Number((measure === COST ? it?.cost : it?.usage) ?? 0)),
      texts: cells.map((it) =>
        measure === COST
          ? money(it?.cost ?? "0.00", usage.currency)
          : `${number(it?.usage ?? 0)} ${unitOf(usage, measure)}`,
      ),
    };
  });
  return [
    chart({
      shape,
      name,
      by: titleOf(usage.by),
      labels: rows.map((it) => day(it.name ?? "(none)")),
      series,
    }),
    rows.length < ranked.length &&
      h("p", { class: "detail" }, `The largest ${rows.length} of ${number(ranked.length)}.`),
  ];
}

/** @param {string} by */
export function titleOf(by) {
  return by.replace(/^./, (letter) => letter.toUpperCase());
}

/** Each metered category beside the period before. @param {Usage} usage */
export function comparison({ total, currency }) {
  const charged = (/** @type {Group | Category} */ it) =>
    cents(it.cost) > 0 || cents(it.previous_cost) > 0 || null;
  return table({
    name: "Metered categories",
    rows: total.categories,
    none: "Nothing was metered in this period, or in the one before.",
    columns: [
      {
        title: "Category",
        cell: (it) => [
          h("span", { class: it.part_of && "part" }, resourceName(it.category)),
          " ",
          it.unit !== it.category && h("span", { class: "detail" }, it.unit),
        ],
      },
      { title: "Usage", kind: "number", cell: (it) => number(it.usage) },
      { title: "Before", kind: "number", cell: (it) => number(it.previous_usage) },
      { title: "Trend", kind: "number", cell: (it) => trend(it.usage_trend) },
      !!currency && {
        title: `Cost (${currency})`,
        kind: "number",
        cell: (it) => charged(it) && money(it.cost),
      },
      !!currency && {
        title: "Cost before",
        kind: "number",
        cell: (it) => charged(it) && money(it.previous_cost),
      },
      !!currency && { title: "Cost trend", kind: "number", cell: (it) => trend(it.cost_trend) },
    ],
  });
}

/** The period's headline: its cost, or without prices its CPU-hours. @param {Usage | Error} usage @returns {[string, Child, Child] | false} */
export function headline(usage) {
  if (usage instanceof Error) return false;
  const { total, currency } = usage;
  const cpus = figuresOf(total, "cpus");
  const change = currency ? total.cost_trend : cpus?.usage_trend;
  return [
    currency ? `Cost (${currency})` : "CPU-hours",
    currency ? money(total.cost) : number(cpus?.usage ?? 0),
    [change != null && [trend(change), " "], h("span", { class: "unbroken" }, span(usage.period))],
  ];
}
