import { readOverlay } from "../lib/routes.js";
import { textAt } from "../lib/values.js";
import { changeDialog } from "./change.js";

/** @import { Change, Editable } from "../types.js" */

/** The overlay as settings, so that a conflict can be shown like any other. */
export async function readChanges() {
  const { digest, changes, waiting } = await readOverlay();
  const values = Object.fromEntries(
    changes.map((it) => [it.path.join(" › "), textAt(it.value ?? "removed")]),
  );
  return { digest, changes, values, waiting };
}

/** Drops one change, so that what lay beneath it holds again. @param {Editable} settings @param {Change} change */
export function takeBack(settings, { path, id }) {
  changeDialog({
    title: "Take back a change",
    settings,
    reread: readChanges,
    changes: () => [{ action: "drop", path, id }],
  });
}
