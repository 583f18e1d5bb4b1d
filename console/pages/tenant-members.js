import { editLimits } from "../forms/limits.js";
import { editMember, removeMember } from "../forms/member.js";
import { editProjectMembers } from "../forms/project-members.js";
import { count, moment } from "../lib/format.js";
import { readTenant, readTenantSettings } from "../lib/routes.js";
import { at, flagAt, keysOf, mapAt, textAt } from "../lib/values.js";
import { badge, button, card, twoLines } from "../parts/layout.js";
import { limitChips } from "../parts/limits.js";
import { table } from "../parts/table.js";
import { liveProjects, settingsHeading } from "../parts/tenant.js";

/** @import { Page, TenantSettings, User, View } from "../types.js" */

/** @param {View} view @param {TenantSettings} settings @param {User[]} users */
function members(view, settings, users) {
  const written = mapAt(settings.values, "members");
  const byGroup = users.filter((it) => it.group && !at(written, it.user));
  const rows = [
    ...keysOf(written).map((name) => ({
      name,
      role: textAt(written, name, "role") || "member",
      group: "",
    })),
    ...byGroup.map(({ user, role, group }) => ({ name: user, role, group: group ?? "" })),
  ];
  const kind = (/** @type {string} */ name) =>
    name.startsWith("@")
      ? "a Unix group"
      : flagAt(written, name, "service_account") && "service account";

  return table({
    name: "Members",
    rows,
    none: "The tenant has no members.",
    search: (it) => [it.name, it.role, it.group, textAt(written, it.name, "email")],
    columns: [
      {
        title: "Member",
        sort: (it) => it.name,
        cell: (it) =>
          twoLines(it.name, it.group ? `by group ${it.group.replace(/^@/, "")}` : kind(it.name)),
      },
      {
        title: "Role",
        sort: (it) => it.role,
        cell: (it) => badge(it.role, it.role === "admin" ? "info" : "plain"),
      },
      { title: "Until", cell: (it) => untilText(textAt(written, it.name, "until")) },
      { title: "Email", cell: (it) => textAt(written, it.name, "email") || null },
      {
        title: "Own limits",
        cell: (it) => limitChips(settings.limit_keys, at(written, it.name, "limits")),
      },
      {
        title: "Actions",
        kind: "actions",
        cell: ({ name, role, group }) =>
          (view.caller.platform_admin || !name.startsWith("@")) && [
            button("Edit", () => editMember(view, settings, { name, role }), {
              kind: "quiet",
              about: name,
            }),
            button(
              "Limits",
              () =>
                editLimits(
                  view,
                  settings,
                  ["members", name, "limits"],
                  group && `@${group.replace(/^@/, "")}`,
                ),
              { kind: "quiet", about: `of ${name}` },
            ),
            !group &&
              button("Remove", () => removeMember(view, settings, name), {
                kind: "quiet",
                about: name,
              }),
          ],
      },
    ],
  });
}

/** @param {View} view @param {TenantSettings} settings */
function projects(view, settings) {
  const all = mapAt(settings.values, "projects");
  return (
    liveProjects(settings).length > 0 &&
    card(
      "Who may use each project",
      table({
        name: "Projects",
        rows: liveProjects(settings),
        columns: [
          { title: "Project", cell: (it) => twoLines(it, textAt(all, it, "title")) },
          {
            title: "Open to",
            cell: (it) =>
              at(all, it, "members") === undefined
                ? "All members"
                : textAt(all, it, "members") || "Nobody",
          },
          {
            title: "Actions",
            kind: "actions",
            cell: (it) =>
              button("Edit", () => editProjectMembers(view, settings, it), {
                kind: "quiet",
                about: `project ${it}`,
              }),
          },
        ],
      }),
    )
  );
}

/** A day stays as it is written, and a time in UTC becomes the reader's. @param {string} until */
function untilText(until) {
  if (until.endsWith("Z")) return moment(Date.parse(until) / 1000);
  return until.replace("never", "") || null;
}

/** @type {Page} */
export default async function membersPage(view) {
  const [settings, { users }] = await Promise.all([
    readTenantSettings(view.name),
    readTenant(view.name),
  ]);
  const quota = textAt(settings.values, "quota", "members");

  return [
    settingsHeading(view, settings),
    card("Members", members(view, settings, users), {
      hint: [count(users.length, "user"), quota && `, of a quota of ${quota}`],
      actions: button("Add a member", () => editMember(view, settings), { kind: "primary" }),
    }),
    projects(view, settings),
  ];
}
