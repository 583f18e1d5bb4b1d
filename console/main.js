// Shows the page that the URL names, to whoever is logged in.

import { byId, fill, h, keepingFocus } from "./lib/dom.js";
import { here, reload } from "./lib/place.js";
import { readCaller } from "./lib/routes.js";
import {
  forgetLogin,
  hasStatus,
  isLoggedIn,
  logIn,
  policyFault,
  ServiceError,
  TOKEN_KEY,
} from "./lib/service.js";
import { loggedOut } from "./pages/logged-out.js";
import { button, heading, link, notice, problem } from "./parts/layout.js";
import { showSide } from "./parts/side.js";
import { toast } from "./parts/toast.js";

/** @import { Caller, Page } from "./types.js" */
/** @import { Child } from "./lib/dom.js" */

const REFRESH_MS = 15_000;

/** Paths, in which * is a name; the file in pages/; and whether it keeps itself up to date. @type {[string, string, "live"?][]} */
const PAGES = [
  ["", "overview", "live"],
  ["overview", "overview", "live"],
  ["tenants", "tenants"],
  ["tenants/*", "tenant", "live"],
  ["tenants/*/members", "tenant-members"],
  ["tenants/*/limits", "tenant-limits"],
  ["tenants/*/volumes", "tenant-volumes"],
  ["tenants/*/terms", "tenant-terms"],
  ["lending", "lending", "live"],
  ["budgets", "budgets"],
  ["budgets/*", "budget"],
  ["endings", "endings"],
  ["requests", "requests", "live"],
  ["prices", "prices"],
  ["usage", "usage"],
  ["waste", "waste"],
  ["invoices", "invoices"],
  ["invoices/*", "invoice"],
  ["clusters", "clusters"],
  ["nodes", "nodes"],
  ["nodes/*", "node", "live"],
  ["jobs", "jobs", "live"],
  ["jobs/*", "job", "live"],
  ["submit", "submit"],
  ["specs", "specs"],
  ["me", "me"],
  ["templates", "templates"],
  ["changes", "changes"],
  ["audit", "audit"],
];

const main = byId("page");
/** @type {Caller | undefined} */
let caller;
/** @type {string | undefined} */
let shownPath;
let latest = 0;
/** Asking again for a page that was refused would not help. */
let isRefused = false;

function findPage() {
  const pattern = here()
    .steps.map((step, at) => (at === 1 ? "*" : step))
    .join("/");
  return PAGES.find(([path]) => path === pattern);
}

/** @param {Caller} who */
async function build(who) {
  const { steps, query } = here();
  const file = findPage()?.[1];
  if (!file) throw new ServiceError(404, "there is no such page");
  /** @type {{default: Page}} */
  const page = await import(`./pages/${file}.js`).catch(() => {
    throw new Error("the page could not be fetched from the service");
  });
  const content = await page.default({ caller: who, name: steps[1] ?? "", query });
  const fault = policyFault();
  return [
    fault && notice("warn", `The last good policy is in force until this is mended: ${fault}`),
    content,
  ];
}

/** @param {unknown} error */
function failurePage(error) {
  if (hasStatus(error, 401)) {
    const page = loggedOut(isLoggedIn() && "Your login has ended.");
    forgetLogin();
    showSide((caller = undefined));
    return page;
  }
  if (!(error instanceof ServiceError)) console.error(error);
  const refusal = hasStatus(error, 404) ? "Not found" : hasStatus(error, 403) && "Not allowed";
  isRefused = Boolean(refusal);
  // A browser fetches a module that has failed only once the whole document is loaded anew.
  const retry = error instanceof ServiceError ? reload : () => location.reload();
  return [
    heading(refusal || "This page cannot be shown"),
    problem(error),
    h("p", {}, refusal ? link("Go to the overview", []) : button("Try again", retry)),
  ];
}

/** A new page takes the focus; one that is drawn again leaves it where it was. @param {Child} content */
function present(content) {
  const path = caller ? here().steps.join("/") : "logged out";
  keepingFocus(main, () => fill(main, content));
  const title = main.querySelector("h1");
  document.title = `${title?.textContent} · slurm-tenancy`;
  if (shownPath !== undefined && path !== shownPath) {
    scrollTo(0, 0);
    title?.focus({ preventScroll: true });
  }
  shownPath = path;
  main.ariaBusy = "false";
}

async function show() {
  const turn = ++latest;
  const secret = /^#login=(.*)/.exec(location.hash)?.[1];
  main.ariaBusy = "true";
  isRefused = false;
  if (secret !== undefined) return enter(secret);
  try {
    const who = caller ?? (await readCaller());
    if (turn !== latest) return;
    showSide((caller = who));
    const content = await build(who);
    if (turn === latest) present(content);
  } catch (error) {
    if (turn === latest) present(failurePage(error));
  }
}

function showAfresh() {
  caller = undefined;
  show();
}

/** @param {string} secret */
async function enter(secret) {
  history.replaceState(null, "", "#/");
  try {
    await logIn(secret);
  } catch (error) {
    const why = hasStatus(error, 401)
      ? "This link has been used, or has expired."
      : "The service did not take this link.";
    if (!isLoggedIn()) return present(loggedOut(why));
    toast(why);
  }
  showAfresh();
}

/** Drawing the page again would take away what the user is reading or typing. */
function isInUse() {
  const list = CSS.supports("selector(:open)") ? "select:open" : "select:focus";
  return (
    main.ariaBusy === "true" ||
    getSelection()?.type === "Range" ||
    Boolean(document.querySelector(".tail")?.scrollTop) ||
    document.querySelector(`dialog, details[open], input:focus, canvas:hover, ${list}`) !== null
  );
}

async function refresh() {
  if (!caller || isRefused || !findPage()?.[2] || document.hidden || isInUse()) return;
  const [turn, address] = [latest, location.hash];
  const content = await build(caller).catch((error) => {
    if (hasStatus(error, 401)) return failurePage(error);
    toast("The page could not be brought up to date.");
    return null;
  });
  if (content && turn === latest && address === location.hash && !isInUse()) present(content);
}

async function keepRefreshing() {
  await refresh();
  setTimeout(keepRefreshing, REFRESH_MS);
}

addEventListener("hashchange", () => {
  document.querySelector("dialog")?.close();
  show();
});
addEventListener("console:reload", showAfresh);
addEventListener("storage", ({ key }) => key === TOKEN_KEY && showAfresh());
show();
setTimeout(keepRefreshing, REFRESH_MS);
