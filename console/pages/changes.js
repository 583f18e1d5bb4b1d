// The overlay: what the console and `stenant overlay` have laid over the written policy.

import { readChanges, takeBack } from "../forms/take-back.js";
import { h } from "../lib/dom.js";
import { saveFile } from "../lib/files.js";
import { moment } from "../lib/format.js";
import { readOverlay } from "../lib/routes.js";
import { textAt } from "../lib/values.js";
import { badge, button, heading, notice, sheet, twoLines } from "../parts/layout.js";
import { table } from "../parts/table.js";
import { toastFailure } from "../parts/toast.js";

/** @import { Change, Page } from "../types.js" */

/** @param {Change} change */
function state({ not_in_force: idle, hides, until, waiting }) {
  if (waiting) return twoLines(badge("waiting", "warn"), waiting);
  return idle
    ? twoLines(badge("not in force", "warn"), idle)
    : twoLines(
        badge(until ? `until ${until}` : "in force", until ? "info" : "good"),
        hides && `hides ${hides.replace(/.*\//, "")}`,
      );
}

/** A tenant or project is retired instead. @param {Change} change */
function makesAccount({ path }) {
  return path[0] === "tenants" && path.length === (path[2] === "projects" ? 4 : 2);
}

async function download() {
  const { yaml = "" } = await readOverlay({ yaml: true });
  saveFile("changes.yaml", yaml);
}

/** @type {Page} */
export default async function changesPage({ caller }) {
  const settings = await readChanges();

  return [
    heading("Changes", {
      below:
        "The policy's files are never rewritten. These changes lie over them until they end or are taken back.",
      actions:
        caller.platform_admin &&
        settings.changes.length > 0 &&
        button("Download as YAML", () => download().catch(toastFailure)),
    }),
    settings.waiting.map((it) => notice("warn", `Waiting to reach Slurm: ${it.summary}.`)),
    sheet(
      table({
        name: "Changes",
        rows: settings.changes.reverse(),
        none: "Nothing lies over the written policy.",
        search: (it) => [...it.path, textAt(it.value ?? ""), it.by],
        columns: [
          { title: "Setting", kind: "text", cell: (it) => it.path.join(" › ") },
          {
            title: "Value",
            kind: "text",
            cell: (it) => (it.remove ? badge("removed") : h("code", {}, textAt(it.value ?? ""))),
          },
          { title: "State", cell: state },
          {
            title: "Who",
            sort: (it) => it.by,
            cell: (it) => twoLines(it.by, `for the ${it.level}`),
          },
          {
            title: "When",
            kind: "time",
            sort: (it) => it.time,
            cell: (it) => moment(Date.parse(it.time ?? "") / 1000),
          },
          {
            title: "Actions",
            kind: "actions",
            cell: (it) =>
              !makesAccount(it) &&
              (caller.platform_admin ||
                it.level === "tenant" ||
                (it.level === "department" && caller.below.includes(it.path[1] ?? ""))) &&
              button("Take back", () => takeBack(settings, it), {
                kind: "quiet",
                about: it.path.join(" "),
              }),
          },
        ],
      }),
    ),
  ];
}
