import { h } from "../lib/dom.js";
import { heading, notice } from "../parts/layout.js";
import { brand } from "../parts/side.js";

/** @param {string | false} why */
export function loggedOut(why) {
  return h(
    "div",
    { class: "card welcome" },
    brand(),
    heading("Log in"),
    why && notice("warn", why),
    h("p", {}, "There is no password. On a login node of the cluster, run"),
    h("pre", { class: "terminal command" }, "stenant login"),
    h(
      "p",
      { class: "muted" },
      "and open the link that it prints. A link works once, for a few minutes.",
    ),
  );
}
