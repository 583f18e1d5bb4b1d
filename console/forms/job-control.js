import { h } from "../lib/dom.js";
import { sentence } from "../lib/format.js";
import { controlJob } from "../lib/routes.js";
import { openDialog, reasonField } from "../parts/dialog.js";

/** @import { Job } from "../types.js" */

/** @param {Job} job @param {"stop" | "start" | "cancel"} verb @param {string} title @param {string} outcome */
function control(job, verb, title, outcome) {
  const dialog = openDialog(title);
  const reason = reasonField();
  dialog.show({
    body: [h("p", {}, outcome), reason.node],
    verb: "Confirm",
    danger: verb !== "start",
    async submit() {
      const { done, notes = [] } = await controlJob(job.label, verb, reason.read() ?? "");
      dialog.finish([`Job ${job.label} is ${done}.`, ...notes.map(sentence)].join(" "));
    },
  });
}

/** @param {Job} job */
export function stopJob(job) {
  control(
    job,
    "stop",
    `Stop job ${job.label}`,
    job.started
      ? "Its processes end, and it is held in the queue. Started again, it runs from its beginning. A job that Slurm cannot requeue, such as an interactive one, is cancelled."
      : "It is held in the queue until it is started again.",
  );
}

/** @param {Job} job */
export function startJob(job) {
  control(
    job,
    "start",
    `Start job ${job.label} again`,
    "It goes back into the queue, and runs from its beginning. Slurm waits two minutes after a run. What an earlier run wrote is kept, with a number after the file's name." +
      (job.ended
        ? " This works only until Slurm forgets the job, usually five minutes after its end."
        : ""),
  );
}

/** @param {Job} job */
export function cancelJob(job) {
  control(
    job,
    "cancel",
    `Cancel job ${job.label}`,
    job.started ? "Its processes end, and it leaves the queue." : "It leaves the queue.",
  );
}
