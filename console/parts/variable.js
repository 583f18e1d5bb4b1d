import { select, text } from "./fields.js";

/** @import { Value, Variable } from "../types.js" */

/**
 * The field for a variable of a volume template.
 * @param {Variable} variable @param {Value | undefined} value @param {string | null | undefined} otherwise what holds if it is left empty
 */
export function variableField(
  { name, title, description, required, allowed, choices, under },
  value,
  otherwise,
) {
  const traits = { required: required && !otherwise, placeholder: otherwise ?? "" };
  if (choices.length && !under.length)
    return select(
      title ?? name,
      value,
      [["", otherwise ? `${otherwise} (default)` : "Choose"], ...choices],
      { ...traits, hint: description },
    );
  return text(title ?? name, value, {
    ...traits,
    hint: [description, allowed].filter(Boolean).join(": "),
    suggestions: choices,
  });
}
