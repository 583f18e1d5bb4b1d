// What the caller may use, and how much is left.

import { amount, budgetAmount, duration, number, portion, resourceName } from "../lib/format.js";
import { readAllowance } from "../lib/routes.js";
import {
  badge,
  card,
  empty,
  heading,
  link,
  notes,
  notice,
  sheet,
  twoLines,
} from "../parts/layout.js";
import { amountName } from "../parts/limits.js";
import { meter, meters } from "../parts/meter.js";
import { guarantees } from "../parts/shares.js";
import { table } from "../parts/table.js";
import { h } from "../lib/dom.js";

/** @import { Ending, Limit, Membership, OwnShare, Page } from "../types.js" */

/** @param {Limit} limit */
function valueOf({ value, unit, resource }) {
  if (Array.isArray(value)) return value.join(", ") || "none";
  if (typeof value === "boolean") return value ? "yes" : "no";
  return unit === "minutes" && typeof value === "number"
    ? duration(value * 60)
    : amount(resource ?? "", value);
}

/** @param {Limit[]} rows */
function limits(rows) {
  return table({
    name: "Limits",
    rows,
    none: "No limit holds for a single job.",
    columns: [
      {
        title: "Limit",
        cell: (it) =>
          twoLines(
            it.resource ? amountName(it.key, it.resource) : it.title,
            it.qos ? `under QOS ${it.qos}` : it.partition && `in partition ${it.partition}`,
          ),
      },
      { title: "Value", cell: valueOf },
      { title: "Set by", cell: (it) => it.set_by },
    ],
  });
}

/** @param {OwnShare} budget */
function left(budget) {
  const committed = budget.committed_su ?? budget.committed_gpu_hours;
  return twoLines(budgetAmount(budget.left_su ?? budget.left_gpu_hours, budget.unit), [
    `until ${budget.last_day}`,
    Boolean(committed) && h("div", {}, `${number(committed)} committed by waiting jobs`),
  ]);
}

/** @param {Ending[]} rows */
function endings(rows) {
  return table({
    name: "What ends",
    rows,
    columns: [
      { title: "Until", kind: "time", cell: (it) => it.until },
      { title: "Then this ends", kind: "text", cell: (it) => it.what },
    ],
  });
}

/** @param {Membership} tenant */
function accounts(tenant) {
  return table({
    name: "Accounts",
    rows: tenant.accounts,
    none: "None of its accounts is open to you here.",
    columns: [
      {
        title: "Account",
        cell: (it) => twoLines([it.name, " ", it.default && badge("default", "info")], it.title),
      },
      { title: "Left", kind: "number", cell: (it) => (it.unit ? left(it) : "Not metered") },
      tenant.accounts.some((it) => it.own) && {
        title: "Your share",
        kind: "number",
        cell: (it) => it.own && left(it.own),
      },
    ],
  });
}

/** @param {Membership} tenant */
function quotas(tenant) {
  return meters(
    tenant.quotas.map(({ resource, account, shared_by: sharers, used, limit }) =>
      meter({
        name: resourceName(resource),
        words: portion(resource, used, limit),
        taken: used ?? 0,
        total: limit,
        limit: true,
        detail: `For ${sharers} in ${account}`,
      }),
    ),
  );
}

/** @param {Membership} tenant */
function membership(tenant) {
  return [
    h(
      "div",
      { class: "row section" },
      h("h2", {}, tenant.title ?? tenant.name),
      badge(tenant.role, "info"),
      tenant.suspended && badge("suspended", "bad"),
    ),
    tenant.warnings.map((it) => notice("warn", it)),
    tenant.quotas.length > 0 &&
      card("At one time", quotas(tenant), { hint: "A job over these waits" }),
    guarantees(tenant.shares),
    card("Accounts", accounts(tenant), { hint: "For sbatch --account" }),
    card("For each job", limits(tenant.limits), {
      hint: `Partitions: ${tenant.partitions?.join(", ") ?? "all"}`,
    }),
  ];
}

/** @type {Page} */
export default async function mePage() {
  const me = await readAllowance();

  return [
    heading("My limits", {
      below: ["What you may use, and how much is left.", me.contact && ` Help: ${me.contact}`],
      actions: link(me.tenants.length ? "Ask for more" : "Ask to join a tenant", ["requests"]),
    }),
    me.exempt && notice("info", "You are exempt from rules and limits."),
    me.mode === "warn" &&
      notice("info", "The policy is in warn mode: a job over a limit gets a warning, and runs."),
    me.tenants.map((it) => membership(it)),
    me.endings.length > 0 && card("What ends", endings(me.endings)),
    !me.tenants.length &&
      (me.outsider_limits
        ? card("Outside any tenant", limits(me.outsider_limits))
        : sheet(empty("You are not a member of any tenant."))),
    notes(me),
  ];
}
