// Where a step could do more or less than it says.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { shell } from "./browser.js";
import { audited, change, check, enter, overlay, press, refused } from "./steps.js";

export async function lostAnswer(visit) {
  const tab = await visit("frank");
  /** The service gets the request, and the page gets no answer. */
  async function confirmTwice(route, reason) {
    await enter(tab.dialog, { Reason: reason });
    await tab.page.route(route, (it) => it.fetch().then(() => it.abort()), { times: 1 });
    await press(tab.dialog, "Confirm");
    await tab.shows(tab.dialog, "it is not known whether that was done");
    await tab.hadFault("ERR_FAILED");
    await press(tab.dialog, "Confirm");
    await tab.shows(tab.page.locator("#toast"), "That was done already");
    await tab.wasAnswered(412);
    await tab.settled();
    assert.equal(audited(reason).length, 1);
  }

  await tab.open("specs");
  await press(tab.main, "Add a spec");
  await enter(tab.dialog, { Name: "lost", CPUs: "1" });
  await check(tab, "specs.lost");
  await confirmTwice("**/overlay", "a lost change");
  await tab.open("tenants/water");
  await press(tab.main, "Credit climate");
  await enter(tab.dialog, { Amount: "5" });
  await confirmTwice("**/credits", "a lost credit");
}

export async function forms(visit) {
  const tab = await visit("alice");
  await tab.open("tenants/water/members");
  await press(tab.main, "Limits of erin");
  for (const [fields, text] of [
    [{ "For one job": { Memory: "200" } }, "Memory: 200 needs a unit"],
    [{ "For one job": { Memory: "" }, "Longest time": "12" }, "Longest time: 12 needs a unit"],
  ]) {
    await enter(tab.dialog, fields);
    await press(tab.dialog, "Check");
    await tab.shows(tab.dialog, text);
  }
  await press(tab.dialog, "Cancel");
  await change(tab, "Limits of erin", { "Longest time": "2h" }, "erin gets an entry of their own");
  await refused("erin", "-A climate -t 3:00:00", "the 2 hours allowed");

  await change(tab, "Limits of gina", { "Longest time": "3h" }, "1 user: gina");
  await change(tab, "Edit gina", { Email: "" }, "gina@example.org → not set");
  assert.doesNotMatch(await tab.main.innerText(), /gina@/);
  await tab.open("changes");
  await change(tab, "Take back tenants water members gina", null, "not set → gina@example.org");
  assert.equal(overlay().filter((it) => it.path.includes("gina")).length, 1);
  shell(
    "root",
    "for user in erin gina; do stenant overlay drop tenants water members $user --reason over; done",
  );
}

export async function reports(visit) {
  const tab = await visit("frank");
  await tab.open("usage?period=last-month");
  const { total } = JSON.parse(shell("root", "stenant usage --json --period last-month"));
  const jobs = total.categories.find((it) => it.category === "jobs").usage;
  await tab.shows(tab.main, `Jobs in all\n${jobs}`);
  const [download] = await Promise.all([
    tab.page.waitForEvent("download"),
    press(tab.main, "Download as CSV"),
  ]);
  const rows = readFileSync(await download.path(), "utf8")
    .split("\n")
    .map((it) => it.split(","));
  assert.equal(
    rows.filter((it) => it[2] === '"jobs"').reduce((sum, it) => sum + Number(it[5]), 0),
    jobs,
  );
  await tab.main.getByRole("link", { name: "water", exact: true }).click();
  await tab.shows(tab.main, "Cost by project", "climate");

  shell(
    "root",
    "for n in 7 9; do stenant overlay set tenants fire quota nodes $n --reason test; done",
  );
  await tab.open("audit");
  await tab.shows(tab.main, "7 → 9");
  await tab.main.getByLabel("To", { exact: true }).pressSequentially("2020-01-31\n", { delay: 20 });
  await tab.shows(tab.main, "No event matches");
}
