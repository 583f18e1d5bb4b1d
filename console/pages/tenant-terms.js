// What a tenant is given: its place, its projects with their budgets, its guarantee and its prices.

import { editGuarantee, editProject, editTenant, makeProject, retire } from "../forms/account.js";
import { editTenantPrices, inheritedPrices } from "../forms/prices.js";
import { resourceName, unitName } from "../lib/format.js";
import { divides, seesTenant } from "../lib/rights.js";
import { readTenantSettings } from "../lib/routes.js";
import { flagAt, keysOf, laidOver, mapAt, textAt } from "../lib/values.js";
import {
  badge,
  button,
  card,
  chips,
  columns,
  empty,
  facts,
  link,
  twoLines,
} from "../parts/layout.js";
import { priceTable } from "../parts/prices.js";
import { table } from "../parts/table.js";
import { settingsHeading } from "../parts/tenant.js";

/** @import { Entries, Page, TenantSettings, View } from "../types.js" */

/** @param {Entries} project */
function budget(project) {
  const key = keysOf(project).find((it) => /^(su|gpu_hours)/.test(it));
  if (!key) return textAt(project, "allocation") || "Not metered";
  const amount = `${textAt(project, key)} ${unitName(key.replace("_per_quarter", ""))}`;
  const shares = Object.entries(mapAt(project, "per_member")).map(
    ([unit, it]) => `${textAt(it)} ${unitName(unit)} for each member`,
  );
  return twoLines(
    key.endsWith("quarter") ? `${amount} a quarter` : amount,
    [textAt(project, "allocation"), project.lasts && `lasts ${textAt(project, "lasts")}`, ...shares]
      .filter(Boolean)
      .join(", "),
  );
}

/** @param {View} view @param {TenantSettings} settings @param {boolean} mayEdit */
function projects(view, settings, mayEdit) {
  const all = mapAt(settings.values, "projects");
  return table({
    name: "Projects",
    rows: keysOf(all).map((name) => ({ name, retired: flagAt(all, name, "retired") })),
    none: "It has no project, so its jobs run unmetered in its own account.",
    columns: [
      {
        title: "Project",
        cell: ({ name, retired }) =>
          twoLines(
            [
              name,
              " ",
              retired ? badge("retired") : flagAt(all, name, "default") && badge("default", "info"),
            ],
            textAt(all, name, "title"),
          ),
      },
      { title: "Budget", kind: "text", cell: (it) => budget(mapAt(all, it.name)) },
      mayEdit && {
        title: "Actions",
        kind: "actions",
        cell: ({ name, retired }) => [
          !retired &&
            button("Edit", () => editProject(view, settings, name), {
              kind: "quiet",
              about: `project ${name}`,
            }),
          button(retired ? "Restore" : "Retire", () => retire(view, settings, !retired, name), {
            kind: "quiet",
            about: `project ${name}`,
          }),
        ],
      },
    ],
  });
}

/** @type {Page} */
export default async function termsPage(view) {
  const { caller, name } = view;
  const settings = await readTenantSettings(name);
  const { values } = settings;
  const retired = flagAt(values, "retired");
  const mayEdit = divides(caller, name) && !retired;
  const department = textAt(settings.departments[0], "name");
  const guarantee = Object.entries(mapAt(values, "guarantee")).map(
    ([key, it]) => `${resourceName(key)}: ${textAt(it)}`,
  );
  const own = mapAt(values, "prices");
  const edit = (/** @type {string} */ about, /** @type {typeof editTenant} */ open) =>
    mayEdit && button("Edit", () => open(view, settings), { about });

  return [
    settingsHeading(view, settings),
    card(
      "The tenant",
      facts([
        ["Name", name],
        ["Title", textAt(values, "title")],
        [
          "Department",
          department && seesTenant(caller, department)
            ? link(department, ["tenants", department])
            : department || "None",
        ],
      ]),
      {
        actions: [
          edit("the tenant", editTenant),
          divides(caller, name) &&
            button(retired ? "Restore" : "Retire", () => retire(view, settings, !retired), {
              kind: retired ? "primary" : "danger",
              about: "the tenant",
            }),
        ],
      },
    ),
    card("Projects and budgets", projects(view, settings, mayEdit), {
      actions: mayEdit && button("Add a project", () => makeProject(view), { kind: "primary" }),
    }),
    columns(
      "even",
      card(
        "Guarantee",
        guarantee.length ? chips(guarantee) : empty("It has no guarantee of its own."),
        {
          hint: "Always to be had, and lent while idle",
          actions: edit("the guarantee", editGuarantee),
        },
      ),
      card("Prices", priceTable(laidOver(inheritedPrices(settings), own), own), {
        actions: Boolean(settings.prices.currency) && edit("the prices", editTenantPrices),
      }),
    ),
  ];
}
