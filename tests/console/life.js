// A tenant's whole life. frank administers the platform, erin the department and alice the lab.

import assert from "node:assert/strict";
import { eventually, shell } from "./browser.js";
import {
  admitted,
  change,
  check,
  confirm,
  enter,
  inForce,
  press,
  refused,
  refusedChange,
  tour,
} from "./steps.js";

const NARROW = { viewport: { width: 400, height: 800 } };
const quota = () =>
  shell(
    "root",
    "stenant tick >/dev/null; sacctmgr -nP list associations account=water format=grptres | head -n 1",
  );

export async function empty(visit) {
  for (const options of [NARROW, { colorScheme: "dark" }]) {
    const frank = await visit("frank", options);
    await tour(frank, [
      ["overview", "Nothing was metered"],
      ["tenants", "There is no tenant yet"],
      ["lending", "No guarantee holds here"],
      ["budgets", "No project that you may see has a budget"],
      ["usage", "Nothing was metered"],
      ["waste", "Nothing was measured"],
      ["jobs", "There is no such job"],
      ["specs", "Add a spec"],
      ["requests", "No request is open"],
      ["endings", "Nothing ends in that time"],
      ["templates", "Volume templates"],
      ["prices", "The site has no prices"],
      ["invoices", "no prices"],
      ["changes", "Nothing lies over the written policy"],
      ["audit", "Audit trail"],
    ]);
    await frank.wasAnswered(422);
  }
}

export async function beginning(visit) {
  const frank = await visit("frank");
  await frank.open("prices");
  await change(
    frank,
    "Edit prices",
    { Currency: "USD", CPUs: "36", GPUs: "72" },
    "gpus: not set → 72",
  );
  await frank.open("tenants");
  const department = {
    Name: "science",
    Administrator: "erin",
    "A department: its administrators may take on tenants below it": true,
    GPUs: "12",
  };
  await change(frank, "Take on a tenant", department, "add user erin to science");
  await frank.shows(frank.page.getByRole("status").last(), "The change is in force.");

  // By keyboard, on a phone.
  const erin = await visit("erin", NARROW);
  await erin.open("tenants");
  await refusedChange(
    erin,
    "Take on a tenant",
    { Name: "water", GPUs: "13" },
    422,
    "only 12 GPUs to divide",
  );
  await erin.page.keyboard.press("Escape");
  await erin.main.getByRole("button", { name: "Take on a tenant" }).focus();
  await erin.page.keyboard.press("Enter");
  for (const text of ["water", "Water Lab", "", "alice"]) {
    await erin.page.keyboard.type(text);
    await erin.page.keyboard.press("Tab");
  }
  await enter(erin.dialog, { GPUs: "2", Amount: "100" });
  await erin.page.keyboard.press("Enter");
  await erin.shows(
    erin.dialog,
    "create tenant water in science",
    "grant of 100 GPU hours",
    "1 user: alice",
  );
  await erin.assertFits();
  await erin.assertAccessible();
  await erin.picture("erin 400 plan of a tenant");
  await confirm(erin);
  await erin.shows(erin.main, "Water Lab, part of science");

  const alice = await visit("alice");
  await alice.open("tenants/water/members");
  await change(alice, "Add a member", { User: "bob" }, "add user bob to water-main");
  await admitted("bob", "-t 5");
  shell("bob", "sbatch --wait -J first -t 5 -p gpu --gpus=1 --wrap 'sleep 2'");

  await erin.open("tenants/water/terms");
  await change(erin, "Edit project water-main", { Amount: "150" }, "gpu_hours: 100 → 150");
  await change(
    erin,
    "Add a project",
    { Name: "course", Amount: "40", "For each member": "20" },
    "add project course",
  );
  await change(erin, "Edit the prices", { GPUs: "90" }, "gpus: not set → 90");
  await tour(erin, [
    ["tenants/water/terms", "150 GPU hours", "20 GPU hours for each member", "90 USD per hour"],
    ["budgets/water-main", "Burn-down", "150"],
  ]);
  await erin.open("tenants/water/terms");
  await change(erin, "Retire project course", null, "retire project course in water");
  await refused("bob", "-A course", "project course is retired");
}

export async function requests(visit) {
  const bob = await visit("bob", NARROW);
  const ask = async (fields) => {
    await bob.open("requests");
    await press(bob.main, "Ask for more");
    await enter(bob.dialog, fields);
    await bob.assertAccessible();
    await press(bob.dialog, "Ask");
    await bob.shows(bob.main, fields.Reason);
  };
  await ask({
    What: "The budget of water-main",
    "New total": "9000",
    Until: "14d",
    Reason: "<b>more</b>",
  });
  await ask({
    What: "The quota of water: GPUs",
    "New total": "8",
    Until: "14d",
    Reason: "a deadline",
  });
  await refused("bob", "-t 5 -p gpu --gpus=8", "quota");

  const erin = await visit("erin");
  await tour(erin, [
    ["requests", "a quota of 8 gpus for water", "Now 2 GPUs", "GPU-hours", "<b>more</b>"],
  ]);
  await press(erin.main, "Decline request 1");
  await confirm(erin, "not this year");
  await press(erin.main, "Grant request 2");
  await erin.shows(erin.dialog, "gpus: 2 → 8", "2 users: alice, bob");
  await erin.picture("erin 1280 plan of a grant");
  await press(erin.dialog, "Back");
  await enter(erin.dialog, {
    Until: new Date(Date.now() + 30_000).toISOString().slice(0, 19) + "Z",
  });
  await check(erin, "grant request 2");
  await confirm(erin);
  assert.equal(quota(), "gres/gpu=8");
  await admitted("bob", "-t 5 -p gpu --gpus=8");
  await tour(erin, [["endings", "tenants.water.quota.gpus", "within a day"]]);
  await tour(bob, [["requests", "granted", "not this year"]]);

  await eventually(() => assert.equal(quota(), "gres/gpu=2"));
  await refused("bob", "-t 5 -p gpu --gpus=8", "quota");
}

export async function guarantee(visit) {
  const frank = await visit("frank");
  await frank.open("tenants/science/terms");
  await press(frank.main, "Edit the guarantee");
  await enter(frank.dialog, { GPUs: "8" });
  await check(frank, "It will not be in force at once");
  await enter(frank.dialog, { Reason: "they have paid for a node" });
  await press(frank.dialog, "Confirm");
  await frank.shows(frank.dialog, "is waiting", "stenant slurm-conf");
}

export async function lending(visit) {
  const erin = await visit("erin");
  await erin.open("tenants/water/terms");
  await refusedChange(erin, "Edit the guarantee", { GPUs: "9" }, 422, "its own is 8 GPUs");
  await enter(erin.dialog, { GPUs: "1" });
  await check(erin, "gpus: not set → 1");
  await confirm(erin);

  const start = () => shell("bob", "sbatch -Q -t 5 -p gpu --gpus=1 --wrap 'sleep 300'");
  await eventually(() => assert.match(shell("bob", "stenant me"), /guarantee/i));
  await inForce();
  start();
  start();
  await eventually(() =>
    assert.equal(shell("root", "squeue -ht R -o %P | sort | xargs"), "gpu@-borrow gpu@water"),
  );
  shell("root", "stenant tick");

  const drawn = (name) =>
    erin.main.getByRole("img", { name }).evaluate((canvas) => {
      const { labels, datasets } = window.Chart.getChart(canvas).data;
      return labels.map((label, at) => [label, ...datasets.map((it) => it.data[at])]);
    });
  await eventually(async () => {
    await erin.open("lending?tenant=water&days=1");
    assert.deepEqual(await drawn("Now"), [["water", 1, 0, 0, 1]]);
  });
  assert.deepEqual(
    (await drawn("Over time")).findLast((it) => it[1] !== null).slice(1),
    [1, 0, 0, 1],
  );
  await tour(erin, [["lending", "Guarantees", "science"]]);
  await tour(await visit("frank", NARROW), [
    ["lending?days=1", "Over time"],
    ["tenants", "department"],
  ]);
}

export async function end(visit) {
  const erin = await visit("erin");
  const invoiced = () => tour(erin, [["invoices/water?lines=jobs", "first", /Total: (?!0\.00)/]]);
  await invoiced();

  const waiting = shell("bob", "sbatch --parsable -t 5 --begin=now+1hour --wrap true");
  await erin.open("tenants/water/terms");
  await press(erin.main, "Retire the tenant");
  await erin.shows(
    erin.dialog,
    "2 users: alice, bob",
    `1 job: ${waiting}`,
    /[1-9]\d* of \d+ jobs since/,
  );
  await erin.picture("erin 1280 plan of retiring");
  await confirm(erin);
  await refused("bob", "-A water -t 5", "tenant water is retired");
  await invoiced();
  await tour(erin, [
    ["tenants", "1 tenant,"],
    ["tenants?retired=yes", "retired"],
    ["tenants/water/terms", "Restore"],
    ["tenants/water", "retired"],
  ]);
  assert.equal(
    shell("root", "ls /etc/slurm/tenancy.d; grep -c 'tenants: {}' /etc/slurm/tenancy.yaml"),
    "stenant-overlay.yaml\n1",
  );
}
