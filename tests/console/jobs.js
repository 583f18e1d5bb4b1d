// A user's jobs: the form for sbatch, the output, stopping and starting.

import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { attempt, eventually, PHONE, shell } from "./browser.js";
import { confirm, enter, press } from "./steps.js";

const MARKUP = `<img src=x onerror=console.error(1)><b>"&amp;'`;

export async function verdicts(visit) {
  const tab = await visit("bob");
  shell("bob", "printf '#!/bin/sh\\nsleep 600\\n' >job.sh");
  await tab.open("submit");
  const verdict = tab.main.getByRole("region", { name: "Verdict" });
  const name = "it's $HOME; `id` & more";

  for (const [fields, expected] of [
    [{ "Job name": name, Partition: "gpu", GPUs: "3" }, "Admitted"],
    [{ GPUs: "4", "Time limit": "3-0" }, "Refused"],
    [{ "Time limit": "30", Spec: "gpu-small", data: true, "Mount point": "/etc" }, "Refused"],
    [{ "Mount point": "/mnt/mine", Priority: "3", Script: "~/job.sh 'a b' c" }, "Admitted"],
  ]) {
    await enter(tab.main, fields);
    await verdict.locator("[aria-busy=false]").waitFor();
    await tab.shows(verdict, expected);

    const { ok, output } = attempt("bob", await tab.main.locator("pre.command").textContent());
    assert.equal(ok, expected === "Admitted", output);
    if (ok) {
      const job = /\d+$/.exec(output)[0];
      if (fields.Script)
        assert.equal(shell("bob", `squeue -ho %o -j ${job}`).split(" ")[0], "/home/bob/job.sh");
      assert.equal(shell("bob", `squeue -ho %j -j ${job} && scancel ${job}`), name);
    } else {
      const reasons = await verdict.getByRole("alert").getByRole("listitem").allInnerTexts();
      assert.ok(reasons.length);
      for (const reason of reasons)
        assert.ok(output.includes(reason.replace(/^Slurm says: /, "").slice(1, -1)), reason);
    }
  }
  await tab.shows(tab.main.locator("pre.command"), "~/job.sh 'a b' c");
  await enter(tab.main, { Spec: "None: choose a size", Nodes: "0", GPUs: "" });
  await verdict.locator("[aria-busy=false]").waitFor();
  assert.ok(!attempt("bob", await tab.main.locator("pre.command").textContent()).ok);
  assert.doesNotMatch(await verdict.innerText(), /Admitted|would take it/);
  tab.takeFaults();
}

export async function control(visit) {
  const script = `echo "$SLURM_JOB_NAME"; seq 150; printf '\\377\\0'; echo "run $SLURM_RESTART_COUNT"; sleep 600`;
  const job = shell("bob", 'sbatch --parsable -J "$1" --wrap "$2"', MARKUP, script);
  const state = () => shell("root", `squeue -t all -ho %T -j ${job}`);
  const file = `/home/bob/slurm-${job}.out`;
  await eventually(() => assert.match(readFileSync(file, "latin1"), /run/));

  const tab = await visit("bob", { viewport: PHONE });
  const output = tab.main.getByRole("region", { name: "The end of the output" });
  await tab.open(`jobs/${job}`);
  assert.equal(await tab.main.locator("h1").innerText(), MARKUP);
  assert.match(await output.innerText(), /^52\n[^]*\n150\n/);
  await enter(tab.main, { "Last lines": "1000" });
  await tab.shows(output, `${MARKUP}\n1\n`);
  await tab.assertFits();

  // More than the service gives at a time.
  shell("bob", `truncate -s 65M ${file} && echo end >>${file}`);
  const [download] = await Promise.all([
    tab.page.waitForEvent("download"),
    press(tab.main, "Download"),
  ]);
  const digest = (path) => createHash("sha256").update(readFileSync(path)).digest("hex");
  assert.equal(digest(await download.path()), digest(file));

  // The page follows the file by itself.
  shell("bob", `printf "10%%\\r\\033[1m99%%\\033[0m\\n" >>${file}`);
  await tab.shows(output, /^.{1000}…\n99%\n?$/);

  await press(tab.main, "Stop");
  await tab.assertFits();
  await confirm(tab, MARKUP);
  await eventually(() => assert.equal(state(), "PENDING"));
  await tab.shows(tab.main, "held", "Of its last run", "99%");
  await press(tab.main, "Start again");
  await confirm(tab);
  // Slurm makes a requeued job wait for two minutes. Ending that starts no held job.
  shell("root", `scontrol update JobId=${job} StartTime=now+2`);
  await eventually(() => assert.match(readFileSync(file, "latin1"), /run 1/));
  assert.match(readFileSync(`${file}.1`, "latin1"), /99%/);

  const administrator = await visit("alice");
  for (const path of ["jobs", "audit"]) {
    await administrator.open(path);
    await administrator.shows(administrator.main, MARKUP);
    assert.equal(await administrator.main.locator("img, b").count(), 0);
  }
  await tab.open(`jobs/${job}`);
  await press(tab.main, "Cancel the job");
  await confirm(tab);
  await eventually(() => assert.equal(state(), "CANCELLED"));

  const failed = shell("bob", "sbatch --parsable -e oops --wrap 'echo no space >&2; exit 7'");
  await eventually(async () => {
    await tab.open(`jobs/${failed}`);
    assert.match(await tab.main.innerText(), /Exit code\s+7[^]*Standard error[^]*no space/);
  });
  // While the output was set aside, and until the service knew of the new job.
  for (const fault of tab.takeFaults()) assert.match(fault, /status of (409.*output|404.*jobs)/);
}
