// A tenant's dashboard.

import { giveCredit } from "../forms/money.js";
import { amount, count, NONE, number, resources, size } from "../lib/format.js";
import { administers } from "../lib/rights.js";
import { readTenant, readUsage } from "../lib/routes.js";
import { optional } from "../lib/service.js";
import { balanceMeter, memberShares } from "../parts/budget.js";
import { quotaMeters, share } from "../parts/capacity.js";
import {
  badge,
  button,
  card,
  columns,
  empty,
  link,
  notes,
  stats,
  twoLines,
} from "../parts/layout.js";
import { meters } from "../parts/meter.js";
import { table } from "../parts/table.js";
import { tenantHeading } from "../parts/tenant.js";
import {
  comparison,
  headline,
  ifKnown,
  measureFilter,
  periodFilter,
  span,
  unitOf,
  USUAL_PERIOD,
  usageChart,
  usualMeasure,
} from "../parts/usage.js";

/** @import { Caller, Page, Project, TenantVolume, Usage, User } from "../types.js" */

/** @param {Project[]} rows @param {string} tenant @param {Caller} caller */
function projects(rows, tenant, caller) {
  return table({
    name: "Projects",
    rows,
    none: "There is no project to show.",
    columns: [
      {
        title: "Project",
        cell: (it) =>
          twoLines(
            [
              it.balance && !it.retired
                ? link(it.name, ["budgets", it.name])
                : link(it.name, ["jobs"], { tenant, project: it.name }),
              " ",
              it.retired && badge("retired"),
            ],
            it.title,
          ),
      },
      {
        title: "Allocation",
        cell: ({ allocation, balance }) =>
          twoLines(
            allocation ?? NONE,
            balance &&
              (balance.state === "active"
                ? `until ${balance.last_day}`
                : badge(balance.state, "warn")),
          ),
      },
      { title: "Running", kind: "number", cell: (it) => number(it.running_jobs) },
      { title: "Waiting", kind: "number", cell: (it) => number(it.pending_jobs) },
      { title: "In use", cell: (it) => twoLines(resources(it.in_use), quotaMeters(it.quota, it)) },
      {
        title: "Balance",
        kind: "bar",
        cell: (it) => (it.balance ? balanceMeter(it.balance) : "Not metered"),
      },
      caller.platform_admin &&
        rows.some((it) => it.balance) && {
          title: "Actions",
          kind: "actions",
          cell: ({ name, balance, retired }) =>
            balance &&
            !retired &&
            button("Credit", () => giveCredit(name, balance), { kind: "quiet", about: name }),
        },
    ],
  });
}

/** @param {User[]} rows */
function users(rows) {
  return table({
    name: "Users",
    pageRows: 10,
    rows,
    none: "The tenant has no members.",
    columns: [
      { title: "User", sort: (it) => it.user, cell: (it) => twoLines(it.user, it.role) },
      {
        title: "Running",
        kind: "number",
        sort: (it) => it.running_jobs,
        cell: (it) => number(it.running_jobs),
      },
      {
        title: "CPUs",
        kind: "bar",
        sort: (it) => it.in_use.cpus,
        cell: (it) => share("cpus", it.in_use.cpus, it.limit.cpus, true),
      },
      {
        title: "GPUs",
        kind: "bar",
        sort: (it) => it.in_use.gpus,
        cell: (it) => share("gpus", it.in_use.gpus, it.limit.gpus, true),
      },
    ],
  });
}

/** @param {TenantVolume[]} rows */
function volumes(rows) {
  return table({
    name: "Volumes",
    rows,
    none: "The tenant has no volumes.",
    columns: [
      { title: "Volume", cell: (it) => twoLines(it.name, it.template !== it.name && it.template) },
      {
        title: "Type",
        cell: (it) =>
          twoLines(
            it.type,
            [it.always && "every job", it.read_only && "read-only"].filter(Boolean).join(", "),
          ),
      },
      {
        title: "Stored",
        kind: "number",
        cell: (it) => (it.stored_mib === null ? null : size(it.stored_mib)),
      },
    ],
  });
}

/** @param {Usage} days @param {string | undefined} wanted */
function usageCard(days, wanted) {
  const measure = wanted ?? usualMeasure(days);
  return card(
    "Usage and cost by category",
    usageChart("Usage and cost by category", "columns", days, measure),
    {
      hint: ["Each day", unitOf(days, measure) && `, in ${unitOf(days, measure)}`],
      actions: measureFilter(days),
    },
  );
}

/** @type {Page} */
export default async function tenantPage(view) {
  const { caller, name, query } = view;
  const usageBy = (/** @type {string} */ by) =>
    optional(readUsage({ tenant: name, period: query.period || USUAL_PERIOD, by }));
  const [answer, days, partitions] = await Promise.all([
    readTenant(name),
    usageBy("day"),
    usageBy("partition"),
  ]);
  const { tenant } = answer;
  const quotas = quotaMeters(tenant.quota, tenant);
  const all = administers(caller, name);
  const jobs = (/** @type {string} */ state) =>
    link(all ? "Show them" : "Show mine", ["jobs"], { tenant: name, state });

  return [
    tenantHeading(view, tenant, [
      tenant.is_department && link("Tenants below it", ["tenants"], { below: name }),
      periodFilter(),
    ]),
    stats([
      [
        "Members",
        number(tenant.members),
        tenant.quota.members === undefined
          ? count(tenant.service_accounts, "service account")
          : `Quota: ${amount("members", tenant.quota.members)}`,
      ],
      ["Running jobs", number(tenant.running_jobs), jobs("running")],
      ["Waiting jobs", number(tenant.pending_jobs), jobs("pending")],
      headline(days),
    ]),
    card("Quota", quotas.length ? meters(quotas) : empty("The tenant has no quota."), {
      hint: "In use now",
    }),
    columns(
      "wide-first",
      card(
        "Jobs over time",
        ifKnown(days, (it) => usageChart("Jobs over time", "columns", it, "jobs")),
        { hint: "Started each day" },
      ),
      card(
        "Run time by partition",
        ifKnown(partitions, (it) => usageChart("Run time by partition", "ring", it, "run_time")),
        { hint: "In hours" },
      ),
    ),
    card("Projects and balances", projects(answer.projects, name, caller)),
    answer.projects.map(memberShares),
    !(days instanceof Error) && [
      usageCard(days, query.show),
      card("Against the period before", comparison(days), {
        hint: `${span(days.period)}, beside ${span(days.previous)}`,
      }),
    ],
    columns(
      "wide-first",
      card(all ? "Users" : "You", users(answer.users), {
        hint: "In use now, against the limit for one user",
      }),
      card("Volumes", volumes(answer.volumes)),
    ),
    notes(answer, days),
  ];
}
