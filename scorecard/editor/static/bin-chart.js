// The fine classes under their bins: bad rates and intervals above, counts below.

import { chartWidth, fitted, hand, help, rateScale, rowName, toggle } from "./bin-controls.js";
import { cutHandles, splitters } from "./bin-cuts.js";
import { count, exact, h, percent, svg } from "./dom.js";
import { errorAt } from "./store.js";

/** @import { Characteristic, Tally } from "./types" */
/** @typedef {ReturnType<typeof layOut>} Layout */
/** @typedef {ReturnType<typeof rateScale>} Scale */

const [LEFT, GAP] = [44, 12];
const [HEAD, RATES_TOP, RATES_BOTTOM, COUNTS_TOP, FOOT, HEIGHT] = [2, 32, 202, 214, 250, 278];

const compact = new Intl.NumberFormat("en", { notation: "compact" }).format;

/** Fine classes stand side by side at one width. Codes and blanks stand apart, and wider. @param {Characteristic} shown */
function layOut(shown) {
  const width = chartWidth();
  const fine = shown.fine.filter((one) => one.row < shown.ordinary);
  const apart = shown.rows.flatMap((row, i) => (i >= shown.ordinary && row.count ? [i] : []));
  const each = Math.min(58, width / 3 / (apart.length || 1));
  const right = width - 2 - (apart.length && apart.length * each + GAP);
  const step = (right - LEFT) / (fine.length || 1);
  /** The edge before a fine class. @param {number} edge */
  const x = (edge) => LEFT + edge * step;
  /** The first fine class of each bin, and then the end. */
  const starts = Array.from({ length: shown.ordinary + 1 }, (_, row) => fine.filter((one) => one.row < row).length);
  const bands = [
    ...starts.slice(1).map((end, row) => ({ row, from: x(starts[row]), to: x(end) })),
    ...apart.map((row, i) => ({ row, from: right + GAP + i * each, to: right + GAP + (i + 1) * each - 2 })),
  ];
  return { width, fine, step, x, starts, bands, top: HEAD, bottom: FOOT };
}

/** @param {string} label @param {Tally} tally */
const tip = (label, tally) =>
  svg(
    "title",
    null,
    `${label}\n${count(tally.count)} applicants (${percent(tally.share)}), ${count(tally.bads)} bad\n`,
    `Bad rate ${percent(tally.bad_rate)} (${percent(tally.low)} to ${percent(tally.high)})`,
  );

/** @param {Scale} scale @param {number} left @param {number} right */
export const rateAxis = (scale, left, right) =>
  svg(
    "g",
    { class: "inert" },
    scale.ticks.map((rate) => [
      svg("line", { class: "gridline", x1: left, x2: right, y1: scale.y(rate), y2: scale.y(rate) }),
      svg("text", { x: left - 6, y: scale.y(rate) + 4, "text-anchor": "end" }, percent(rate, scale.digits)),
    ]),
  );

/** @param {Characteristic} shown @param {Layout["bands"][number]} band @param {Scale} scale */
function bin(shown, { row, from, to }, scale) {
  const one = shown.rows[row];
  const [middle, width, ordinary] = [(from + to) / 2, to - from, row < shown.ordinary];
  const name = ordinary ? String(row + 1) : one.joined_to === null ? "" : `→ ${one.joined_to + 1}`;
  const points = one.points === null || width < (name ? 66 : 44) ? "" : `${exact(one.points)} pts`;
  const [high, low, rate] = [one.high, one.low, one.bad_rate].map(scale.y);
  return svg(
    "g",
    { class: `band${row % 2 && ordinary ? " odd" : ""}${hand.rows.has(row) ? " picked" : ""}` },
    svg("rect", { class: "ground", x: from, width, y: HEAD, height: FOOT - HEAD }),
    svg(
      "g",
      { class: "head", onclick: () => ordinary && toggle(hand.rows, row) },
      tip(`${rowName(shown, row)}${ordinary ? `: ${one.label}` : ""}`, one),
      svg("rect", { x: from, width, y: HEAD, height: 20 }),
      width > 9 && svg("text", { x: middle, y: 16 }, svg("tspan", null, name), name && points && " · ", points),
    ),
    one.bad_rate !== null && [
      svg("rect", { class: "interval", x: from, width, y: high, height: low - high }),
      svg("line", { class: "rate", x1: from, x2: to, y1: rate, y2: rate }),
    ],
    !ordinary && svg("text", { x: middle, y: FOOT + 17, "text-anchor": "middle" }, fitted(one.label, width + 4)),
  );
}

/** @param {Tally & { label: string }} one @param {number} from @param {number} width @param {Scale} scale @param {number} most */
function fineClass(one, from, width, scale, most) {
  const [x, y] = [from + width / 2, scale.y(one.bad_rate)];
  const [bar, thick] = [Math.min(one.count / most, 1) * (FOOT - COUNTS_TOP), Math.min(width * 0.72, 34)];
  return svg(
    "g",
    { class: width < 5 ? "fine dense" : "fine" },
    tip(one.label, one),
    svg("rect", { class: "reach", x: from, width, y: HEAD + 20, height: FOOT - HEAD - 20 }),
    svg("rect", { class: "count", x: x - thick / 2, width: thick, y: FOOT - bar, height: bar }),
    one.count > most && svg("text", { x, y: COUNTS_TOP - 2, "text-anchor": "middle" }, `↑ ${compact(one.count)}`),
    one.bad_rate !== null && [
      svg("line", { x1: x, x2: x, y1: scale.y(one.low), y2: scale.y(one.high) }),
      one.bad_rate > scale.limit
        ? svg("path", { d: `M${x - 3.5} ${y + 2}h7l-3.5 -7z` })
        : svg("circle", { cx: x, cy: y, r: width < 8 ? 1.8 : 2.6 }),
    ],
  );
}

/** Names under levels, on two lines where one is too short for them. @param {Layout} layout */
function levelNames({ fine, step, x }) {
  const lines = fine.every(({ label }) => fitted(label, step - 4) === label) ? 1 : 2;
  return fine.map((one, i) =>
    svg(
      "text",
      { x: x(i + 0.5), y: FOOT + 12 + (i % lines) * 12, "text-anchor": "middle" },
      fitted(one.label, step * lines - 6),
    ),
  );
}

/** Values at the edges that have room between the cuts. @param {Layout} layout */
function valueTicks({ fine, x, starts }) {
  const room = 22 + 7 * Math.max(...fine.map((one) => String(one.lower ?? "").length));
  const taken = starts.slice(1, -1).map(x);
  return fine.map(({ lower }, edge) => {
    if (lower === null || hand.moving || taken.some((other) => Math.abs(other - x(edge)) < room)) return null;
    taken.push(x(edge));
    return svg(
      "g",
      null,
      svg("line", { class: "tick", x1: x(edge), x2: x(edge), y1: FOOT, y2: FOOT + 4 }),
      svg("text", { x: x(edge), y: FOOT + 17, "text-anchor": "middle" }, lower),
    );
  });
}

const legend = () =>
  h(
    "p",
    { class: "legend hint" },
    h("span", { class: "of-bin" }, "Bad rate of a bin"),
    h("span", { class: "of-fine" }, "of a fine class, with 95% intervals"),
    h("span", { class: "of-all" }, "of all"),
    h("span", { class: "of-count" }, "Applicants"),
  );

/** @param {Characteristic} shown */
export function binChart(shown) {
  const layout = layOut(shown);
  const { width, fine, step, x, bands } = layout;
  // A class of a few applicants may run off the top, so that it does not flatten the rest.
  const telling = [...shown.rows, ...fine].filter((one) => (one.share ?? 0) >= 0.005);
  const rates = [
    ...telling.map((one) => one.high ?? 0),
    ...shown.rows.slice(0, shown.ordinary).map((row) => row.bad_rate ?? 0),
  ];
  const scale = rateScale(Math.max(shown.bad_rate, ...rates), RATES_TOP, RATES_BOTTOM);
  const apart = bands.slice(shown.ordinary);
  const most = Math.max(1, ...fine.map((one) => one.count));
  const overall = scale.y(shown.bad_rate);
  return h(
    "section",
    { id: "bin-chart" },
    legend(),
    svg(
      "svg",
      {
        viewBox: `0 0 ${width} ${HEIGHT}`,
        role: "group",
        "aria-label": `Bad rates of the fine classes of ${shown.name}`,
      },
      svg(
        "g",
        null,
        bands.map((band) => bin(shown, band, scale)),
      ),
      rateAxis(scale, LEFT, width - 2),
      svg("line", { class: "overall inert", x1: LEFT, x2: width - 2, y1: overall, y2: overall }),
      svg("text", { x: LEFT - 6, y: COUNTS_TOP + 8, "text-anchor": "end" }, compact(most)),
      svg(
        "g",
        null,
        fine.map((one, i) => fineClass(one, x(i), step, scale, most)),
      ),
      svg(
        "g",
        null,
        apart.map(({ row, from, to }) => fineClass(shown.rows[row], from, to - from, scale, most)),
      ),
      svg("g", null, shown.type === "number" ? valueTicks(layout) : levelNames(layout)),
      splitters(shown, layout),
      cutHandles(shown, layout),
    ),
    errorAt("bin-chart"),
    help("Drag a cut, or click between two classes to add one. On a cut: `←` `→` move, `Delete` merges."),
  );
}
