// For tests/bench/console: the time from a page's address to its being drawn, and from Check to a plan.

import assert from "node:assert/strict";
import { launch, play, shell } from "./browser.js";
import { enter, press } from "./steps.js";

const GOAL_MS = 1000;
const PAGES = `overview tenants tenants/d0 tenants/t0 tenants/t0/members tenants/t0/limits
  tenants/t0/volumes tenants/t0/terms lending budgets budgets/p0 usage waste
  invoices?period=last-month invoices/d0?period=last-month clusters nodes jobs requests endings
  changes audit`.split(/\s+/);

async function time(work, undo) {
  const times = [];
  for (let run = 0; run < 3; run++) {
    const start = performance.now();
    await work();
    times.push(Math.round(performance.now() - start));
    await undo?.();
  }
  return times.sort((a, b) => a - b)[1];
}

const rows = {};
const browser = await launch();

for (const [user, who] of [
  ["donna", "platform"],
  ["erin", "department"],
])
  await play(browser, async (visit) => {
    const tab = await visit(user);
    for (const path of PAGES) {
      shell("root", "stenant tick");
      (rows[path] ??= {})[who] = await time(() => tab.open(path));
      assert.equal(await tab.main.getByRole("alert").count(), 0, `${path} has an error`);
    }
    await tab.open("tenants");
    await press(tab.main, "Take on a tenant");
    await enter(tab.dialog, { Name: "new", Department: "d0", Administrator: "bob", Amount: "10" });
    (rows["the plan of a new tenant"] ??= {})[who] = await time(
      async () => {
        await press(tab.dialog, "Check");
        await tab.dialog.getByText("Who is affected").waitFor();
      },
      () => press(tab.dialog, "Back"),
    );
  });
await browser.close();
console.table(rows);
assert.ok(
  PAGES.every((path) => Math.max(...Object.values(rows[path])) <= GOAL_MS),
  "the goal is missed",
);
