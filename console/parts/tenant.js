// The top of each of a tenant's pages.

import { h } from "../lib/dom.js";
import { here, href } from "../lib/place.js";
import { administers } from "../lib/rights.js";
import { flagAt, keysOf, textAt } from "../lib/values.js";
import { badge, heading, link } from "./layout.js";

/** @import { Editable, View } from "../types.js" */
/** @import { Child } from "../lib/dom.js" */

/** @param {View} view @param {{title: string | null, suspended: boolean, retired: boolean}} tenant @param {Child} [actions] */
export function tenantHeading({ caller, name }, { title, suspended, retired }, actions) {
  const tab = (/** @type {string} */ text, /** @type {string[]} */ ...steps) =>
    h(
      "a",
      {
        href: href(["tenants", name, ...steps]),
        "aria-current": here().steps[2] === steps[0] && "page",
      },
      text,
    );
  return [
    heading(title || name, {
      above: [link("Tenants", ["tenants"]), ` / ${name}`],
      beside: tenantState({ suspended, retired }),
      actions,
    }),
    administers(caller, name) &&
      h(
        "nav",
        { class: "tabs", "aria-label": "Tenant" },
        tab("Dashboard"),
        !retired && [tab("Members", "members"), tab("Limits", "limits"), tab("Volumes", "volumes")],
        tab("Terms", "terms"),
      ),
  ];
}

/** @param {View} view @param {Editable} settings */
export function settingsHeading(view, { values }) {
  return tenantHeading(view, {
    title: textAt(values, "title"),
    suspended: flagAt(values, "suspended"),
    retired: flagAt(values, "retired"),
  });
}

/** @param {{suspended: boolean, retired: boolean}} tenant */
export function tenantState({ suspended, retired }) {
  return retired ? badge("retired") : suspended && badge("suspended", "bad");
}

/** The names of those that are not retired. @param {Editable} settings */
export function liveProjects({ values }) {
  return keysOf(values.projects).filter((it) => !flagAt(values, "projects", it, "retired"));
}
