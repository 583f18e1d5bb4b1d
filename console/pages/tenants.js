import { takeOnTenant } from "../forms/account.js";
import { h } from "../lib/dom.js";
import { count, number } from "../lib/format.js";
import { administers, divides } from "../lib/rights.js";
import { readTenants } from "../lib/routes.js";
import { share } from "../parts/capacity.js";
import { choose, narrow } from "../parts/filters.js";
import { badge, button, heading, link, notes, sheet, twoLines } from "../parts/layout.js";
import { table } from "../parts/table.js";
import { tenantState } from "../parts/tenant.js";

/** @import { Page, Tenant } from "../types.js" */
/** @import { Column } from "../parts/table.js" */
/** @typedef {Tenant & {depth: number}} Row */

const DEEPEST_INDENT = 5;

/** @param {string} title @param {string} resource @returns {Column<Row>} */
function inUse(title, resource) {
  return {
    title,
    kind: "bar",
    sort: (it) => it.in_use[resource],
    cell: (it) => share(resource, it.in_use[resource], it.quota[resource], true),
  };
}

/** Each department, and then those below it. @param {Tenant[]} tenants @param {string} [top] @returns {Row[]} */
function asTree(tenants, top) {
  const names = new Set(tenants.map((it) => it.name));
  /** @type {Map<string | null, Tenant[]>} */
  const below = new Map();
  for (const tenant of tenants) {
    const above = tenant.department && names.has(tenant.department) ? tenant.department : null;
    below
      .set(above, below.get(above) ?? [])
      .get(above)
      ?.push(tenant);
  }
  /** @type {(level: Tenant[] | undefined, depth: number) => Row[]} */
  const rows = (level = [], depth) =>
    level.flatMap((it) => [{ ...it, depth }, ...rows(below.get(it.name), depth + 1)]);
  return rows(top ? tenants.filter((it) => it.name === top) : below.get(null), 0);
}

/** @param {Row} tenant */
function branch(tenant) {
  const { name, title, department, depth } = tenant;
  const cell = h(
    "div",
    { class: depth > 0 && "branch" },
    twoLines(
      [
        link(name, ["tenants", name]),
        " ",
        tenantState(tenant) || (tenant.is_department && badge("department", "info")),
      ],
      [title, department && `part of ${department}`].filter(Boolean).join(", "),
    ),
  );
  cell.style.setProperty("--depth", String(Math.min(depth, DEEPEST_INDENT)));
  return cell;
}

/** @type {Page} */
export default async function tenantsPage({ caller, query }) {
  const answer = await readTenants();
  const live = answer.tenants.filter((it) => !it.retired);
  const parents = live
    .filter((it) => divides(caller, it.name) || (it.is_department && administers(caller, it.name)))
    .map((it) => it.name);
  const administrators = (/** @type {Tenant} */ it) => it.administrators.map(({ user }) => user);

  return [
    heading("Tenants", {
      below: `${count(live.length, "tenant")}, with what each has in use against its quota.`,
      actions:
        (caller.platform_admin || parents.length > 0) &&
        button("Take on a tenant", () => takeOnTenant(caller, parents, query.below), {
          kind: "primary",
        }),
    }),
    sheet(
      table({
        name: "Tenants",
        rows: asTree(query.retired ? answer.tenants : live, query.below),
        none: caller.platform_admin
          ? "There is no tenant yet."
          : [
              "You are in no tenant. A tenant's administrator can add you: ",
              link("ask to join", ["requests"]),
              ".",
            ],
        filters: [
          narrow(
            "Department",
            "below",
            live.map((it) => (it.is_department ? it.name : null)),
          ),
          live.length < answer.tenants.length &&
            choose("Retired", "retired", [
              ["", "Hidden"],
              ["yes", "Shown"],
            ]),
        ],
        search: (it) => [
          it.name,
          it.title,
          it.department,
          it.id,
          ...it.projects,
          ...administrators(it),
        ],
        columns: [
          { title: "Tenant", sort: (it) => it.name, cell: branch },
          { title: "Administrators", cell: (it) => administrators(it).join(", ") || null },
          {
            title: "Projects",
            kind: "number",
            sort: (it) => it.projects.length,
            cell: (it) => it.projects.length,
          },
          {
            title: "Running",
            kind: "number",
            sort: (it) => it.running_jobs,
            cell: (it) => number(it.running_jobs),
          },
          {
            title: "Waiting",
            kind: "number",
            sort: (it) => it.pending_jobs,
            cell: (it) => number(it.pending_jobs),
          },
          {
            title: "Members",
            kind: "bar",
            sort: (it) => it.members,
            cell: (it) => share("members", it.members, it.quota.members, true),
          },
          inUse("CPUs", "cpus"),
          inUse("GPUs", "gpus"),
        ],
      }),
    ),
    notes(answer),
  ];
}
