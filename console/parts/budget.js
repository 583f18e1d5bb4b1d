// A project's balance, and its members' shares.

import { budgetAmount, number } from "../lib/format.js";
import { card } from "./layout.js";
import { meter } from "./meter.js";
import { table } from "./table.js";

/** @import { Balance, Project } from "../types.js" */

/** @param {Balance} balance */
export function balanceMeter({ granted, carried, used, reserved, left, unit, ...outlook }) {
  return meter({
    words: `${number(left)} of ${budgetAmount(granted, unit)} left`,
    taken: granted - left,
    total: granted,
    limit: true,
    detail: [
      `${number(used)} used, ${number(reserved)} reserved`,
      carried > 0 && `, ${number(carried)} carried over`,
      outlook.runs_out && `; runs out on ${outlook.runs_out}`,
      outlook.borrowing && "; its jobs borrow",
    ],
  });
}

/** @param {Project} project */
export function memberShares({ name, balance }) {
  const rows = balance?.members ?? [];
  return (
    rows.length > 0 &&
    card(
      `Shares of ${name}`,
      table({
        name: `Shares of ${name}`,
        pageRows: 10,
        rows,
        columns: [
          { title: "Member", sort: (it) => it.user, cell: (it) => it.user },
          { title: "Balance", kind: "bar", sort: (it) => it.left, cell: balanceMeter },
        ],
      }),
    )
  );
}
