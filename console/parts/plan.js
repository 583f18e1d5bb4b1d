// What a change would do, what it did, and what got in its way.

import { h, newId } from "../lib/dom.js";
import { count, moment, number, sentence } from "../lib/format.js";
import { differences, textAt } from "../lib/values.js";
import { badge, facts, notes, notice } from "./layout.js";

/** @import { Editable, Plan, Refusals, Value } from "../types.js" */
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

/** @param {Value | undefined} before @param {Value | undefined} after @param {string[]} [above] */
export function compared(before, after, above) {
  return differences(before ?? undefined, after ?? undefined, above).map(
    ({ path, from, to }) =>
      `${path.join(" › ")}${path.length ? ": " : ""}${textAt(from) || "not set"} → ${textAt(to) || "not set"}`,
  );
}

/** @param {number} all @param {string[]} names the first of them @param {string} noun */
function some(all, names, noun) {
  const more = all > names.length ? ` and ${number(all - names.length)} more` : "";
  return all ? `${count(all, noun)}: ${names.join(", ")}${more}` : "None";
}

/** @param {Refusals} refused */
function refusals({ count: refused, of, since, example }) {
  const jobs = `${count(of, "job")} since ${moment(since).slice(0, 10)}`;
  return of ? `${number(refused)} of ${jobs}${example ? `, such as job ${example}` : ""}` : "None";
}

/** @param {Plan} plan */
export function describePreview({ preview, waiting }) {
  if (!preview) return null;
  const { values, affected, users, stranded, refused } = preview;
  const lines = values.flatMap(({ path, before, after }) => compared(before, after, path));
  const flagged = (/** @type {string} */ text, /** @type {number} */ harm) =>
    harm ? h("strong", { class: "harm" }, text) : text;
  return [
    lines.length > 0 && section("Before and after", lines),
    facts([
      ["Who is affected", some(affected, users, "user")],
      [
        "Waiting jobs that it strands",
        stranded
          ? flagged(some(stranded.count, stranded.jobs, "job"), stranded.count)
          : "Not known",
      ],
      [
        "Past jobs that it would have refused",
        refused ? flagged(refusals(refused), refused.count) : "Not known",
      ],
    ]),
    waiting && notice("warn", `It will not be in force at once. ${sentence(waiting)}`),
  ];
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
export function isDone({ trouble, waiting, changes }) {
  return (
    !trouble && !waiting && changes.every(({ status }) => ["done", LEFT_TO_ROOT].includes(status))
  );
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
