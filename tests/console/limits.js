// The form of limits, against the table of limit keys and the service's inheritance.

import assert from "node:assert/strict";
import { shell } from "./browser.js";
import { change, check, enter, press } from "./steps.js";

/** What to enter for a key of each form. */
const SAMPLES = {
  job_amounts: { CPUs: "2" },
  user_amounts: { "Running jobs": "2" },
  minutes: "1h",
  seconds: "10m",
  priority: "1",
  switch: "Yes",
  choice: "No",
  kinds: { batch: true },
  qos: "normal",
  one_qos: "normal",
  specs: "cpu-small",
};

export async function everyKey(visit) {
  const answer = shell(
    "frank",
    'curl -fsS -H "Authorization: Bearer $(stenant login --token)" "$1"',
    "http://127.0.0.1:6825/api/v1/tenants/air/settings",
  );
  const keys = JSON.parse(answer).limit_keys;
  const schema = JSON.parse(shell("root", "stenant check --schema"));
  assert.ok(keys.length >= 12);
  assert.deepEqual(
    keys.map((it) => it.name),
    Object.keys(schema.definitions.limits.properties),
  );

  const tab = await visit("frank");
  await tab.open("tenants/air/limits");
  await press(tab.main, "Edit limits");
  // `recycle` has a form of its own, which tenant.js tries.
  const inForm = keys.filter((it) => it.name !== "recycle");
  for (const { title, form } of inForm) {
    assert.ok(SAMPLES[form], `there is no sample of the form ${form}`);
    await enter(tab.dialog, { [title]: SAMPLES[form] });
  }
  await check(tab, "tenants.air.limits");
  await tab.shows(tab.dialog, ...inForm.map((it) => `tenants.air.limits.${it.name}`));
}

/** The grey values of GPUs and nodes for one job, and of the longest time. */
async function grey(tab, button) {
  await press(tab.main, button);
  const job = tab.dialog.getByRole("group", { name: "For one job" });
  const fields = [
    job.getByLabel("GPUs", { exact: true }),
    job.getByLabel("Nodes", { exact: true }),
    tab.dialog.getByLabel("Longest time", { exact: true }),
  ];
  const values = await Promise.all(fields.map((it) => it.getAttribute("placeholder")));
  await press(tab.dialog, "Cancel");
  await tab.dialog.waitFor({ state: "detached" });
  return values;
}

export async function inheritance(visit) {
  const platform = await visit("frank");
  await platform.open("tenants/water/limits");
  assert.deepEqual(await grey(platform, "Edit limits"), [null, null, "2d"]);
  assert.deepEqual(await grey(platform, "Edit role developer"), ["4", "2", "2d"]);

  const tab = await visit("alice");
  await tab.open("tenants/water/limits");
  assert.deepEqual(await grey(tab, "Tighten limits"), ["4", "2", "2d"]);
  await change(tab, "Edit role developer", { "For one job": { GPUs: "2" } }, "gpus to 2");
  assert.deepEqual(await grey(tab, "Edit role developer"), ["3", "2", "2d"]);

  await tab.open("tenants/water/members");
  assert.deepEqual(await grey(tab, "Limits of gina"), ["2", "2", "2d"]);
  await change(tab, "Limits of gina", { "Longest time": "3h" }, "max_time to 3h");
  assert.deepEqual(await grey(tab, "Limits of gina"), ["2", "2", "2d"]);

  await change(tab, "Limits of gina", { "Longest time": "" }, "drop the changes");
  await tab.open("tenants/water/limits");
  await change(tab, "Edit role developer", { "For one job": { GPUs: "" } }, "drop the changes");

  await tab.open("me");
  await tab.shows(tab.main, "GPUs per job", "Longest time");
}
