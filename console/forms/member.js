import { at, differences, keysOf } from "../lib/values.js";
import { record } from "../parts/field-groups.js";
import { select, text } from "../parts/fields.js";
import { changeTenant } from "./tenant.js";

/** @import { TenantSettings, View } from "../types.js" */

/** @param {View} view @param {TenantSettings} settings @param {{name: string, role: string}} [member] */
export function editMember(view, settings, member) {
  const user = text("User", "", {
    required: true,
    hint: view.caller.platform_admin ? "A login name, or @group" : "Their login name",
  });
  const email = at(settings.values, "members", member?.name ?? "", "email");
  const until = at(settings.values, "members", member?.name ?? "", "until");
  const field = record({
    role: select(
      "Role",
      member?.role ?? "member",
      keysOf(settings.values.roles).filter((it) => it !== "guest"),
      { hint: "An admin also manages the tenant" },
    ),
    email: text("Email", email, { type: "email", hint: "Where notices go" }),
    until: text("Until", until === "never" ? "" : until, {
      hint: "For a visitor: their last day, as 2027-06-30",
    }),
  });
  const shown = field.read();

  changeTenant(view, settings, {
    title: member ? `Edit member ${member.name}` : "Add a member",
    form: [!member && user.node, field.node],
    hasOwnEnd: true,
    changes({ values }) {
      const name = member?.name ?? user.read() ?? "";
      const listed = at(values, "members", name) !== undefined;
      if (listed && !member) throw new Error(`there is already a member called ${name}`);
      // The service keeps what a change of a member does not name.
      const changed = differences(listed ? shown : {}, field.read());
      if (!changed.length) return [];
      return [
        {
          action: "set",
          path: ["tenants", view.name, "members", name],
          value: Object.fromEntries(
            changed.map(({ path, to }) => [path[0], to ?? (path[0] === "until" ? "never" : null)]),
          ),
        },
      ];
    },
  });
}

/** @param {View} view @param {TenantSettings} settings @param {string} name */
export function removeMember(view, settings, name) {
  changeTenant(view, settings, {
    title: `Remove member ${name}`,
    changes: () => [{ action: "remove", path: ["tenants", view.name, "members", name] }],
  });
}
