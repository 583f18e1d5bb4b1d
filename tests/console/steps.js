// What a person does in the console's dialogs, and what Slurm then says.

import assert from "node:assert/strict";
import { attempt, eventually, shell } from "./browser.js";

export function press(where, name) {
  return where.getByRole("button", { name, exact: true }).click();
}

/** By label. true and false are for check boxes, and a map is for the group with that legend. */
export async function enter(where, fields) {
  for (const [label, value] of Object.entries(fields)) {
    if (typeof value === "object") {
      await enter(where.getByRole("group", { name: label }).last(), value);
      continue;
    }
    const field = where.getByLabel(label, { exact: true }).last();
    if (typeof value === "boolean") await field.setChecked(value);
    else if (await field.evaluate((it) => it.tagName === "SELECT")) await field.selectOption(value);
    else await field.fill(value);
  }
}

export function overlay() {
  return JSON.parse(shell("root", "stenant overlay --json")).changes;
}

export function audited(reason) {
  const { events } = JSON.parse(shell("root", "stenant audit --json"));
  return events.filter((it) => it.reason === reason);
}

/** Gives the reason in the open dialog, which then closes. The audit trail must have it. */
export async function confirm(tab, reason = `reason ${crypto.randomUUID()}`) {
  await enter(tab.dialog, { Reason: reason });
  await press(tab.dialog, "Confirm");
  await tab.dialog.waitFor({ state: "detached" });
  await tab.settled();
  assert.deepEqual([...new Set(audited(reason).map((it) => it.actor))], [tab.user]);
}

/** Checks the open form, and waits for a plan with that text. */
export async function check(tab, planned) {
  await tab.assertAccessible();
  await press(tab.dialog, "Check");
  await tab.shows(tab.dialog, "The plan", "Who is affected", planned);
  await tab.assertFits();
}

/** A whole change. Without fields, the button leads straight to the plan. */
export async function change(tab, button, fields, planned) {
  await press(tab.main, button);
  if (fields) {
    await enter(tab.dialog, fields);
    await check(tab, planned);
  } else {
    await tab.shows(tab.dialog, "The plan", planned);
  }
  await confirm(tab);
}

/** A change that the service refuses. Its dialog stays open. */
export async function refusedChange(tab, button, fields, status, why) {
  await press(tab.main, button);
  await enter(tab.dialog, fields);
  await press(tab.dialog, "Check");
  await tab.shows(tab.dialog, why);
  await tab.wasAnswered(status);
}

/** slurmctld takes up a change within seconds, so these three wait. */
export function inForce() {
  const digest = shell("root", "stenant check --json | jq -er .digest");
  return eventually(() =>
    assert.equal(shell("root", "jq -r .policy.digest /var/spool/ctld/tenancy/status.json"), digest),
  );
}

export function admitted(user, options) {
  return eventually(() =>
    shell(user, `job=$(sbatch --parsable --hold ${options} --wrap true) && scancel $job`),
  );
}

export function refused(user, options, why) {
  return eventually(() => {
    const { ok, output } = attempt(user, `sbatch --test-only ${options} --wrap true`);
    assert.ok(!ok && output.includes(why), `expected "${why}" for ${options}, but got: ${output}`);
  });
}

/** Each page must hold its texts and none that is `hidden`, fit the window and be accessible. */
export async function tour(tab, pages, hidden) {
  for (const [path, ...texts] of pages) {
    await tab.open(path);
    await tab.shows(tab.main, ...texts);
    const shown = await tab.main.innerText();
    assert.doesNotMatch(shown, /undefined|NaN|null|\[object|Invalid Date/);
    if (hidden) assert.doesNotMatch(shown, hidden);
    assert.equal(await tab.main.getByRole("alert").count(), 0, `${path} has an error`);
    await tab.assertFits();
    await tab.assertAccessible();
    await tab.picture(
      `${tab.user} ${tab.page.viewportSize().width} ${path} ${texts[0]}`.slice(0, 70),
    );
  }
}
