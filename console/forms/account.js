// Tenants and projects are made, changed and retired.

import { h } from "../lib/dom.js";
import { addProject, addTenant } from "../lib/routes.js";
import { at, mapAt, textAt } from "../lib/values.js";
import { amounts, record, RESOURCES, titled } from "../parts/field-groups.js";
import { flag, select, text, words } from "../parts/fields.js";
import { keyChanges, nameField } from "./change.js";
import { planDialog } from "./plan-dialog.js";
import { changeTenant, clearing } from "./tenant.js";

/** @import { Caller, Entries, TenantSettings, Value, View } from "../types.js" */
/** @import { Choice } from "../parts/filters.js" */

/** @type {Choice[]} */
const UNITS = [
  ["gpu_hours", "GPU hours"],
  ["su", "Service units"],
];
const IS_DEPARTMENT = "A department: its administrators may take on tenants below it";

/** @param {Caller} caller @param {string} [kind] @param {string} [unit] @param {Entries} [project] */
function budgetFields(caller, kind, unit = "gpu_hours", project = {}) {
  /** @type {Choice[]} */
  const kinds = [["grant", "A grant: one amount, which expires"]];
  if (caller.platform_admin) kinds.push(["coop", "A coop: an amount for each quarter"]);
  return {
    amount: text("Amount", project[kind === "coop" ? `${unit}_per_quarter` : unit], {
      hint: "Empty for no budget",
    }),
    unit: select("Counted in", unit, UNITS),
    kind: select("Kind", kind === "coop" ? kind : "grant", kinds),
    lasts: text("A grant lasts", project.lasts, {
      hint: "Such as 6 months; a year if the site says no other",
    }),
    per_member: text(
      "For each member",
      at(project, "per_member", "su") ?? at(project, "per_member", "gpu_hours"),
      { hint: "The most that one may spend" },
    ),
  };
}

/** As the routes take it. @param {Value | undefined} budget @returns {Entries} */
function budgetParameters(budget) {
  const { amount, unit, kind, ...rest } = mapAt(budget);
  if (!amount && Object.keys(rest).length)
    throw new Error("the budget has no amount; for none, empty its other fields too");
  return amount ? { allocation: kind ?? null, [textAt(unit)]: amount, ...rest } : {};
}

/** @param {Value | undefined} map */
function asWords(map) {
  return Object.entries(mapAt(map)).map(([key, value]) => `${key}=${textAt(value)}`);
}

/** @param {Caller} caller @param {string[]} departments those that the caller may choose @param {string} [usual] */
export function takeOnTenant(caller, departments, usual) {
  /** @type {Choice[]} */
  const none = caller.platform_admin ? [["", "None"]] : [];
  const about = record({
    name: nameField(),
    title: text("Title", "", { hint: "Its name for people" }),
    parent: select("Department", usual ?? (none.length ? "" : departments[0]), [
      ...none,
      ...departments,
    ]),
    admin: words("Administrator", "", { hint: "A login name" }),
    email: text("Their email", "", { type: "email" }),
    member: words("Other members", "", { hint: "Login names, separated by commas" }),
  });
  const isDepartment = flag(IS_DEPARTMENT, undefined);
  const quota = titled(
    "Quota: the most at one time",
    amounts([...RESOURCES, "members"], undefined),
  );
  const budget = titled("First budget", record(budgetFields(caller)));

  planDialog({
    title: "Take on a tenant",
    form: [about.node, isDepartment.node, quota.node, budget.node],
    prepare() {
      const body = {
        ...about.read(),
        department: Boolean(isDepartment.read()),
        quota: asWords(quota.read()),
        ...budgetParameters(budget.read()),
      };
      return (consent) => addTenant({ ...body, ...consent });
    },
  });
}

/** @param {View} view */
export function makeProject({ caller, name }) {
  const about = record({
    name: nameField(),
    title: text("Title", "", { hint: "Its name for people" }),
    member: words("Open to", "", {
      wide: true,
      hint: "Members, separated by commas; empty for all",
    }),
  });
  const isDefault = flag("It takes the jobs that name no project", undefined);
  const budget = titled("Budget", record(budgetFields(caller)));

  planDialog({
    title: "Add a project",
    form: [about.node, isDefault.node, budget.node],
    prepare() {
      const body = {
        ...about.read(),
        default: Boolean(isDefault.read()),
        ...budgetParameters(budget.read()),
      };
      return (consent) => addProject(name, { ...body, ...consent });
    },
  });
}

/** The keys of the policy that the fields of a budget stand for. @param {Value | undefined} fields @param {string} memberUnit */
function budgetKeys(fields, memberUnit) {
  const { allocation, su, gpu_hours: hours, per_member: share, ...rest } = budgetParameters(fields);
  const unit = su ? "su" : "gpu_hours";
  if (!allocation) return {};
  return {
    allocation,
    [allocation === "coop" ? `${unit}_per_quarter` : unit]: su ?? hours ?? null,
    ...(share && { per_member: { [memberUnit || unit]: share } }),
    ...rest,
  };
}

/** @param {View} view @param {TenantSettings} settings @param {string} name */
export function editProject(view, settings, name) {
  const project = mapAt(settings.values, "projects", name);
  const unit = (project.su ?? project.su_per_quarter) ? "su" : "gpu_hours";
  const memberUnit = Object.keys(mapAt(project, "per_member"))[0] ?? "";
  const about = record({
    title: text("Title", project.title, { wide: true }),
    default: flag("It takes the jobs that name no project", project.default),
  });
  const budget = titled(
    "Budget",
    record({
      ...budgetFields(view.caller, textAt(project, "allocation").toLowerCase(), unit, project),
      carry_over: text("A coop carries over", project.carry_over, { hint: "Such as 25%" }),
      warn_at: words("Warn at", project.warn_at, { placeholder: "75%, 90%" }),
      when_spent: select("Once it is spent", project.when_spent, [
        ["", "Jobs stop"],
        ["borrow", "Jobs go on as borrowers"],
      ]),
    }),
  );
  const read = () => ({ ...about.read(), ...budgetKeys(budget.read(), memberUnit) });

  changeTenant(view, settings, {
    title: `Edit project ${name}`,
    form: [about.node, budget.node],
    changes: keyChanges(["tenants", view.name, "projects", name], { read }, clearing(view)),
  });
}

/** @param {View} view @param {TenantSettings} settings */
export function editTenant(view, settings) {
  const { title, parent, department } = settings.values;
  const field = record({
    title: text("Title", title, { hint: "Its name for people" }),
    parent: view.caller.platform_admin && text("Department", parent, { hint: "A tenant's name" }),
    department: flag(IS_DEPARTMENT, department),
  });
  changeTenant(view, settings, {
    title: `Edit tenant ${view.name}`,
    form: field.node,
    hasOwnEnd: true,
    changes: keyChanges(["tenants", view.name], field, clearing(view)),
  });
}

/** @param {View} view @param {TenantSettings} settings */
export function editGuarantee(view, settings) {
  const field = amounts(["gpus", "cpus", "nodes"], settings.values.guarantee);
  changeTenant(view, settings, {
    title: `Guarantee of ${view.name}`,
    form: [
      h("p", { class: "muted" }, "It can always have this much, which is lent while idle."),
      field.node,
    ],
    changes: keyChanges(["tenants", view.name, "guarantee"], field, clearing(view)),
  });
}

/** @param {View} view @param {TenantSettings} settings @param {boolean} retired false brings it back @param {string} [project] */
export function retire(view, settings, retired, project) {
  const path = ["tenants", view.name, ...(project ? ["projects", project] : []), "retired"];
  changeTenant(view, settings, {
    title: `${retired ? "Retire" : "Restore"} ${project ? `project ${project}` : `tenant ${view.name}`}`,
    lead:
      retired &&
      h(
        "p",
        {},
        "It takes no new jobs, and those that wait are held. Running jobs go on. Its usage, invoices and audit trail stay, and it can be restored.",
      ),
    changes: () => [
      retired ? { action: "set", path, value: "true" } : { action: clearing(view), path },
    ],
  });
}
