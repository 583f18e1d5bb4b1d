// Every change of the policy: the form, its check, the plan, a reason, and the change itself.

import { h, newId } from "../lib/dom.js";
import { sentence } from "../lib/format.js";
import { reload } from "../lib/place.js";
import { changePolicy } from "../lib/routes.js";
import { hasStatus } from "../lib/service.js";
import { at, differences, merged, textAt } from "../lib/values.js";
import { openDialog, reasonField } from "../parts/dialog.js";
import { text } from "../parts/fields.js";
import { badge, notes, notice } from "../parts/layout.js";
import { toast } from "../parts/toast.js";

/** @import { Change, Plan, Settings, Value } from "../types.js" */
/** @import { Child } from "../lib/dom.js" */
/** @import { Field } from "../parts/fields.js" */

const MOST_LINES = 100;

/** @param {Child[]} items */
function listOf(items) {
  const more = items.length - MOST_LINES;
  return [
    items.slice(0, MOST_LINES).map((it) => h("li", {}, it)),
    more > 0 && h("li", {}, `and ${more} more`),
  ];
}

/** @param {Plan} plan */
function describePlan(plan) {
  const id = newId();
  const lines = plan.changes.map(({ summary, status }) => [
    summary,
    " ",
    !["due", "done"].includes(status) && badge(status, "warn"),
  ]);
  return [
    h("h3", { id }, "The plan"),
    h(
      "ul",
      { class: "plan", "aria-labelledby": id, tabindex: 0 },
      listOf(lines.length ? lines : ["Nothing would change."]),
    ),
    notes(plan),
    plan.trouble && notice("warn", sentence(plan.trouble)),
  ];
}

/** @param {Settings} before @param {Settings} now */
function describeConflict(before, now) {
  const theirs = differences(before.values, now.values).map(
    ({ path, from, to }) =>
      `${path.join(" › ")}: ${textAt(from) || "not set"} → ${textAt(to) || "not set"}`,
  );
  return h(
    "div",
    { class: "notice warn", role: "alert" },
    h(
      "p",
      {},
      h("strong", {}, "Someone else has changed these settings meanwhile."),
      " Your change is not made, and what you typed is kept. Check it again if it is still right.",
    ),
    h("ul", {}, listOf(theirs)),
  );
}

/**
 * @template {Settings} Read
 * @param {object} change
 * @param {string} change.title
 * @param {Read} change.settings as the page has them
 * @param {() => Promise<Read>} change.reread
 * @param {Child} [change.form] without one, the dialog begins with the plan
 * @param {(settings: Read) => Change[]} change.changes may throw what is wrong with the form
 */
export function changeDialog({ title, settings, reread, form, changes }) {
  const dialog = openDialog(title);
  const reason = reasonField();

  function ask() {
    dialog.show({ body: form, verb: "Check", submit: () => mindingConflicts(check) });
  }

  async function check() {
    const request = { changes: changes(settings), digest: settings.digest };
    if (!request.changes.length) throw new Error("nothing is changed");
    const plan = await changePolicy({ ...request, dry_run: true });
    dialog.show({
      body: [describePlan(plan), reason.node],
      verb: "Confirm",
      danger: !form,
      back: form ? ask : undefined,
      submit: () =>
        mindingConflicts(async () =>
          finish(await changePolicy({ ...request, reason: reason.read() })),
        ),
    });
  }

  /** @param {Plan} outcome */
  function finish(outcome) {
    const end = async () => dialog.close();
    if (outcome.trouble || outcome.changes.some(({ status }) => status !== "done")) {
      dialog.show({
        body: [
          notice("warn", "The policy is changed, but not all of the plan is done."),
          describePlan(outcome),
        ],
        verb: "Close",
        submit: end,
      });
    } else {
      end();
      toast("The change is made.");
    }
    reload();
  }

  /** @param {() => Promise<void>} work */
  async function mindingConflicts(work) {
    try {
      await work();
    } catch (error) {
      const before = settings;
      if (hasStatus(error, 409)) settings = await reread();
      if (settings.digest === before.digest) throw error;
      ask();
      dialog.say(describeConflict(before, settings));
    }
  }

  ask();
  if (!form) dialog.attempt(() => mindingConflicts(check));
}

/** The name of something new. @param {string} [suggestion] */
export function nameField(suggestion) {
  return text("Name", suggestion, { required: true, hint: "Letters, digits, . _ and -" });
}

/**
 * For a form that sets one named entry as a whole, such as a spec.
 * @param {string[]} above the path to where `values` begins
 * @param {string} section its key in `values`
 * @param {string | Field<string>} name an entry's, or the field for a new one's
 * @param {Field} field
 * @returns {(settings: Settings) => Change[]}
 */
export function entryChanges(above, section, name, field) {
  const shown = field.read();
  return ({ values }) => {
    const key = typeof name === "string" ? name : (name.read() ?? "");
    const current = at(values, section, key);
    const typed = field.read();
    if (key !== name && current !== undefined)
      throw new Error(`there is already one called ${key}`);
    if (current !== undefined && !differences(shown, typed).length) return [];
    const value = current === undefined ? typed : merged(current, shown, typed);
    return [{ action: "set", path: [...above, section, key], value: value ?? {} }];
  };
}

/**
 * For a form in which each field is a change of its own, such as a quota.
 * @param {string[]} above @param {Field} field @param {"remove" | "drop"} clear for a field that is emptied
 * @returns {() => Change[]}
 */
export function keyChanges(above, field, clear) {
  /** @type {Value | undefined} */
  const shown = field.read();
  return () =>
    differences(shown, field.read(), above).map(({ path, to }) =>
      to === undefined ? { action: clear, path } : { action: "set", path, value: to },
    );
}
