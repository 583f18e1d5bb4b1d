// The forms of the platform's administrator.

import assert from "node:assert/strict";
import { eventually, shell } from "./browser.js";
import {
  admitted,
  change,
  check,
  confirm,
  enter,
  overlay,
  press,
  refused,
  refusedChange,
} from "./steps.js";

const quotaOfAir = () =>
  shell("root", "sacctmgr -nP list associations account=air format=grptres | head -n 1");

export async function quotasAndSpecs(visit) {
  const tab = await visit("frank");
  await tab.open("tenants/air/limits");
  const before = overlay();
  await refusedChange(tab, "Edit the quota of the tenant", { GPUs: "lots" }, 422, "'lots' is not");
  await enter(tab.dialog, { GPUs: "1", CPUs: "" });
  await check(tab, "GrpTRES:gres/gpu 2 -> 1");
  await press(tab.dialog, "Confirm");
  assert.equal(await tab.dialog.locator("input:invalid").count(), 1, "it needs a reason");
  assert.deepEqual(overlay(), before);
  await confirm(tab);
  assert.equal(quotaOfAir(), "gres/gpu=1");
  await tab.shows(tab.main, "GPUs: 1");

  await change(tab, "Add a role", { Name: "student" }, "roles.student");
  await change(tab, "Edit role admin", { "For one job": { CPUs: "3" } }, "per_job.cpus to 3");
  await tab.shows(tab.main, "student");
  await refused("jonas", "-c 4", "allows 3 per job");

  await tab.open("specs");
  await change(tab, "Add a spec", { Name: "medium", CPUs: "6", Memory: "6G" }, "not set → 6G");
  await admitted("bob", "--spec=medium");
  await change(tab, "Edit medium", { Enabled: false }, "enabled: not set → false");
  await refused("bob", "--spec=medium", "medium");
  await change(tab, "Remove cpu-small", null, "remove specs.cpu-small");
  await refused("bob", "--spec=cpu-small", "there is no spec cpu-small");

  await tab.open("changes");
  await change(tab, "Take back specs cpu-small", null, "specs.cpu-small");
  await admitted("bob", "--spec=cpu-small");
}

export async function templates(visit) {
  const tab = await visit("frank");
  await tab.open("templates");
  const examples = await tab.main.locator(".tiles strong").allInnerTexts();
  assert.equal(examples.length, 7);
  for (const name of examples) {
    await press(tab.main, `Start from this ${name}`);
    await check(tab, `set volume_templates.${name}`);
    await (name === "shared-memory" ? confirm(tab) : press(tab.dialog, "Cancel"));
  }
  await change(tab, "Edit shared-memory", { Default: "48M" }, "default: 1G → 48M");

  await refusedChange(tab, "Edit data", { Source: "/home" }, 422, "one of volume_roots");
  await press(tab.dialog, "Cancel");

  await tab.open("tenants/air/volumes");
  await change(tab, "Make a volume of shared-memory", { Name: "shm" }, "volumes.shm");
  await admitted("jonas", "--volume=shm");
  assert.match(shell("jonas", "srun --volume=shm df -h --output=size /dev/shm"), /48M/);
  assert.match(shell("jonas", "stenant volumes"), /^shm /m);
  await change(tab, "Remove shm", null, "volumes.shm");
  await tab.open("templates");
  await change(tab, "Remove shared-memory", null, "volume_templates.shared-memory");
  assert.doesNotMatch(shell("jonas", "stenant volumes"), /^shm /m);
}

export async function clustersAndNodes(visit) {
  const tab = await visit("frank");
  await tab.open("nodes/n2");
  await press(tab.main, "Edit owner and tags");
  await press(tab.dialog, "Add a tag");
  await enter(tab.dialog, { Tag: "cooling", Value: "liquid" });
  await check(tab, "cooling: not set → liquid");
  await confirm(tab);
  await tab.shows(tab.main, "cooling=liquid", "rack=r2");
  await admitted("bob", "--constraint=cooling=liquid");

  // Other tenants' jobs run there, so the node is drained first.
  await press(tab.main, "Edit owner and tags");
  await enter(tab.dialog, { "Owning tenant": "air" });
  await check(tab, "hand over node n2");
  await enter(tab.dialog, { Reason: "air has bought it" });
  await press(tab.dialog, "Confirm");
  await tab.shows(tab.dialog, "is waiting", "draining");
  await press(tab.dialog, "Close");
  assert.match(shell("root", "sinfo -h -n n2 -o %T"), /draining/);
  await tab.settled();
  await change(tab, "Edit owner and tags", { "Owning tenant": "" }, "keep node n2");
  await eventually(() => assert.equal(shell("root", "sinfo -hR"), ""));

  await tab.open("clusters");
  await change(tab, "Edit lab", { Title: "Main hall", Zone: "north" }, "zone: east → north");
  await refusedChange(tab, "Add a cluster", { Name: "annex" }, 422, "does not know cluster annex");
  shell("root", "sacctmgr -i add cluster annex");
  await check(tab, "clusters.annex");
  await confirm(tab);
  await tab.shows(tab.main, "Main hall", "annex", "no answer");
  await change(tab, "Remove annex", null, "clusters.annex");
  assert.equal(await tab.main.getByRole("button", { name: "Remove annex" }).count(), 0);
  shell("root", "sacctmgr -i delete cluster annex");
  assert.match(shell("root", "stenant overview --by zone"), /north/);
}

export async function twoAtOnce(visit) {
  const [first, second] = [await visit("frank"), await visit("root")];
  for (const [tab, fields] of [
    [first, { Memory: "20G" }],
    [second, { CPUs: "12" }],
  ]) {
    await tab.open("specs");
    await press(tab.main, "Edit gpu-train");
    await enter(tab.dialog, fields);
    await check(tab, "specs.gpu-train");
  }
  const spec = () => overlay().findLast((it) => it.path.join() === "specs,gpu-train").value;
  await confirm(first);

  await enter(second.dialog, { Reason: "comes second" });
  await press(second.dialog, "Confirm");
  await second.shows(second.dialog, "Someone else has changed", "memory: 64G → 20G");
  await second.wasAnswered(409);
  assert.deepEqual([spec().cpus, spec().memory], ["16", "20G"]);

  await check(second, "cpus: 16 → 12");
  await confirm(second);
  assert.deepEqual([spec().cpus, spec().memory], ["12", "20G"]);
}
