// The forms of a tenant's administrator.

import assert from "node:assert/strict";
import { eventually, shell } from "./browser.js";
import {
  admitted,
  change,
  check,
  confirm,
  enter,
  overlay,
  refused,
  refusedChange,
} from "./steps.js";

export async function members(visit) {
  const tab = await visit("alice");
  await tab.open("tenants/water/members");
  const hugo = { User: "hugo", Role: "developer", Email: "hugo@example.org" };
  await change(tab, "Add a member", hugo, "add user hugo to climate");
  await refused("hugo", "-A climate -p gpu --gres=gpu:4", "role developer in tenant water");
  await change(tab, "Edit hugo", { Role: "member" }, "with role member");
  await tab.shows(tab.main, "hugo@example.org");
  await admitted("hugo", "-A climate -p gpu --gres=gpu:4");

  await change(tab, "Limits of hugo", { "For one job": { GPUs: "1" } }, "per_job.gpus to 1");
  await refused("hugo", "-A climate -p gpu --gres=gpu:2", "allows 1 per job");
  await change(tab, "Edit project pilot", { Members: "alice, gina, hugo" }, "hugo to pilot");
  await admitted("hugo", "-A pilot");

  await change(tab, "Remove hugo", null, "take hugo off the members of water");
  await refused("hugo", "-A climate", "not a member of tenant water");
}

export async function limitsAndVolumes(visit) {
  const tab = await visit("charlie");
  await tab.open("tenants/fire/limits");
  assert.equal(await tab.main.getByRole("button", { name: "quota" }).count(), 0);
  await refusedChange(tab, "Tighten limits", { "For one job": { CPUs: "9" } }, 422, "only tighten");
  await enter(tab.dialog, { "For one job": { CPUs: "2" } });
  await check(tab, "per_job.cpus to 2");
  await confirm(tab);
  await tab.shows(tab.main, "was 8");
  await refused("donna", "-c 4", "allows 2 per job");
  await change(tab, "Tighten limits", { "For one job": { CPUs: "" } }, "drop the changes");
  await admitted("donna", "-c 4");

  const rules = () =>
    overlay()
      .filter((it) => it.path.includes("recycle") && !it.not_in_force)
      .map((it) => it.value);
  await change(tab, "Add a rule", { "Running for": "2h" }, "recycle");
  assert.deepEqual(rules(), [[{ running_for: "2h" }]]);
  await change(tab, "Remove running for 2h", null, "recycle");
  assert.deepEqual(rules(), []);

  shell("root", "echo weights >/srv/library/models/file; echo tables >/srv/library/datasets/file");
  await tab.open("tenants/fire/volumes");
  await change(tab, "Make a volume of library", { Name: "lib", Collection: "datasets" }, "lib");
  await change(tab, "Edit lib", { Collection: "models" }, "datasets → models");
  await admitted("donna", "--volume=lib");
  await tab.shows(tab.main, "Set by the platform");
  await eventually(() =>
    assert.equal(shell("donna", "srun -Q --volume=lib cat /mnt/models/file"), "weights"),
  );
  await change(tab, "Remove lib", null, "volumes.lib");
  await refused("donna", "--volume=lib", "no volume");
}
