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
  /** What a whole entry was, for the plan. It is not sent. */
  was?: Value;
}
