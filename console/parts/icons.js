// Line drawings on a grid of 24 by 24.
const PATHS = {
  overview: "M4 4h7v9H4zM15 4h5v5h-5zM15 13h5v7h-5zM4 17h7v3H4z",
  tenants: "M5 20V5h9v15M14 10h5v10M3 20h18M8.5 9h2M8.5 13h2",
  lending: "M4 8h14M15 5l3 3l-3 3M20 16H6M9 13l-3 3l3 3",
  budgets: "M4 4v16h16M7 7l4 5l3 1l5 4",
  requests: "M4 5h16v11h-9l-4 4v-4H4zM12 8v5M9.5 10.5h5",
  endings: "M4 6h16v14H4zM4 10h16M8 4v4M16 4v4M10 15h4",
  prices: "M4 4h8l8 8l-8 8l-8-8zM8.5 8.5h.5",
  usage: "M4 4v16h16M9 16v-5M13.5 16V7M18 16v-3",
  waste: "M7 4h10M7 20h10M8 4c0 8 8 8 8 16M16 4c0 8-8 8-8 16",
  invoices: "M6 4h12v16H6zM9 8h6M9 12h6M12 16h3",
  jobs: "M9 6h11M9 12h11M9 18h11M4 6h1M4 12h1M4 18h1",
  submit: "M4 5h16v14H4zM8 10l2.5 2L8 14M13 15h3",
  me: "M12 4a4 4 0 1 0 0 8a4 4 0 0 0 0-8M5 20c1-6 13-6 14 0",
  clusters: "M12 4l8 4l-8 4l-8-4zM4 12l8 4l8-4M4 16l8 4l8-4",
  nodes: "M4 5h16v6H4zM4 13h16v6H4zM7.5 8h.5M7.5 16h.5",
  specs: "M7 7h10v10H7zM10 4v3M14 4v3M10 17v3M14 17v3M4 10h3M4 14h3M17 10h3M17 14h3",
  templates: "M5 7c0-4 14-4 14 0s-14 4-14 0v10c0 4 14 4 14 0V7M5 12c0 4 14 4 14 0",
  changes: "M5 19l1-4L16 5l3 3L9 18zM14 7l3 3",
  audit: "M12 4a8 8 0 1 0 0 16a8 8 0 0 0 0-16M12 8v4l3 2",
};

/** @typedef {keyof typeof PATHS} IconName */

/** @param {IconName} name */
export function icon(name) {
  const namespace = "http://www.w3.org/2000/svg";
  const svg = document.createElementNS(namespace, "svg");
  svg.setAttribute("viewBox", "0 0 24 24");
  svg.setAttribute("class", "icon");
  svg.setAttribute("aria-hidden", "true");
  svg.appendChild(document.createElementNS(namespace, "path")).setAttribute("d", PATHS[name]);
  return svg;
}
