// What a change would do, what it did, and what got in its way.

import { h, newId } from "../lib/dom.js";
import { sentence } from "../lib/format.js";
import { differences, textAt } from "../lib/values.js";
import { badge, notes, notice } from "./layout.js";

/** @import { Edit, Editable, Plan, Value } from "../types.js" */
/** @import { Child } from "../lib/dom.js" */

const MOST_LINES = 100;
/** The status of a removal from slurmdbd, which no change in the console makes. */
const LEFT_TO_ROOT = "needs --prune";

/** @param {Child[]} items */
function listOf(items) {
  const more = items.length - MOST_LINES;
  return [
    items.slice(0, MOST_LINES).map((it) => h("li", {}, it)),
    more > 0 && h("li", {}, `and ${more} more`),
  ];
}

/** @param {string} title @param {Child[]} lines */
function section(title, lines) {
  const id = newId();
  return [
    h("h3", { id }, title),
    h("ul", { class: "plan", "aria-labelledby": id, tabindex: 0 }, listOf(lines)),
  ];
}

/** @param {Value | undefined} before @param {Value | undefined} after */
function compared(before, after) {
  return differences(before, after).map(
    ({ path, from, to }) =>
      `${path.join(" › ")}: ${textAt(from) || "not set"} → ${textAt(to) || "not set"}`,
  );
}

/** The plan has only the start of a long entry, and not what in it is new. @param {Edit[]} changes */
export function describeEntries(changes) {
  const lines = changes.flatMap(({ was, value }) => (was ? compared(was, value) : []));
  return lines.length > 0 && section("What differs", lines);
}

/** @param {Plan} plan */
export function describePlan(plan) {
  const steps = plan.changes.filter(({ status }) => status !== LEFT_TO_ROOT);
  const lines = steps.map(({ summary, status }) => [
    summary,
    " ",
    !["due", "done"].includes(status) && badge(status, "warn"),
  ]);
  const kept =
    steps.length < plan.changes.length
      ? ["What is closed stays in Slurm's database until root runs 'stenant apply --prune'."]
      : [];
  return [
    section("The plan", lines.length ? lines : ["Nothing would change."]),
    notes(plan, { notes: kept }),
    plan.trouble && notice("warn", sentence(plan.trouble)),
  ];
}

/** @param {Plan} outcome */
export function isDone({ trouble, changes }) {
  return !trouble && changes.every(({ status }) => ["done", LEFT_TO_ROOT].includes(status));
}

/** @param {Editable} before @param {Editable} now */
export function describeConflict(before, now) {
  return h(
    "div",
    { class: "notice warn", role: "alert" },
    h(
      "p",
      {},
      h("strong", {}, "Someone else has changed these settings meanwhile."),
      " Your change is not made, and what you typed is kept. Check it again if it is still right.",
    ),
    h("ul", {}, listOf(compared(before.values, now.values))),
  );
}
