// What pages say of a node.

import { seesTenant } from "../lib/rights.js";
import { badge, link } from "./layout.js";

/** @import { Caller, Node } from "../types.js" */

/** @param {Node} node */
export function nodeState({ state, up }) {
  return badge(state.toLowerCase(), !up ? "bad" : state.startsWith("IDLE") ? "good" : "info");
}

/** @param {Node} node @param {Caller} caller */
export function nodeOwner({ owner, owner_user: user }, caller) {
  if (owner) return seesTenant(caller, owner) ? link(owner, ["tenants", owner]) : owner;
  return user ? `user ${user}` : "Shared";
}
