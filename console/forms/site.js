// What the forms for the platform's specs, templates and clusters share.

import { readSiteSettings } from "../lib/routes.js";
import { changeDialog, entryChanges, nameField } from "./change.js";

/** @import { Settings } from "../types.js" */
/** @import { Field } from "../parts/fields.js" */

/**
 * @param {Settings} settings
 * @param {{section: string, noun: string, name?: string, suggestion?: string}} entry without a name, it is a new one
 * @param {Field} field
 */
export function editEntry(settings, { section, noun, name, suggestion }, field) {
  const naming = name ?? nameField(suggestion);
  changeDialog({
    title: name ? `Edit ${noun} ${name}` : `Add a ${noun}`,
    settings,
    reread: readSiteSettings,
    form: [typeof naming !== "string" && naming.node, field.node],
    changes: entryChanges([], section, naming, field),
  });
}

/** @param {Settings} settings @param {{section: string, noun: string, name: string}} entry */
export function removeEntry(settings, { section, noun, name }) {
  changeDialog({
    title: `Remove ${noun} ${name}`,
    settings,
    reread: readSiteSettings,
    changes: () => [{ action: "remove", path: [section, name] }],
  });
}
