// Looking at the pages, as each kind of person.

import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { eventually, PHONE, shell } from "./browser.js";
import { enter, press, tour } from "./steps.js";

const jobCalled = (name) => `jobs/${shell("root", `squeue -ho %i -n ${name}`)}`;

export async function platform(visit) {
  const tab = await visit("frank", { viewport: PHONE });
  const pages = [
    ["overview", "All clusters and all tenants", /Running jobs\s+6/, "10 of 16"],
    ["tenants", "Water Lab", "Seismology", "4 of 4"],
    ["tenants/water", "Flood forecasts", /[1-9][\d,]* used/, "5 of 8", "TiB"],
    ["tenants/air", "There is no project to show", "The tenant has no volumes"],
    ["tenants/water/members", "gina@example.org", "by group water"],
    ["tenants/water/limits", "GPUs: 8", "idle for 30m (CPU below 5%)"],
    ["tenants/water/volumes", "--volume=tmp", "library"],
    [
      "tenants/water/terms",
      "60000 SU a quarter",
      "1200 GPU hours for each member",
      "2.50 USD per hour",
    ],
    ["lending", "No guarantee holds here"],
    ["budgets", "Flood forecasts", "SU left"],
    ["budgets/pilot", "Burn-down", "Shares of pilot", "Cost (USD)"],
    ["endings?days=all", "the membership of ines in water", "the grant of project pilot"],
    ["requests", "a quota of 6 gpus for fire", "GPU-hours"],
    ["prices", "Storage: project-disk"],
    ["usage", "Cost by tenant", "earth", "h100 GPUs"],
    ["waste", "earth", "unmeasured"],
    ["invoices?period=last-month", "earth", /Total: [\d,.]+\sUSD/],
    ["invoices/water?period=last-month", "Water Lab", "GPU-hours"],
    ["invoices/water?period=last-month&lines=jobs", "job 10"],
    ["clusters", "The demo's cluster", "east"],
    ["nodes", "n2", "fabric=infiniband"],
    ["nodes/n1", "8 × a100", "downscale"],
    ["jobs", "tremors", "the quota of tenant fire allows 4 GPUs"],
    [jobCalled("downscale"), "gpu-small", "loss 0.9000"],
    ["specs", "Four H100 for training"],
    ["me", "My limits"],
    ["templates", "/local/scratch", "shared-nfs"],
    ["changes", "tenants › earth › quota › gpus", "in force"],
    ["audit", "paid for two more"],
  ];
  await tour(tab, pages);

  // He is in no tenant, so the verdict on his job is an alert.
  await tab.open("submit");
  await tab.shows(tab.main, "Refused");

  const loaded = await tab.page.evaluate(() =>
    performance.getEntriesByType("resource").map((it) => it.name.split("/pages/")[1]),
  );
  const files = readdirSync(new URL("../../console/pages", import.meta.url));
  assert.deepEqual(
    files.filter((it) => !loaded.includes(it)),
    [],
    "pages that this test leaves out",
  );
}

const OTHER_TENANTS = /fire|charlie|flame-front|Seismology|tremors|paid for two more/;

export async function tenantAdministrator(visit) {
  const tab = await visit("alice");
  await tour(
    tab,
    [
      ["overview", "the jobs and usage of water", /Running jobs\s+3/],
      ["tenants", "1 tenant,", "Water Lab"],
      ["tenants/water", "Flood forecasts", "gina"],
      ["tenants/water/members", "Add a member"],
      ["tenants/water/limits", "Tighten limits"],
      ["tenants/water/volumes", "Make a volume"],
      ["tenants/water/terms", "Flood forecasts"],
      ["budgets", "pilot"],
      ["budgets/climate", "Burn-down"],
      ["endings?days=all", "ines"],
      ["requests", "a budget of 3000 GPU hours for pilot"],
      ["usage?by=user", "bob", "gina"],
      ["waste", "gina"],
      ["invoices?period=last-month", "water"],
      ["me", "the membership of ines in water", "Your share"],
      ["nodes/n1", "downscale"],
      ["jobs?state=all", "downscale", "completed"],
      [jobCalled("downscale"), "Stop"],
      ["changes", "ines"],
      ["audit", "visits us until spring"],
    ],
    OTHER_TENANTS,
  );
  await tab.open("tenants/fire/members");
  await tab.shows(tab.main, "Not allowed");
  await tab.wasAnswered(403, 2);
}

export async function user(visit) {
  const tab = await visit("bob", { colorScheme: "dark" });
  await tour(
    tab,
    [
      ["overview", "Show mine"],
      ["tenants/water", "Regional climate models"],
      ["usage", "Cost by week"],
      ["clusters", "lab"],
      ["nodes", "n1"],
      ["nodes/n2", "8 × h100"],
      ["jobs", "downscale"],
      ["submit", "Admitted"],
      ["budgets", "climate"],
      ["requests", "No request is open"],
      ["specs", "Plan a job"],
      ["me", "role developer in tenant water", "climate-hi"],
    ],
    new RegExp(`${OTHER_TENANTS.source}|train-floods|gina|Edit|Remove|Add a `),
  );
  assert.doesNotMatch(await tab.page.getByRole("navigation").innerText(), /Audit|Changes/);
  for (const [path, status, title] of [
    ["audit", 403, "Not allowed"],
    [jobCalled("train-floods"), 404, "Not found"],
  ]) {
    await tab.open(path);
    await tab.shows(tab.main, title);
    await tab.wasAnswered(status);
  }

  shell("root", "useradd -l -m karl");
  await tour(
    await visit("karl"),
    [
      ["overview", "You are in no tenant"],
      ["tenants", "A tenant's administrator can add you"],
      ["usage", "Nothing was metered"],
      ["jobs", "There is no such job"],
      ["me", "You are not a member of any tenant"],
    ],
    /water|fire/,
  );
}

export async function figures(visit) {
  const tab = await visit("frank");
  const drawn = (name) =>
    tab.main.getByRole("img", { name }).evaluate((canvas) => {
      const pixels = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height).data;
      const { labels, datasets } = window.Chart.getChart(canvas).data;
      return { labels, heights: datasets[0].data, isBlank: !pixels.some(Boolean) };
    });

  // Last month's figures stand still.
  await tab.open("tenants/water?period=last-month");
  const usage = JSON.parse(
    shell("root", "stenant usage --json --tenant water --period last-month --by day"),
  );
  const jobs = usage.rows.map((row) => row.categories.find((it) => it.category === "jobs"));
  const chart = await drawn("Jobs over time");
  assert.ok(chart.heights.some((it) => it > 0));
  assert.deepEqual(
    chart.heights,
    jobs.map((it) => it?.usage ?? 0),
  );
  assert.ok(!chart.isBlank);
  assert.match((await drawn("Run time by partition")).labels.join(), /cpu: [\d,.]+ hours/);
  const cost = Number(usage.total.cost).toLocaleString("en", { minimumFractionDigits: 2 });
  await tab.shows(tab.main, `Cost (USD)\n${cost}`);

  const rowsAre = (...names) =>
    eventually(async () =>
      assert.deepEqual(await tab.main.locator("tbody th a").allInnerTexts(), names),
    );
  await tab.open("nodes");
  await enter(tab.main, { Tag: "rack=r2" });
  await rowsAre("n2");
  await tab.open("tenants");
  await press(tab.main, "Tenant");
  await rowsAre("air", "earth", "fire", "water");
  await enter(tab.main, { Search: "seismo" });
  await tab.page.reload();
  await rowsAre("earth");

  await tab.open("jobs?state=all");
  await press(tab.main, "Next");
  await tab.shows(tab.main, /51–\d+ of \d+/);
}
