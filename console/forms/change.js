// Every change of the policy: the form, its check, the plan, a reason, and the change itself.

import { reload } from "../lib/place.js";
import { changePolicy } from "../lib/routes.js";
import { hasStatus } from "../lib/service.js";
import { at, differences, merged } from "../lib/values.js";
import { openDialog, reasonField } from "../parts/dialog.js";
import { text } from "../parts/fields.js";
import { notice } from "../parts/layout.js";
import { describeConflict, describeEntries, describePlan, isDone } from "../parts/plan.js";
import { toast } from "../parts/toast.js";

/** @import { Edit, Editable, Plan, Value } from "../types.js" */
/** @import { Child } from "../lib/dom.js" */
/** @import { Field } from "../parts/fields.js" */

/**
 * @template {Editable} Read
 * @param {object} change
 * @param {string} change.title
 * @param {Read} change.settings as the page has them
 * @param {() => Promise<Read>} change.reread
 * @param {Child} [change.form] without one, the dialog begins with the plan
 * @param {boolean} [change.hasOwnEnd] the form asks for that itself
 * @param {(settings: Read) => Edit[]} change.changes may throw what is wrong with the form
 */
export function changeDialog({ title, settings, reread, form, hasOwnEnd, changes }) {
  const dialog = openDialog(title);
  const reason = reasonField();
  const until = text("Until", "", {
    hint: "For an exception: its last day, as 2027-06-30, or 14d",
  });

  function ask() {
    dialog.show({
      body: [form, form && !hasOwnEnd && until.node],
      verb: "Check",
      submit: () => mindingConflicts(check),
    });
  }

  async function check() {
    const wanted = changes(settings);
    if (!wanted.length) throw new Error("nothing is changed");
    const request = {
      changes: wanted.map(({ action, path, value }) => ({ action, path, value })),
      digest: settings.digest,
      until: until.read(),
    };
    const plan = await changePolicy({ ...request, dry_run: true });
    dialog.show({
      body: [describeEntries(wanted), describePlan(plan), reason.node],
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
    if (!isDone(outcome)) {
      dialog.show({
        body: [
          notice("warn", "The policy is changed, but not all of the plan is done yet."),
          describePlan(outcome),
        ],
        verb: "Close",
        last: true,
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
 * @returns {(settings: Editable) => Edit[]}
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
    return [
      { action: "set", path: [...above, section, key], value: value ?? {}, was: current ?? {} },
    ];
  };
}

/**
 * For a form in which each field is a change of its own, such as a quota.
 * @param {string[]} above @param {Field} field @param {"remove" | "drop"} clear for a field that is emptied
 * @returns {() => Edit[]}
 */
export function keyChanges(above, field, clear) {
  /** @type {Value | undefined} */
  const shown = field.read();
  return () =>
    differences(shown, field.read(), above).map(({ path, to }) =>
      to === undefined ? { action: clear, path } : { action: "set", path, value: to },
    );
}
