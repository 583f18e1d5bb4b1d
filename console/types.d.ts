// The console's own types. Those of the service's answers are in answers.d.ts, which tests/lint
// makes from the API's description.

import type { Caller, Settings, Value } from "./answers.js";

export type * from "./answers.js";

/** What a page is given. `name` is the step of its path that names a tenant, node or job. */
export interface View {
  caller: Caller;
  name: string;
  query: Record<string, string | undefined>;
}
export type Page = (view: View) => Promise<import("./lib/dom.js").Child>;

/** What any form that changes the policy starts from. */
export type Editable = Pick<Settings, "digest" | "values" | "changes">;

/** A change that a form asks for. */
export interface Edit {
  action: "set" | "remove" | "drop";
  path: string[];
  value?: Value;
  /** Of the one change that a drop takes back. */
  id?: string;
}

/** A change is first tried, and then made for a reason. */
export type Consent = { dry_run: true } | { reason?: string };
