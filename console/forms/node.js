import { readSiteSettings } from "../lib/routes.js";
import { keysOf, mapAt } from "../lib/values.js";
import { named, record, titled } from "../parts/field-groups.js";
import { flag, text } from "../parts/fields.js";
import { changeDialog, entryChanges } from "./change.js";

/** @import { Node } from "../types.js" */

/**
 * A change replaces all that is said of a node, which may stand in several host lists. So the form
 * starts from what is in force for it.
 * @param {Node} node
 */
export async function readNodeSettings({ name, cluster }) {
  const settings = await readSiteSettings({ node: name });
  // Once there is a second cluster, every entry must name its own.
  const isListed = keysOf(settings.values.clusters).includes(cluster);
  const entry = { ...settings.node, ...(isListed && { cluster }) };
  return { ...settings, values: { ...settings.values, nodes: { [name]: entry } } };
}

/** @param {Node} node @param {Awaited<ReturnType<typeof readNodeSettings>>} settings */
export function editNode(node, settings) {
  const entry = mapAt(settings.values, "nodes", node.name);
  const field = record({
    owner: text("Owning tenant", entry.owner, { hint: "Only its jobs run here" }),
    owner_user: text("Owning user", entry.owner_user, { hint: "With neither, the node is shared" }),
    tags: titled(
      "Tags, for sbatch --constraint",
      named("Tag", entry.tags, (it) => text("Value", it, { placeholder: "none, as for ssd" }), {
        placeholder: "rack",
        blank: null,
      }),
    ),
    gpu_sharing: flag("Jobs may share a GPU", entry.gpu_sharing),
  });
  changeDialog({
    title: `Edit node ${node.name}`,
    settings,
    reread: () => readNodeSettings(node),
    form: field.node,
    changes: entryChanges([], "nodes", node.name, field),
  });
}
