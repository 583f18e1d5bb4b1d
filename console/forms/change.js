// A change of keys of the policy, which minds what others change meanwhile.

import { changePolicy } from "../lib/routes.js";
import { hasStatus } from "../lib/service.js";
import { at, differences, merged } from "../lib/values.js";
import { text } from "../parts/fields.js";
import { describeConflict } from "../parts/plan.js";
import { planDialog } from "./plan-dialog.js";

/** @import { Edit, Editable, Value } from "../types.js" */
/** @import { Child } from "../lib/dom.js" */
/** @import { Field } from "../parts/fields.js" */

/**
 * @template {Editable} Read
 * @param {object} change
 * @param {string} change.title
 * @param {Read} change.settings as the page has them
 * @param {() => Promise<Read>} change.reread
 * @param {Child} [change.form] without one, the dialog begins with the plan
 * @param {Child} [change.lead] stands above the plan
 * @param {boolean} [change.hasOwnEnd] the form asks for that itself
 * @param {(settings: Read) => Edit[]} change.changes may throw what is wrong with the form
 */
export function changeDialog({ title, settings, reread, form, lead, hasOwnEnd, changes }) {
  const until = text("Until", "", {
    hint: "For an exception: its last day, as 2027-06-30, or 14d",
  });

  planDialog({
    title,
    lead,
    form: form && [form, !hasOwnEnd && until.node],
    prepare() {
      const request = { changes: changes(settings), digest: settings.digest, until: until.read() };
      if (!request.changes.length) throw new Error("nothing is changed");
      return (consent) => changePolicy({ ...request, ...consent });
    },
    async recover(error) {
      const before = settings;
      if (hasStatus(error, 409)) settings = await reread();
      if (settings.digest === before.digest) throw error;
      return describeConflict(before, settings);
    },
  });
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
    return [{ action: "set", path: [...above, section, key], value: value ?? {} }];
  };
}

/**
 * For a form in which each field is a change of its own, such as a quota.
 * @param {string[]} above @param {Pick<Field, "read">} field @param {"remove" | "drop"} clear for a field that is emptied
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
