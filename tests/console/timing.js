// For tests/bench/console: the time from a page's address to its being drawn, and from Check to a plan.

import assert from "node:assert/strict";
import { launch, play, shell } from "./browser.js";
import { enter, press } from "./steps.js";

const GOAL_MS = 1000;
const PAGES = `overview tenants tenants/d0 tenants/t0 tenants/t0/members tenants/t0/limits
  tenants/t0/volumes tenants/t0/terms lending budgets budgets/p0 usage waste
  invoices?period=last-month invoices/d0?period=last-month clusters nodes jobs requests endings
  changes audit`.split(/\s+/);
const FORMS = [
  [
    "tenants",
    "Take on a tenant",
    { Name: "new", Department: "d0", Administrator: "bob", Amount: "10" },
  ],
  ["tenants/t0/members", "Add a member", { User: "bob" }],
];

async function time(work, undo) {
  const times = [];
  for (let run = 0; run < 3; run++) {
    const start = performance.now();
    await work();
    times.push(Math.round(performance.now() - start));
    await undo?.();
  }
  return Math.max(...times);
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
    for (const [path, button, fields] of FORMS) {
      await tab.open(path);
      await press(tab.main, button);
      await enter(tab.dialog, fields);
      (rows[`Check: ${button}`] ??= {})[who] = await time(
        async () => {
          await press(tab.dialog, "Check");
          await tab.dialog.getByText("Who is affected").waitFor();
        },
        () => press(tab.dialog, "Back"),
      );
      await press(tab.dialog, "Cancel");
    }
  });
await browser.close();
console.table(rows);
assert.ok(
  PAGES.every((path) => Math.max(...Object.values(rows[path])) <= GOAL_MS),
  "the goal is missed",
);
