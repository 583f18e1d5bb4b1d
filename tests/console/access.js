// Ways in: the login, the keyboard, and another site's page.

import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:http";
import { eventually, ORIGIN, PHONE, shell } from "./browser.js";
import { audited, overlay, press } from "./steps.js";

export async function login(visit) {
  const tab = await visit(null);
  await tab.shows(tab.main, "stenant login");
  const link = shell("erin", "stenant login");
  await tab.page.goto(link);
  await tab.shows(tab.main, "Overview");
  assert.doesNotMatch(tab.page.url(), /login=/);

  await press(tab.page, "Log out");
  await tab.shows(tab.main, "Log in");
  assert.deepEqual(JSON.parse(shell("erin", "stenant login --list --json")).logins, []);
  await tab.page.goto(link);
  await tab.shows(tab.main, "This link has been used");
  await tab.wasAnswered(401);

  await tab.page.goto(shell("erin", "stenant login"));
  await tab.shows(tab.main, "Overview");
  await tab.open("me");
  await tab.page.context().setOffline(true);
  await tab.open("me");
  await tab.shows(tab.main, "The service cannot be reached");
  await tab.page.context().setOffline(false);
  await tab.hadFault("ERR_INTERNET_DISCONNECTED");
  await press(tab.main, "Try again");
  await tab.shows(tab.main, "Water Lab");

  shell("erin", "stenant login --end all");
  await tab.open("me");
  await tab.shows(tab.main, "Your login has ended");
  await tab.wasAnswered(401);
}

export async function keyboard(visit) {
  const tab = await visit("hugo", { viewport: PHONE });
  const { keyboard: keys } = tab.page;
  const focused = () =>
    tab.page.evaluate(() => {
      const it = document.activeElement;
      return it.ariaLabel ?? it.labels?.[0]?.innerText ?? it.innerText;
    });
  const focusIs = (name) => eventually(async () => assert.equal(await focused(), name));
  async function use(name) {
    for (let presses = 0; (await focused()) !== name; presses++) {
      assert.ok(presses < 60, `Tab does not reach ${name}`);
      await keys.press("Tab");
    }
    const outline = await tab.page.evaluate(
      () => getComputedStyle(document.activeElement).outlineStyle,
    );
    assert.equal(outline, "solid", `the focus on ${name} cannot be seen`);
    await keys.press("Enter");
  }

  await use("Menu");
  await use("Tenants");
  await focusIs("Tenants");
  await use("earth");
  await focusIs("Seismology");
  await use("Limits");
  await tab.shows(tab.main, "Recycling");

  await use("Tighten limits");
  await focusIs("CPUs");
  await tab.assertFits();
  await keys.press("Escape");
  await tab.dialog.waitFor({ state: "detached" });
  await focusIs("Tighten limits");

  await keys.press("Enter");
  await focusIs("CPUs");
  await keys.type("7\n");
  await focusIs("Reason");
  await tab.assertFits();
  await keys.type("no mouse\n");
  await tab.shows(tab.main, "CPUs per job");
  await focusIs("Tighten limits");
  assert.equal(audited("no mouse")[0].actor, "hugo");
}

export async function otherSite(visit) {
  const tab = await visit("frank");
  const url = `${ORIGIN}/api/v1/overlay`;
  const body = JSON.stringify({
    changes: [{ action: "set", path: ["specs", "foreign"], value: { cpus: "1" } }],
    reason: "sent by a page=",
  });
  const isMade = () => overlay().some((it) => it.path.includes("foreign"));

  // On the same host, the nearest that another site can be: cookies would be shared.
  const site = createServer((_, response) => {
    response.setHeader("Content-Type", "text/html");
    response.end(`<iframe src="${ORIGIN}/"></iframe>
      <form method=post enctype=text/plain action="${url}"><input></form>`);
  });
  await once(site.listen(0, "127.0.0.1").unref(), "listening");
  const page = await tab.page.context().newPage();
  const said = [];
  page.on("console", (message) => said.push(message.text()));
  await page.goto(`http://127.0.0.1:${site.address().port}/`);
  await eventually(() => assert.match(said.join(), /frame-ancestors/));

  const seen = await page.evaluate(
    async (request) => {
      const post = (more) =>
        fetch(request.url, {
          method: "POST",
          body: request.body,
          credentials: "include",
          ...more,
        }).then(
          (response) => response.status,
          () => 0,
        );
      const json = { headers: { "Content-Type": "application/json" } };
      return [localStorage.length, await post({ mode: "no-cors" }), await post(json)];
    },
    { url, body },
  );
  assert.deepEqual(seen, [0, 0, 0]);
  const [answer] = await Promise.all([
    page.waitForResponse(url),
    page.locator("input").evaluate((input, text) => {
      [input.name, input.value] = text.split("=");
      input.form.submit();
    }, body),
  ]);
  assert.equal(answer.status(), 401);
  assert.ok(!isMade());

  // The request was a good one: the console's own page can make it.
  await tab.page.evaluate(async (text) => {
    await (await import("/lib/routes.js")).changePolicy(JSON.parse(text));
  }, body);
  assert.ok(isMade());
}
