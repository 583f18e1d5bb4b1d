// The navigation: a column on a desktop, and a bar with a menu on a phone.

import { byId, fill, h, keepingFocus } from "../lib/dom.js";
import { here, href, reload } from "../lib/place.js";
import { administers } from "../lib/rights.js";
import { logOut } from "../lib/service.js";
import { icon } from "./icons.js";
import { button } from "./layout.js";
import { toast } from "./toast.js";

/** @import { Caller } from "../types.js" */
/** @import { IconName } from "./icons.js" */

export function brand() {
  return h("span", { class: "brand" }, "slurm-tenancy");
}

/** @param {IconName} page @param {string} text */
function item(page, text) {
  const current = (here().steps[0] ?? "overview") === page;
  return h(
    "li",
    {},
    h("a", { href: href([page]), "aria-current": current && "page" }, icon(page), text),
  );
}

/** @param {string} title @param {(HTMLElement | false)[]} items */
function section(title, ...items) {
  return [h("p", { "aria-hidden": "true" }, title), h("ul", { "aria-label": title }, items)];
}

/** @param {Caller} caller */
function level(caller) {
  if (caller.platform_admin) return "Platform administrator";
  if (caller.below.length) return "Department administrator";
  return administers(caller) ? "Tenant administrator" : "User";
}

async function leave() {
  await logOut().catch(() =>
    toast("This browser has forgotten the login, but the service could not be told."),
  );
  reload();
}

/** @param {Caller | undefined} caller nobody gets no navigation */
export function showSide(caller) {
  const side = byId("side");
  side.hidden = !caller;
  if (!caller) return fill(side);

  const toggle = h(
    "button",
    {
      type: "button",
      class: "menu",
      "data-key": "menu",
      "aria-expanded": "false",
      "aria-controls": "navigation",
      onclick: () => (toggle.ariaExpanded = String(toggle.ariaExpanded !== "true")),
    },
    "Menu",
  );
  const close = (/** @type {Event} */ event) => {
    if (event.target instanceof Element && event.target.closest("a")) toggle.ariaExpanded = "false";
  };
  keepingFocus(side, () =>
    fill(
      side,
      h(
        "button",
        { type: "button", class: "skip", onclick: () => document.querySelector("h1")?.focus() },
        "Skip to the page",
      ),
      brand(),
      toggle,
      h(
        "nav",
        { id: "navigation", "aria-label": "Pages", onclick: close },
        section(
          "Platform",
          item("overview", "Overview"),
          item("tenants", "Tenants"),
          item("lending", "Lending"),
          item("budgets", "Budgets"),
          item("usage", "Usage"),
          item("waste", "Waste"),
          item("clusters", "Clusters"),
          item("nodes", "Nodes"),
        ),
        section(
          "Work",
          item("jobs", "Jobs"),
          item("submit", "Plan a job"),
          item("specs", "Specs"),
          item("me", "My limits"),
          item("requests", "Requests"),
          item("endings", "What ends"),
        ),
        administers(caller) &&
          section(
            "Administration",
            caller.platform_admin && item("templates", "Volume templates"),
            caller.platform_admin && item("prices", "Prices"),
            item("invoices", "Invoices"),
            item("changes", "Changes"),
            item("audit", "Audit trail"),
          ),
        h(
          "div",
          { class: "who" },
          h("div", {}, h("strong", {}, caller.user), h("div", {}, level(caller))),
          button("Log out", leave),
        ),
      ),
    ),
  );
}
