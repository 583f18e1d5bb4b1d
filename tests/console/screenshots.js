// The pictures of docs/service.md: see contrib/showcase/screenshots.

import { launch, PHONE, play } from "./browser.js";
import { check, enter, press } from "./steps.js";

const browser = await launch();
await play(browser, async (visit) => {
  const shoot = (tab, name) => tab.page.screenshot({ path: `/var/tmp/pictures/${name}.png` });

  const frank = await visit("frank", { viewport: { width: 1280, height: 824 } });
  await shoot(frank, "overview");

  const alice = await visit("alice", { viewport: { width: 1280, height: 1084 } });
  await alice.open("tenants/water");
  await shoot(alice, "tenant");

  await frank.page.setViewportSize({ width: 1280, height: 660 });
  await frank.open("tenants/fire/limits");
  await press(frank.main, "Edit the quota of the tenant");
  await enter(frank.dialog, { GPUs: "6" });
  await check(frank, "gres/gpu");
  await enter(frank.dialog, { Reason: "two more GPUs until the conference" });
  await shoot(frank, "plan");

  const bob = await visit("bob", { viewport: { width: 1280, height: 704 } });
  await bob.open("submit");
  await enter(bob.main, { "Job name": "train", Partition: "gpu", "Time limit": "2-0", GPUs: "4" });
  await bob.shows(bob.main, "Refused", "4 GPUs");
  await shoot(bob, "job-form");

  const phone = await visit("charlie", { viewport: PHONE, colorScheme: "dark" });
  await phone.open("tenants/fire");
  await shoot(phone, "phone");
});
await browser.close();
