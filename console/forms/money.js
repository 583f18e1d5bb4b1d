// Credits to a budget, and corrections of an invoice.

import { h } from "../lib/dom.js";
import { sentence, unitName } from "../lib/format.js";
import { correctInvoice, creditProject } from "../lib/routes.js";
import { openDialog, reasonField } from "../parts/dialog.js";
import { select, text } from "../parts/fields.js";
import { isDone } from "../parts/plan.js";

/** @import { Balance } from "../types.js" */
/** @import { Child } from "../lib/dom.js" */

/**
 * @param {string} title @param {Child} more @param {string} hint for the amount
 * @param {(body: {amount?: string, reason?: string}) => Promise<string>} send gives what was done
 */
function askAmount(title, more, hint, send) {
  const dialog = openDialog(title);
  const amount = text("Amount", "", { required: true, hint });
  const reason = reasonField();
  dialog.show({
    body: [more, amount.node, reason.node],
    verb: "Confirm",
    async submit() {
      dialog.finish(sentence(await send({ amount: amount.read(), reason: reason.read() })));
    },
  });
}

/** @param {string} project @param {Balance} balance */
export function giveCredit(project, { unit, members }) {
  const whose = select("For", "", [["", "The project"], ...members.map((it) => it.user ?? "")]);
  const own =
    members[0] && members[0].unit !== unit && `, or ${unitName(members[0].unit)} for a member`;

  askAmount(
    `Credit ${project}`,
    members.length > 0 && whose.node,
    `In ${unitName(unit)}${own || ""}. A negative one takes away`,
    async (body) =>
      isDone(await creditProject(project, { ...body, user: whose.read() }))
        ? "the credit is given"
        : "the credit is recorded, and waits for the next tick",
  );
}

/** @param {string} tenant @param {string} currency */
export function addCorrection(tenant, currency) {
  askAmount(
    `Correct the invoice of ${tenant}`,
    h("p", {}, "It becomes a line of this month's invoice, with the reason as its text."),
    `In ${currency}. A refund is negative`,
    async (body) => {
      await correctInvoice(tenant, body);
      return "the correction is on this month's invoice";
    },
  );
}
