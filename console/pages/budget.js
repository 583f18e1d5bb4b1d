// One budget, and how it has been spent.

import { day, number, unitName } from "../lib/format.js";
import { readBudgets, readTenant, readUsage } from "../lib/routes.js";
import { optional, ServiceError } from "../lib/service.js";
import { memberShares } from "../parts/budget.js";
import { chart } from "../parts/chart.js";
import { card, empty, heading, link, notes, sheet, stats } from "../parts/layout.js";
import { figuresOf, headline, ifKnown } from "../parts/usage.js";

/** @import { Balance, Page, Usage } from "../types.js" */

const DAY_MS = 86_400_000;

/** It ends at today's balance: what the daily sums lack was spent before they begin. @param {Balance} balance @param {Usage} usage */
function burnDown({ granted, used, unit, first_day: first, last_day: last }, { rows }) {
  const spent = rows.map(
    (it) => figuresOf(it, unit === "gpu_hours" ? "gpus" : "billing")?.usage ?? 0,
  );
  const length = (Date.parse(last) - Date.parse(first)) / DAY_MS + 1;
  let left = Math.min(granted, granted - used + spent.reduce((sum, it) => sum + it, 0));
  const lefts = spent.map((it) => Math.max((left -= it), 0));
  /** @type {(name: string, colour: number, height: (at: number) => number | null) => import("../parts/chart.js").Series} */
  const series = (name, colour, height) => {
    const heights = Array.from({ length }, (_, at) => height(at));
    return { name, colour, heights, texts: heights.map(number) };
  };
  return chart({
    shape: "lines",
    name: "Burn-down",
    by: "Day",
    labels: Array.from({ length }, (_, at) =>
      day(new Date(Date.parse(first) + at * DAY_MS).toISOString().slice(0, 10)),
    ),
    none: "Nothing is granted for this period.",
    series: [
      series("Left", 0, (at) => lefts[at] ?? null),
      series("At an even pace", 7, (at) => granted * (1 - (at + 1) / length)),
    ],
  });
}

/** @type {Page} */
export default async function budgetPage({ name }) {
  const budget = (await readBudgets()).budgets.find((it) => it.project === name);
  if (!budget) throw new ServiceError(404, `there is no budget of ${name} that you may see`);
  const { tenant, balance } = budget;
  const title = heading(budget.title ?? name, {
    above: [link("Budgets", ["budgets"]), ` / ${name}`],
    below: [`A ${budget.allocation} of `, link(tenant, ["tenants", tenant]), "."],
  });
  if (!balance || balance.state === "not started")
    return [title, sheet(empty("The budget has not begun yet."))];

  const to = balance.state === "expired" && balance.last_day;
  const [usage, { projects }] = await Promise.all([
    optional(readUsage({ tenant, project: name, from: balance.first_day, to, by: "day" })),
    readTenant(tenant),
  ]);
  return [
    title,
    stats([
      ["Granted", number(balance.granted), `${balance.first_day} to ${balance.last_day}`],
      ["Used", number(balance.used), `${number(balance.reserved)} more reserved`],
      ["Left", number(balance.left), unitName(balance.unit)],
      [
        "Runs out",
        balance.runs_out ? day(balance.runs_out) : to || !balance.left ? "Over" : "It lasts",
        "At the present rate",
      ],
      !(usage instanceof Error) && !!usage.currency && headline(usage),
    ]),
    card(
      "Burn-down",
      ifKnown(usage, (it) => burnDown(balance, it)),
      { hint: "Left at the end of each day. Credits count from the first" },
    ),
    projects.filter((it) => it.name === name).map(memberShares),
    notes(usage),
  ];
}
