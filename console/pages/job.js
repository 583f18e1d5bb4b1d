import { cancelJob, startJob, stopJob } from "../forms/job-control.js";
import { h } from "../lib/dom.js";
import { saveFile } from "../lib/files.js";
import {
  amount,
  duration,
  moment,
  number,
  resourceName,
  resources,
  sentence,
  size,
} from "../lib/format.js";
import { seesTenant } from "../lib/rights.js";
import { readJob, readOutput, readOutputPart } from "../lib/routes.js";
import { optional } from "../lib/service.js";
import { choose } from "../parts/filters.js";
import { isHeld, jobState, runTime } from "../parts/jobs.js";
import { button, card, empty, facts, heading, link, notes, notice } from "../parts/layout.js";
import { table } from "../parts/table.js";
import { toast, toastFailure } from "../parts/toast.js";

/** @import { Caller, Job, Page } from "../types.js" */

const USUAL_LINES = "100";
/** A browser takes minutes to lay out a line of a megabyte, such as a binary file has. */
const LONGEST_LINE = 1000;

/** Without colour codes, and with only the last state of each progress bar. @param {string} text */
function readable(text) {
  return text
    .split("\n")
    .map((line) => line.split("\r").findLast(Boolean) ?? "")
    .map((line) => line.replace(/\p{Cc}\[[\d;]*[A-Za-z]/gu, ""))
    .map((line) => (line.length > LONGEST_LINE ? `${line.slice(0, LONGEST_LINE)}…` : line))
    .join("\n");
}

/**
 * At least what the file holds now: a running job may write for ever. A plain link would not carry the login.
 * @param {Job} job @param {boolean} errors
 */
async function download({ id }, errors) {
  toast("Fetching the output…");
  const { bytes } = await readOutput(id, { lines: 1, errors });
  const parts = [];
  for (let offset = 0; offset < bytes;) {
    const part = await readOutputPart(id, { offset, errors });
    if (!part.size) break;
    parts.push(part);
    offset += part.size;
  }
  saveFile(`slurm-${id}.${errors ? "err" : "out"}`, ...parts);
  toast("The output is fetched.");
}

/** @param {Job} job @param {string} lines @param {boolean} errors */
async function outputCard(job, lines, errors) {
  const title = errors ? "Standard error" : "Output";
  const notYet = card(
    title,
    empty(job.ended ? "The job never ran." : "The job is not running yet."),
  );
  if (!job.started && !job.restarts) return notYet;
  if (!job.output) return card(title, empty("No output file of this job is known."));
  const output = await optional(readOutput(job.id, { lines, errors }));
  if (output instanceof Error)
    return job.started ? card(title, notice("warn", sentence(output.message))) : notYet;

  const tail = h(
    "pre",
    {
      class: "terminal tail",
      tabindex: 0,
      role: "region",
      "aria-label": `The end of the ${title.toLowerCase()}`,
      "data-key": title,
    },
    h("span", {}, readable(output.text)),
  );
  return card(title, output.text ? tail : empty("The job has written nothing."), {
    hint: [!job.started && "Of its last run: ", h("code", {}, output.path)],
    actions: [
      !errors && choose("Last lines", "lines", [USUAL_LINES, "1000", "10000"], USUAL_LINES),
      button("Download", () => download(job, errors).catch(toastFailure), {
        about: errors ? "standard error" : undefined,
      }),
    ],
  });
}

/** @param {Job} job */
function realUse({ used }) {
  return (
    used &&
    [
      used.millicpus !== null && `${number(used.millicpus / 1000)} CPUs`,
      used.memory_mib !== null && size(used.memory_mib),
      used.gpu_percent !== null && `GPU at ${used.gpu_percent}%`,
    ]
      .filter(Boolean)
      .join(", ")
  );
}

/** @param {Job} job */
function wholeUse({ use = [], would_have_done: enough }) {
  return (
    use.length > 0 &&
    card(
      "Use over its whole run",
      table({
        name: "Use",
        rows: use,
        columns: [
          { title: "Resource", cell: (it) => resourceName(it.resource) },
          { title: "Held", kind: "number", cell: (it) => amount(it.resource, it.held) },
          {
            title: "Mean use",
            kind: "number",
            cell: (it) => amount(it.resource, it.mean ?? "unmeasured"),
          },
          { title: "Peak on a node", kind: "number", cell: (it) => amount(it.resource, it.peak) },
          { title: "Measured", kind: "number", cell: (it) => `${it.measured_percent}%` },
        ],
      }),
      { hint: enough && `This would have done: ${enough.words}.` },
    )
  );
}

/** @param {Job} job @param {Caller} caller */
function details(job, caller) {
  const ran = runTime(job);
  return facts([
    ["User", [job.user, job.role && ` (${job.role})`]],
    [
      "Tenant",
      job.tenant && seesTenant(caller, job.tenant)
        ? link(job.tenant, ["tenants", job.tenant])
        : job.tenant,
    ],
    ["Account", job.account],
    ["Kind", job.kind],
    ["Cluster", job.cluster],
    ["Partition", job.partition],
    [
      "Can be preempted",
      job.preemptible ? "Yes, while it borrows" : job.share === null ? null : "No",
    ],
    ["Exit code", job.signal ? `Ended by signal ${job.signal}` : job.exit_code],
    ["Nodes", job.nodes],
    ["Spec", job.spec],
    ["Resources", resources(job.resources)],
    ["Really used", realUse(job)],
    ["Run time", ran !== null && duration(ran)],
    ["Time limit", job.limit_minutes ? duration(job.limit_minutes * 60) : "none"],
    ["Submitted", moment(job.submitted)],
    ["Started", job.started && moment(job.started)],
    ["Ended", job.ended && moment(job.ended)],
  ]);
}

/** @type {Page} */
export default async function jobPage({ caller, name, query }) {
  const answer = await readJob(name, { cluster: query.cluster });
  const { job } = answer;
  const stopped = Boolean(job.ended) || isHeld(job);

  return [
    heading(job.name || `Job ${job.label}`, {
      above: [link("Jobs", ["jobs"]), ` / ${job.label}`],
      beside: jobState(job),
      actions: job.local && [
        !(job.ended && job.kind === "interactive") &&
          (stopped
            ? button("Start again", () => startJob(job), { kind: "primary" })
            : button("Stop", () => stopJob(job))),
        !job.ended && button("Cancel the job", () => cancelJob(job), { kind: "danger" }),
      ],
    }),
    job.why && notice("info", sentence(job.why)),
    card("Details", details(job, caller)),
    wholeUse(job),
    job.local
      ? await Promise.all(
          [false, ...(job.errors ? [true] : [])].map((errors) =>
            outputCard(job, query.lines || USUAL_LINES, errors),
          ),
        )
      : notice(
          "info",
          `Only the console of cluster ${job.cluster} can show this job's output, or stop it.`,
        ),
    notes(answer),
  ];
}
