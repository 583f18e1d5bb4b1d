import { at, mapAt } from "../lib/values.js";
import { named, record, showField, titled } from "../parts/field-groups.js";
import { flag, select, text, words } from "../parts/fields.js";
import { editEntry, removeEntry } from "./site.js";

/** @import { Entries, Settings, Value } from "../types.js" */

const TEMPLATE = { section: "volume_templates", noun: "template" };
const TYPES = ["scratch", "bind", "tmpfs", "projection", "nfs"];

/** The keys that only some types take. */
const TYPES_OF = /** @type {const} */ ([
  ["source", ["scratch", "bind", "nfs"]],
  ["sources", ["projection"]],
  ["size", ["tmpfs", "projection"]],
  ["create", ["bind"]],
]);

/** @param {Value | undefined} value */
function variableField(value) {
  const variable = mapAt(value);
  return record({
    title: text("Title", variable.title),
    set_by: select("Set by", variable.set_by === "user" ? "" : variable.set_by, [
      ["", "Each user"],
      ["tenant", "The tenant"],
    ]),
    description: text("Description", variable.description, { wide: true }),
    default: text("Default", variable.default),
    max: text("Largest size", variable.max),
    choices: words("Choices", variable.choices),
    under: words("Paths below", variable.under),
    required: flag("Required", variable.required),
  });
}

/** @param {Entries} template @param {string[]} roots */
function templateField(template, roots) {
  const hint = roots.length > 0 && `Below ${roots.join(", ")}`;
  const fields = {
    description: text("Description", template.description, { wide: true }),
    title: text("Title", template.title),
    type: select("Type", template.type, TYPES),
    source: text("Source", template.source, { hint, required: true }),
    sources: words("Sources", template.sources, { hint, required: true }),
    size: text("Size", template.size),
    target: text("Target", template.target, { hint: "Where the job sees it", required: true }),
    options: words("Mount options", template.options),
    metered_as: text("Metered as", template.metered_as, {
      hint: "The kind of storage, for its price",
    }),
    tenants: words("Tenants", template.tenants, { hint: "Who may use it; empty for all" }),
    read_only: flag("Read-only", template.read_only),
    create: titled(
      "Make a missing source, with",
      record({
        owner: text("Owner", at(template, "create", "owner")),
        group: text("Group", at(template, "create", "group")),
        mode: text("Mode", at(template, "create", "mode")),
      }),
    ),
    variables: titled(
      "Variables, used as ${NAME}",
      named("Variable", template.variables, variableField, { blank: {} }),
    ),
    env: titled(
      "The job's environment",
      named("Setting", template.env, (it) => text("Value", it), { blank: "" }),
    ),
  };
  const adapt = () => {
    for (const [key, types] of TYPES_OF)
      showField(
        fields[key],
        types.some((it) => it === fields.type.read()),
      );
  };
  fields.type.node.addEventListener("change", adapt);
  adapt();
  return record(fields);
}

/** @param {Settings} settings @param {string} name @param {Entries} [example] makes it a new one */
export function editTemplate(settings, name, example) {
  const field = templateField(
    example ?? mapAt(settings.values, TEMPLATE.section, name),
    settings.volume_roots,
  );
  editEntry(settings, example ? { ...TEMPLATE, suggestion: name } : { ...TEMPLATE, name }, field);
}

/** @param {Settings} settings @param {string} name */
export function removeTemplate(settings, name) {
  removeEntry(settings, { ...TEMPLATE, name });
}
