// A modal dialog with a form.

import { fill, h, newId } from "../lib/dom.js";
import { reload } from "../lib/place.js";
import { hasStatus } from "../lib/service.js";
import { text } from "./fields.js";
import { button, notice, problem } from "./layout.js";
import { toast } from "./toast.js";

/** @import { Child } from "../lib/dom.js" */

/**
 * @typedef {object} Step
 * @property {Child} body
 * @property {string} verb on the button that submits
 * @property {() => Promise<void>} submit what it throws is shown, and the step stays
 * @property {() => void} [back]
 * @property {boolean} [danger]
 * @property {boolean} [last] there is nothing left to cancel
 */

/** @param {string} [usual] @param {string} [hint] */
export function reasonField(usual, hint = "For the audit trail") {
  return text("Reason", usual, { required: true, wide: true, hint });
}

/** @param {string} title */
export function openDialog(title) {
  const id = newId();
  const message = h("div", { class: "message", tabindex: -1 });
  const body = h("div", { class: "body stack" });
  const footer = h("footer", { class: "row" });
  const form = h("form", {}, h("h2", { id }, title), body, message, footer);
  const dialog = h("dialog", { "aria-labelledby": id, onclose: () => dialog.remove() }, form);
  const close = () => dialog.close();

  /** @param {Child} content */
  function say(content) {
    fill(message, content);
    message.focus();
  }

  /** @param {string} outcome */
  function finish(outcome) {
    close();
    toast(outcome);
    reload();
  }

  /** Runs one piece of work at a time, and shows its failure. @param {() => Promise<void>} work */
  async function attempt(work) {
    if (form.ariaBusy === "true") return;
    form.ariaBusy = "true";
    try {
      await work();
    } catch (error) {
      if (hasStatus(error, 412)) return finish("That was done already; only the answer was lost.");
      say(
        hasStatus(error, 401)
          ? notice(
              "bad",
              "Your login has ended. Open a new link from 'stenant login' in another tab, then go on here.",
            )
          : problem(error),
      );
    }
    form.ariaBusy = "false";
  }

  /** @param {Step} step */
  function show(step) {
    fill(message);
    fill(body, step.body);
    fill(
      footer,
      step.back && button("Back", step.back),
      !step.last && button("Cancel", close),
      h("button", { class: step.danger ? "danger" : "primary" }, step.verb),
    );
    form.onsubmit = (event) => {
      event.preventDefault();
      attempt(step.submit);
    };
    /** @type {HTMLElement} */ (body.querySelector("input, select") ?? footer.lastChild).focus();
  }

  document.body.append(dialog);
  dialog.showModal();
  return { show, say, attempt, close, finish };
}
