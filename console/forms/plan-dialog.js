// The way of every change: its form, what it would do, a reason, and whether it is then in force.

import { sentence } from "../lib/format.js";
import { reload } from "../lib/place.js";
import { openDialog, reasonField } from "../parts/dialog.js";
import { notice } from "../parts/layout.js";
import { describePlan, describePreview, isDone } from "../parts/plan.js";

/** @import { Consent, Plan } from "../types.js" */
/** @import { Child } from "../lib/dom.js" */

/**
 * @param {object} change
 * @param {string} change.title
 * @param {Child} [change.form] without one, the dialog begins with the plan
 * @param {Child} [change.lead] stands above the plan
 * @param {string} [change.usualReason] with one, the form is filled in already, and is left to Back
 * @param {() => (consent: Consent) => Promise<Plan>} change.prepare reads the form, and may throw what is wrong with it
 * @param {(error: unknown) => Promise<Child>} [change.recover] throws it again, or says why the form is back
 */
export function planDialog({ title, form, lead, usualReason, prepare, recover }) {
  const dialog = openDialog(title);
  const reason = reasonField(usualReason);

  function ask() {
    dialog.show({ body: form, verb: "Check", submit: () => recovering(check) });
  }

  async function check() {
    const send = prepare();
    const plan = await send({ dry_run: true });
    dialog.show({
      body: [lead, describePreview(plan), describePlan(plan), reason.node],
      verb: "Confirm",
      danger: !form,
      back: form ? ask : undefined,
      submit: () => recovering(async () => finish(await send({ reason: reason.read() }))),
    });
  }

  /** @param {Plan} outcome */
  function finish(outcome) {
    if (isDone(outcome)) return dialog.finish("The change is in force.");
    dialog.show({
      body: [
        notice(
          "warn",
          `The change is made, and is waiting. ${sentence(outcome.waiting ?? "not all of the plan is done yet")}`,
        ),
        describePlan(outcome),
      ],
      verb: "Close",
      last: true,
      submit: async () => dialog.close(),
    });
    reload();
  }

  /** @param {() => Promise<void>} work */
  async function recovering(work) {
    try {
      await work();
    } catch (error) {
      if (!recover) throw error;
      const why = await recover(error);
      ask();
      dialog.say(why);
    }
  }

  ask();
  if (!form || usualReason) dialog.attempt(() => recovering(check));
}
