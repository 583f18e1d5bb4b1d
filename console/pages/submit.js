// Gives the sbatch line for a job, and its verdict. Nothing is submitted.

import { jobOptions } from "../forms/job-options.js";
import { fill, h } from "../lib/dom.js";
import { moment, sentence } from "../lib/format.js";
import { explain, readAllowance, readSpecs, readVolumes } from "../lib/routes.js";
import { shellWords } from "../lib/shell-words.js";
import { button, card, columns, heading, notes, notice, problem } from "../parts/layout.js";
import { toast } from "../parts/toast.js";

/** @import { Page, Verdict } from "../types.js" */

const QUIET_MS = 400;

/** @param {NonNullable<Verdict["slurm"]>} slurm */
function outlook({ reasons, start, nodes, partition }) {
  if (reasons.length) return `Slurm would take it, and it would wait: ${reasons.join("; ")}.`;
  if (!start) return "Slurm would take it.";
  const place = nodes && partition ? ` on ${nodes} in partition ${partition}` : "";
  return `Slurm would take it, and estimates a start at ${moment(start)}${place}.`;
}

/** @param {Verdict} verdict */
function describe(verdict) {
  const messages = verdict.components.flatMap((it) => it.messages);
  const said = (/** @type {string} */ kind) =>
    messages.filter((it) => it.kind === kind).map((it) => sentence(it.message));
  const changes = verdict.components
    .flatMap((it) => it.changes)
    .map(({ field, to }) => `${field}: ${to}`);
  const list = (/** @type {string[]} */ texts) =>
    texts.length > 0 &&
    h(
      "ul",
      {},
      texts.map((it) => h("li", {}, it)),
    );
  const section = (/** @type {string} */ title, /** @type {string[]} */ texts) =>
    texts.length > 0 && h("div", {}, h("h3", {}, title), list(texts));

  const { slurm } = verdict;
  const refusals = [...said("refusal"), ...(slurm?.reasons ?? []).map((it) => `Slurm says: ${it}`)];

  return [
    verdict.admitted
      ? notice(
          !slurm || slurm.reasons.length ? "warn" : "good",
          h("strong", {}, slurm ? "Admitted" : "The policy would take it"),
          h("p", {}, slurm ? outlook(slurm) : "Slurm was not asked, and may still refuse it."),
        )
      : notice("bad", h("strong", {}, "Refused"), list(refusals)),
    said("warning").map((it) => notice("warn", it)),
    section("The policy sets", changes),
    section("Limits and rules", said("detail")),
    notes(verdict),
  ];
}

/** The clipboard is closed to pages that are not served with TLS. @param {HTMLElement} line */
async function copy(line) {
  try {
    await navigator.clipboard.writeText(line.textContent ?? "");
    toast("Copied.");
  } catch {
    getSelection()?.selectAllChildren(line);
    toast("The line is selected: copy it with the keyboard.");
  }
}

/** @type {Page} */
export default async function submitPage({ query }) {
  const [me, { specs }, { volumes }] = await Promise.all([
    readAllowance(),
    readSpecs(),
    readVolumes(),
  ]);
  const job = jobOptions(me, specs, volumes, query.spec);
  const line = h("pre", { class: "terminal command" });
  const verdict = h("div", { class: "stack verdict", "aria-live": "polite" });
  let timer = 0;

  async function judge() {
    const asked = timer;
    const content = await explain([...job.options(), ...job.script()]).then(describe, problem);
    if (asked !== timer) return;
    fill(verdict, content);
    verdict.ariaBusy = "false";
  }

  function showLine() {
    const words = shellWords(["sbatch", ...job.options(), ...job.script()]);
    fill(
      line,
      words.map((word, at) => [at > 0 && " ", h("span", {}, word)]),
    );
  }

  function update() {
    showLine();
    verdict.ariaBusy = "true";
    clearTimeout(timer);
    timer = setTimeout(judge, QUIET_MS);
  }

  showLine();
  await judge();
  return [
    heading("Plan a job", {
      below: "See what the policy and Slurm say before you submit. Nothing is submitted from here.",
    }),
    columns(
      "even",
      card("The job", h("div", { class: "stack", oninput: update }, job.nodes)),
      h(
        "div",
        { class: "stack beside" },
        card("Command", line, {
          hint: "For a shell on a login node",
          actions: button("Copy", () => copy(line)),
        }),
        card("Verdict", verdict, { hint: "For these options, without the script's #SBATCH lines" }),
      ),
    ),
  ];
}
