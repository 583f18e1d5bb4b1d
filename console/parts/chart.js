// Charts, each with the same figures as a table.

import { h } from "../lib/dom.js";
import { empty } from "./layout.js";
import { table } from "./table.js";

/** @import { Chart, ChartConfiguration } from "chart.js" */

/**
 * @typedef {object} Series
 * @property {string} name
 * @property {(number | null)[]} heights only for drawing
 * @property {number} [colour] the number of one of the series' colours
 * @property {string[]} texts what is shown of each value
 */

/**
 * @typedef {object} Figures
 * @property {"columns" | "bars" | "ring" | "lines"} shape
 * @property {string} name
 * @property {string} by what the labels are
 * @property {string[]} labels
 * @property {Series[]} series
 * @property {string} [none] in place of nothing but zeros
 */

const COLOURS = 8;

/** The distribution's Chart.js, which index.html loads. */
const library = () => /** @type {{Chart?: typeof Chart}} */ (/** @type {unknown} */ (window)).Chart;

/** @param {Figures} figures @param {CSSStyleDeclaration} style @returns {ChartConfiguration<"bar" | "doughnut" | "line", (number | null)[]>} */
function configure({ shape, labels, series }, style) {
  const colour = (/** @type {number} */ at) => style.getPropertyValue(`--series-${at % COLOURS}`);
  const color = style.getPropertyValue("--muted");
  const line = style.getPropertyValue("--line");
  const ring = shape === "ring";
  const isWhole = series.every((it) => it.heights.every((height) => Number.isInteger(height ?? 0)));
  const labelAxis = {
    stacked: true,
    grid: { display: false, borderColor: line },
    ticks: { color, maxRotation: 0, autoSkipPadding: shape === "bars" ? 0 : 20 },
  };
  const valueAxis = {
    stacked: shape !== "lines",
    beginAtZero: true,
    grid: { color: line, drawBorder: false, drawTicks: false },
    ticks: {
      color,
      maxTicksLimit: 6,
      precision: isWhole ? 0 : undefined,
      maxRotation: 0,
      padding: 8,
    },
  };

  return {
    type: ring ? "doughnut" : shape === "lines" ? "line" : "bar",
    data: {
      labels: ring ? labels.map((it, at) => `${it}: ${series[0]?.texts[at]}`) : labels,
      datasets: series.map(({ name, heights, ...own }, at) => ({
        label: name,
        data: heights,
        backgroundColor: ring ? labels.map((_, slice) => colour(slice)) : colour(own.colour ?? at),
        borderColor:
          shape === "lines" ? colour(own.colour ?? at) : style.getPropertyValue("--card"),
        borderWidth: ring || shape === "lines" ? 2 : 0,
        pointRadius: heights.filter((it) => it !== null).length < 3 ? 3 : 0,
        borderRadius: 3,
        maxBarThickness: shape === "bars" ? 22 : 44,
      })),
    },
    options: {
      animation: false,
      locale: "en",
      maintainAspectRatio: false,
      ...(ring
        ? { cutout: "66%" }
        : {
            indexAxis: shape === "bars" ? "y" : "x",
            interaction: { mode: "index", intersect: false, axis: shape === "bars" ? "y" : "x" },
            scales:
              shape === "bars" ? { x: valueAxis, y: labelAxis } : { x: labelAxis, y: valueAxis },
          }),
      plugins: {
        legend: {
          display: ring || series.length > 1,
          position: "bottom",
          labels: { color, usePointStyle: true, boxWidth: 8, boxHeight: 8, padding: 16 },
        },
        tooltip: {
          callbacks: {
            label: ({ datasetIndex, dataIndex, label }) =>
              ring
                ? ` ${label}`
                : ` ${series[datasetIndex]?.name}: ${series[datasetIndex]?.texts[dataIndex]}`,
          },
        },
      },
    },
  };
}

/** Draws while it is in the document, so that a page that has gone leaves no chart behind. */
class Drawing extends HTMLElement {
  /** @type {Figures | undefined} */
  figures;
  /** @type {{destroy(): void} | undefined} */
  #chart;

  connectedCallback() {
    const Library = library();
    if (!Library || !this.figures) return;
    const canvas = h("canvas", {
      role: "img",
      "aria-label": `${this.figures.name}; the figures follow as a table`,
    });
    const style = getComputedStyle(this);
    this.replaceChildren(canvas);
    Library.defaults.font.family = style.fontFamily;
    this.#chart = new Library(canvas, configure(this.figures, style));
  }

  disconnectedCallback() {
    this.#chart?.destroy();
  }
}
customElements.define("chart-drawing", Drawing);

/** @param {Figures} figures */
export function chart(figures) {
  const { name, by, labels, series, none = "Nothing was metered in this period." } = figures;
  if (!series.some((it) => it.heights.some(Boolean))) return empty(none);

  const numbers = table({
    name,
    rows: [...labels.keys()],
    columns: [
      { title: by, cell: (at) => labels[at] },
      ...series.map((it) => ({
        title: it.name,
        kind: /** @type {const} */ ("number"),
        cell: (/** @type {number} */ at) => it.texts[at],
      })),
    ],
  });
  if (!library())
    return [
      h("p", { class: "muted" }, "Chart.js is not installed on the service's host."),
      numbers,
    ];
  return h(
    "div",
    { class: "chart" },
    Object.assign(new Drawing(), { figures }),
    h("details", {}, h("summary", { "data-key": `table of ${name}` }, "Show as a table"), numbers),
  );
}
