// Chromium on the console of a throw-away cluster. This runs inside the cluster, as root.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import axe from "axe-core";
import { chromium } from "playwright-core";

export const ORIGIN = "http://127.0.0.1:6825";
const DESKTOP = { width: 1280, height: 800 };
export const PHONE = { width: 360, height: 740 };

/** Long, since a loaded machine is no fault. */
const PATIENCE_MS = 60_000;

/** A line of shell, in the user's home. `output` has both streams. */
export function attempt(user, line, ...words) {
  const { status, stdout } = spawnSync(
    "/usr/local/lib/tenancy-cluster/inside",
    ["as", user, "sh", "-c", `exec 2>&1; ${line}`, "sh", ...words],
    { encoding: "utf8" },
  );
  return { ok: status === 0, output: stdout.trim() };
}

/** The same, for what must succeed. */
export function shell(user, line, ...words) {
  const { ok, output } = attempt(user, line, ...words);
  assert.ok(ok, `${user}$ ${line}\n${output}`);
  return output;
}

/** Tries until the check no longer throws. */
export async function eventually(check) {
  for (const end = Date.now() + PATIENCE_MS; ;) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() > end) throw error;
    }
    await new Promise((resolve) => setTimeout(resolve, 200));
  }
}

/** A browser's tab, which keeps a list of all that went wrong in it. */
class Tab {
  #faults = [];

  constructor(page, user) {
    this.user = user;
    this.page = page;
    this.main = page.getByRole("main");
    this.dialog = page.getByRole("dialog");
    page.on("pageerror", (error) => this.#faults.push(error.stack));
    page.on("console", (message) => {
      if (["error", "warning"].includes(message.type()))
        this.#faults.push(`${message.text()} (${message.location().url})`);
    });
    page.on("request", (request) => {
      if (new URL(request.url()).origin !== ORIGIN) this.#faults.push(`fetched ${request.url()}`);
    });
  }

  /** Waits until the page that the address names is drawn. */
  async settled() {
    await this.page.waitForSelector("main[aria-busy=false] h1");
  }

  /** Draws that page anew, such as "tenants/water?period=7d". */
  async open(path) {
    await this.page.evaluate((hash) => {
      history.pushState(null, "", hash);
      dispatchEvent(new Event("hashchange"));
    }, `#/${path}`);
    await this.settled();
  }

  /** Waits until that part of the page holds each text. */
  async shows(where, ...texts) {
    assert.ok(texts.length && texts.every(Boolean), "there is no text to look for");
    for (const text of texts)
      await eventually(async () => {
        const shown = await where.innerText();
        assert.ok(text.test?.(shown) ?? shown.includes(text), `expected ${text} in:\n${shown}`);
      });
  }

  /** Nothing scrolls sideways. */
  async assertFits() {
    const wide = await this.page.evaluate(() =>
      [document.documentElement, ...document.querySelectorAll(".scroller, dialog .body")]
        .filter((it) => it.checkVisibility() && it.scrollWidth > it.clientWidth)
        .map((it) => it.innerText.slice(0, 80)),
    );
    assert.deepEqual(wide, [], `${this.page.url()} scrolls sideways`);
  }

  /** By the rules of WCAG 2.2 AA that a program can check. */
  async assertAccessible() {
    if (!(await this.page.evaluate(() => "axe" in window))) await this.page.evaluate(axe.source);
    const { violations, passes } = await this.page.evaluate(() =>
      window.axe.run({
        preload: false,
        runOnly: ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"],
      }),
    );
    assert.ok(passes.length > 0);
    assert.deepEqual(
      violations.flatMap(({ id, nodes }) => nodes.map((it) => `${id}: ${it.html.slice(0, 120)}`)),
      [],
      `${this.page.url()} is not accessible`,
    );
  }

  /** With PICTURES set to a directory, it leaves one there for a person to look at. */
  async picture(name) {
    if (process.env.PICTURES)
      await this.page.screenshot({
        path: `${process.env.PICTURES}/${name.replace(/\W+/g, "-")}.png`,
        fullPage: true,
      });
  }

  /** Waits for so many faults with that text, and takes them off the list. */
  async hadFault(text, times = 1) {
    const isIt = (fault) => fault.includes(text);
    await eventually(() => assert.equal(this.#faults.filter(isIt).length, times, text));
    this.#faults = this.#faults.filter((it) => !isIt(it));
  }

  /** Chromium logs each answer that is no success as an error. */
  wasAnswered(status, times) {
    return this.hadFault(`responded with a status of ${status}`, times);
  }

  /** Empties the list. */
  takeFaults() {
    return this.#faults.splice(0);
  }
}

export function launch() {
  return chromium.launch({
    executablePath: shell("root", "command -v chromium-headless-shell || command -v chromium"),
    args: ["--disable-gpu"],
  });
}

/** Runs `scenario(visit)`, and fails if any tab had a fault. `visit(user)` gives a tab with that login. */
export async function play(browser, scenario) {
  const tabs = [];

  async function visit(user, options = {}) {
    const context = await browser.newContext({ viewport: DESKTOP, ...options });
    context.setDefaultTimeout(PATIENCE_MS);
    const tab = new Tab(await context.newPage(), user);
    tabs.push(tab);
    await tab.page.goto(user ? shell(user, "stenant login") : ORIGIN);
    await tab.settled();
    return tab;
  }

  try {
    await scenario(visit);
    assert.deepEqual(
      tabs.flatMap((it) => it.takeFaults()),
      [],
    );
  } catch (cause) {
    const states = tabs.map(async (tab) => [
      tab.page.url(),
      await tab.page.innerText("main", { timeout: 5000 }).catch(String),
      ...tab.takeFaults(),
    ]);
    throw new Error((await Promise.all(states)).flat().join("\n").replace(/\n+/g, " | "), {
      cause,
    });
  } finally {
    for (const context of browser.contexts()) await context.close();
  }
}
