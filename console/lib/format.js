// Numbers, sizes, times and money in words.

/** @import { Resources } from "../types.js" */

export const NONE = "–";

const numbers = [0, 1, 2].map((n) => new Intl.NumberFormat("en", { maximumFractionDigits: n }));
const calendar = new Intl.DateTimeFormat("en", { month: "short", day: "numeric", timeZone: "UTC" });

/** With fewer decimals the larger it is. @param {number | string | null | undefined} value */
export function number(value) {
  if (typeof value !== "number") return value ?? NONE;
  return /** @type {Intl.NumberFormat} */ (numbers[value >= 100 ? 0 : value >= 1 ? 1 : 2]).format(
    value,
  );
}

/** @param {number} figure @param {string} noun */
export function count(figure, noun) {
  return `${number(figure)} ${noun}${figure === 1 ? "" : "s"}`;
}

/** @param {number} mib */
export function size(mib) {
  const units = ["MiB", "GiB", "TiB", "PiB"];
  const step = Math.min(Math.floor(Math.log2(Math.max(mib, 1)) / 10), units.length - 1);
  return `${number(mib / 1024 ** step)} ${units[step]}`;
}

/** Its two largest units, such as "2d 4h". @param {number} seconds */
export function duration(seconds) {
  const [d, h, m] = [seconds / 86400, (seconds / 3600) % 24, (seconds / 60) % 60].map(Math.floor);
  if (d) return h ? `${d}d ${h}h` : `${d}d`;
  if (h) return m ? `${h}h ${m}m` : `${h}h`;
  return m ? `${m}m` : `${Math.max(Math.floor(seconds), 0)}s`;
}

/** In the browser's zone, as 2026-09-01 14:30. @param {number | null} seconds */
export function moment(seconds) {
  if (!seconds) return NONE;
  const offset = new Date(seconds * 1000).getTimezoneOffset() * 60;
  return new Date((seconds - offset) * 1000).toISOString().slice(0, 16).replace("T", " ");
}

/** "Sep 1" for 2026-09-01; any other name stays. @param {string} name */
export function day(name) {
  return /^\d{4}-\d\d-\d\d$/.test(name) ? calendar.format(new Date(name)) : name;
}

/**
 * The service's decimal text, with its digits grouped. It never becomes a float.
 * @param {string | undefined} figure @param {string} [currency]
 */
export function money(figure, currency) {
  if (figure === undefined) return NONE;
  return figure.replace(/\B(?=(\d{3})+\.)/g, ",") + (currency ? `\u00a0${currency}` : "");
}

/** To compare amounts of money. @param {string | undefined} figure */
export function cents(figure) {
  return BigInt(figure?.replace(".", "") ?? 0);
}

/** @type {Map<string, string>} */
const NAMES = new Map(
  Object.entries({
    cpus: "CPUs",
    memory: "Memory",
    gpus: "GPUs",
    nodes: "Nodes",
    members: "Members",
    running_jobs: "Running jobs",
    queued_jobs: "Queued jobs",
    jobs: "Jobs",
    run_time: "Run time",
    billing: "Service units",
    users: "Users",
    service_accounts: "Service accounts",
  }),
);

/** Of a resource or a metered category. @param {string} key */
export function resourceName(key) {
  return (
    NAMES.get(key) ??
    key
      .replace(/^gpus:(.*)/, "$1 GPUs")
      .replace(/^gres\//, "")
      .replace(/^storage\//, "Storage: ")
  );
}

/** @param {string} resource @param {number | string | null | undefined} value */
export function amount(resource, value) {
  return resource === "memory" && typeof value === "number" ? size(value) : number(value);
}

/** @param {string | null} unit a budget's */
export function unitName(unit) {
  return unit === "gpu_hours" ? "GPU hours" : "SU";
}

/** @param {number | null} value @param {string | null} unit a budget's */
export function budgetAmount(value, unit) {
  return `${number(value)} ${unitName(unit)}`;
}

/** Such as "160 of 250 GiB". @param {string} resource @param {number | null} part @param {number} whole */
export function portion(resource, part, whole) {
  const [first, unit] = amount(resource, part).split(" ");
  const second = amount(resource, whole);
  return `${!part || !unit || second.endsWith(unit) ? first : `${first} ${unit}`} of ${second}`;
}

/** Such as "4 CPUs, 16 GiB, 1 × a100". @param {Resources} held */
export function resources(held) {
  const typed = (/** @type {string} */ key) =>
    Object.keys(held).some((it) => it.startsWith(`${key}:`));
  const words = Object.entries(held)
    .filter(([key, value]) => value && key !== "billing" && key !== "nodes" && !typed(key))
    .map(([key, value]) => {
      if (key === "memory") return size(value);
      if (key === "cpus" || key === "gpus") return count(value, key === "cpus" ? "CPU" : "GPU");
      return `${number(value)} × ${key.replace(/^gpus:|^gres\//, "")}`;
    });
  return words.map((it) => it.replaceAll(" ", "\u00a0")).join(", ") || NONE;
}

/** Any other first word may be a user's name or a key, whose case must stay. */
const OPENINGS = new RegExp(
  "^(an?|the|this|that|there|it|its|you|your|no|not|nothing|only|cannot|with|without|" +
    "as|all|each|for|in|on|other|some|unknown|" +
    "job|tenant|project|account|role|user|node|cluster|partition|spec|template|volume) ",
);

/** The service's messages begin in lower case. @param {string} text */
export function sentence(text) {
  const capital = OPENINGS.test(text) ? text.charAt(0).toUpperCase() + text.slice(1) : text;
  return /[.!?]$/.test(capital) ? capital : `${capital}.`;
}
