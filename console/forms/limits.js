import { h } from "../lib/dom.js";
import { textAt } from "../lib/values.js";
import { amounts, JOB_COUNTS, record, RESOURCES, titled } from "../parts/field-groups.js";
import { KINDS, select, several, text, words } from "../parts/fields.js";
import { keyChanges } from "./change.js";
import { changeTenant, clearing, ownLimits } from "./tenant.js";

/** @import { LimitKey, TenantSettings, Value, View } from "../types.js" */

/** What holds at a scope where the caller sets nothing. @param {View} view @param {TenantSettings} settings @param {string[]} scope */
function otherwiseAt({ caller }, { resolved, values }, [section, name = ""]) {
  const blocks = section === "members" ? resolved.members : resolved.roles;
  // The answer leaves out members who have no limits of their own: there may be thousands.
  if (section === "members" && !Object.hasOwn(blocks, name))
    return resolved.roles[textAt(values, section, name, "role")]?.in_force;
  const block = section === "limits" ? resolved.tenant : blocks[name];
  return caller.platform_admin ? block?.inherited : block?.platform;
}

/** @param {LimitKey} key @param {Value | undefined} own @param {Value | undefined} otherwise */
function limitField({ form, title, description: hint }, own, otherwise) {
  const placeholder = textAt(otherwise);
  switch (form) {
    case "job_amounts":
      return titled(title, amounts(RESOURCES, own, otherwise));
    case "user_amounts":
      return titled(title, amounts([...RESOURCES, ...JOB_COUNTS], own, otherwise));
    case "choice":
    case "switch":
      return select(
        title,
        own,
        [
          ["", "Not set here"],
          ["true", "Yes"],
          ["false", "No"],
        ],
        { hint },
      );
    case "kinds":
      return several(title, own, KINDS, `With none ticked: ${placeholder || "both"}`);
    case "qos":
    case "specs":
      return words(title, own, { placeholder, hint: `${hint} Separated by commas.` });
    case "minutes":
    case "seconds": {
      const example = form === "minutes" ? "12h" : "10m";
      return text(title, own, { placeholder, example, hint: `${hint} Such as ${example}.` });
    }
    case "recycling": // recycling.js edits it, a rule at a time
      return false;
    default:
      return text(title, own, { placeholder, hint });
  }
}

/** @param {View} view @param {TenantSettings} settings @param {string[]} scope the keys from the tenant down to its, a role's or a member's limits
 * @param {string} [entry] the group's, for someone who is a member by that */
export function editLimits(view, settings, scope, entry) {
  const own = ownLimits(view, settings, scope);
  const otherwise = otherwiseAt(view, settings, entry ? ["members", entry] : scope);
  const field = record(
    Object.fromEntries(
      settings.limit_keys.map((it) => [
        it.name,
        limitField(it, own[it.name], otherwise?.[it.name]),
      ]),
    ),
  );
  changeTenant(view, settings, {
    title: `Limits of ${scope[0] === "roles" ? "role " : ""}${scope[1] ?? view.name}`,
    form: [
      h(
        "p",
        { class: "muted" },
        "An empty field keeps the value in grey.",
        scope[0] !== "members" &&
          ` A ${scope[0] === "roles" ? "" : "role or "}member with a value of its own keeps that.`,
        !view.caller.platform_admin && " You can only make a limit tighter than that.",
      ),
      field.node,
    ],
    changes: keyChanges(["tenants", view.name, ...scope], field, clearing(view)),
  });
}
