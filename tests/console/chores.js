// Exceptions that end, credits, and invoices.

import assert from "node:assert/strict";
import { shell } from "./browser.js";
import { change, confirm, enter, overlay, press } from "./steps.js";

const inDays = (days) => new Date(Date.now() + days * 86400_000).toISOString().slice(0, 10);

export async function endings(visit) {
  const tab = await visit("frank");
  await tab.open("tenants/air/limits");
  const exception = { GPUs: "16", Until: inDays(14) };
  await change(tab, "Edit the quota of the tenant", exception, `until ${inDays(14)}`);
  await tab.open("changes");
  await tab.shows(tab.main, `until ${inDays(14)}`);

  const untilOfDonna = () =>
    overlay().find((it) => it.path.join() === "tenants,air,members,donna").value.until;
  await tab.open("tenants/air/members");
  await change(tab, "Add a member", { User: "donna", Until: inDays(30) }, `until ${inDays(30)}`);
  await change(tab, "Edit donna", { Role: "admin" }, "with role admin");
  assert.equal(untilOfDonna(), inDays(30));
  await change(tab, "Edit donna", { Until: "" }, "donna");
  assert.equal(untilOfDonna(), "never");
  shell("root", "stenant overlay drop tenants air --reason over");
}

export async function credits(visit) {
  const tab = await visit("frank");
  await tab.open("tenants/water");
  await press(tab.main, "Credit pilot");
  await enter(tab.dialog, { For: "gina", Amount: "34" });
  await confirm(tab);
  await tab.shows(tab.main, "of 1,234 GPU hours left");
}

export async function invoices(visit) {
  const tab = await visit("frank", { colorScheme: "dark" });
  await tab.open("invoices/fire");
  await press(tab.main, "Add a correction");
  await enter(tab.dialog, { Amount: "-12.50" });
  await confirm(tab, "<b>a node failed</b>");
  await tab.shows(tab.main, "correction: <b>a node failed</b>", "-12.50");

  const { lines, totals } = JSON.parse(
    shell("root", "stenant invoice water --period last-month --jobs --json"),
  );
  await tab.open("invoices/water?period=last-month&lines=jobs");
  await tab.page.emulateMedia({ media: "print" });
  await tab.page.setViewportSize({ width: 660, height: 900 });
  await tab.assertFits();
  assert.ok(lines.length > 100);
  assert.equal(await tab.main.getByRole("row").count(), lines.length + 1);
  assert.equal(await tab.page.getByRole("button").or(tab.page.getByRole("combobox")).count(), 0);
  const total = await tab.main.locator(".total");
  assert.equal((await total.innerText()).replace(/[^\d.]/g, ""), totals[0].amount);
  assert.equal(await total.evaluate((it) => getComputedStyle(it).color), "rgb(23, 32, 51)");
}
