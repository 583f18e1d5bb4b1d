// Jobs in a table, and what pages say of one.

import { h } from "../lib/dom.js";
import { duration, moment, resources } from "../lib/format.js";
import { badge, link, twoLines } from "./layout.js";

/** @import { Job } from "../types.js" */
/** @import { Tone } from "./layout.js" */
/** @import { Column } from "./table.js" */

/** @type {Record<string, Tone>} */
const TONES = {
  RUNNING: "good",
  PENDING: "warn",
  SUSPENDED: "warn",
  COMPLETED: "info",
  CANCELLED: "plain",
  REQUEUED: "plain",
};

/** @param {Job} job */
export function isHeld(job) {
  return job.state === "PENDING" && /Held|Hold/.test(job.reason ?? "");
}

/** @param {Job} job */
export function jobState(job) {
  return isHeld(job)
    ? badge("held")
    : badge(job.state.toLowerCase().replaceAll("_", " "), TONES[job.state] ?? "bad");
}

/** In seconds; null before its start. @param {Job} job */
export function runTime({ started, ended }) {
  return started ? (ended ?? Date.now() / 1000) - started : null;
}

/** @type {Column<Job>[]} */
export const JOB_COLUMNS = [
  {
    title: "Job",
    sort: (it) => it.id,
    cell: (it) =>
      link(
        h(
          "span",
          { class: "unbroken" },
          h("span", { class: "id" }, it.label),
          " ",
          h("bdi", { class: "clipped" }, it.name),
        ),
        ["jobs", it.id],
        { cluster: it.cluster },
      ),
  },
  {
    title: "State",
    sort: (it) => it.state,
    cell: (it) =>
      twoLines(
        jobState(it),
        it.why ?? (it.exit_code ? `exit code ${it.exit_code}` : it.preemptible && "borrowing"),
      ),
  },
  { title: "User", sort: (it) => it.user, cell: (it) => twoLines(it.user, it.account) },
  {
    title: "Resources",
    cell: (it) => twoLines(resources(it.resources), it.spec && `spec ${it.spec}`),
  },
  { title: "Where", sort: (it) => it.partition, cell: (it) => twoLines(it.partition, it.nodes) },
  {
    title: "Submitted",
    kind: "time",
    sort: (it) => it.submitted,
    cell: (it) => moment(it.submitted),
  },
  {
    title: "Run time",
    kind: "number",
    sort: runTime,
    cell: (it) => (it.started ? duration(runTime(it) ?? 0) : null),
  },
];
