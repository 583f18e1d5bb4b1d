import { count, number } from "../lib/format.js";
import { readTenants } from "../lib/routes.js";
import { share } from "../parts/capacity.js";
import { badge, heading, link, notes, sheet, twoLines } from "../parts/layout.js";
import { table } from "../parts/table.js";

/** @import { Page, Tenant } from "../types.js" */
/** @import { Column } from "../parts/table.js" */

/** @param {string} title @param {string} resource @returns {Column<Tenant>} */
function inUse(title, resource) {
  return {
    title,
    kind: "bar",
    sort: (it) => it.in_use[resource],
    cell: (it) => share(resource, it.in_use[resource], it.quota[resource], true),
  };
}

/** @type {Page} */
export default async function tenantsPage() {
  const answer = await readTenants();
  const administrators = (/** @type {Tenant} */ it) => it.administrators.map(({ user }) => user);

  return [
    heading("Tenants", {
      below: `${count(answer.tenants.length, "tenant")}, with what each has in use against its quota.`,
    }),
    sheet(
      table({
        name: "Tenants",
        rows: answer.tenants,
        none: "You are in no tenant. A tenant's administrator can add you.",
        search: (it) => [
          it.name,
          it.title,
          it.department,
          it.id,
          ...it.projects,
          ...administrators(it),
        ],
        columns: [
          {
            title: "Tenant",
            sort: (it) => it.name,
            cell: (it) =>
              twoLines(
                [
                  link(it.name, ["tenants", it.name]),
                  " ",
                  it.suspended && badge("suspended", "bad"),
                ],
                [it.title, it.department && `part of ${it.department}`].filter(Boolean).join(", "),
              ),
          },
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
