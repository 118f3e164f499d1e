// Whether the bins hold: their bad rates in each sample and period, with reversals marked.

import { rateAxis } from "./bin-chart.js";
import { binCount, button, chartWidth, edit, fitted, hand, rateScale, rowName } from "./bin-controls.js";
import { count, h, percent, svg } from "./dom.js";
import { errorAt } from "./store.js";

/** @import { Characteristic, Slice, State, Tally } from "./types" */

const [LEFT, RIGHT, TOP, BOTTOM] = [44, 52, 10, 190];
const FEWEST = 30;

/** @param {Slice[]} slices @param {boolean} slightToo */
const reversals = (slices, slightToo = false) =>
  slices.flatMap((slice) => slice.rows.filter((row) => row.reversed || (slightToo && row.slightly_reversed))).length;

/** @param {Tally} one */
const detail = (one) =>
  `${count(one.bads)} bad of ${count(one.count)}: ${percent(one.bad_rate)} (${percent(one.low)} to ${percent(one.high)})`;

/** The rate of a handful is left off the chart, and faint in the table. @param {Tally & { reversed?: boolean }} one */
const telling = (one) => one.count >= FEWEST || one.reversed;

/** A line for each bin, which should cross no other. @param {Characteristic} shown */
function periodChart({ periods, ordinary, name }) {
  const width = chartWidth();
  const step = (width - LEFT - RIGHT) / periods.length;
  /** @param {number} period */
  const x = (period) => LEFT + (period + 0.5) * step;
  const rates = periods.flatMap((period) =>
    period.rows.slice(0, ordinary).map((one) => (telling(one) && one.bad_rate) || 0),
  );
  const scale = rateScale(Math.max(...rates, 0.01), TOP, BOTTOM);
  const lines = Array.from({ length: ordinary }, (_, row) => {
    const points = periods.flatMap(({ rows, label }, i) =>
      telling(rows[row]) ? [{ one: rows[row], label, x: x(i), y: scale.y(rows[row].bad_rate) }] : [],
    );
    return { row, points, end: points.at(-1)?.y ?? BOTTOM };
  });
  // Names at the ends of the lines are pushed apart until each can be read.
  let floor = BOTTOM + 11;
  for (const line of [...lines].sort((a, b) => b.end - a.end)) {
    floor = Math.min(line.end, floor - 11);
    line.end = floor;
  }
  const top = Math.min(floor - 8, 0);
  const anyHeld = periods.some(({ sample }) => sample === "out_of_time");
  const every = Math.ceil(64 / step);
  return svg(
    "svg",
    {
      viewBox: `0 ${top} ${width} ${BOTTOM + 22 - top}`,
      role: "img",
      "aria-label": `Bad rates of the bins of ${name}, by period`,
    },
    periods.map(
      ({ sample }, i) =>
        sample === "out_of_time" &&
        svg("rect", { class: "held", x: x(i - 0.5), width: step, y: TOP, height: BOTTOM - TOP }),
    ),
    anyHeld && svg("text", { x: width - RIGHT - 4, y: BOTTOM - 5, "text-anchor": "end" }, "held back"),
    rateAxis(scale, LEFT, width - RIGHT),
    periods.map(
      ({ label }, i) =>
        i % every === 0 &&
        svg("text", { x: x(i), y: BOTTOM + 16, "text-anchor": "middle" }, fitted(label, step * every)),
    ),
    lines.map(({ row, points, end }) =>
      svg(
        "g",
        { class: `trend${hand.rows.has(row) ? " picked" : ""}`, style: `--depth: ${row / (ordinary - 1 || 1)}` },
        svg("polyline", { points: points.map((point) => `${point.x},${point.y}`).join(" ") }),
        points.map(({ one, label, x, y }) =>
          svg(
            "g",
            null,
            svg("title", null, `Bin ${row + 1}, ${label}\n${detail(one)}`),
            one.reversed
              ? svg("path", { d: `M${x} ${y - 5}l5 5l-5 5l-5 -5z` })
              : svg("circle", { cx: x, cy: y, r: 2.5 }),
          ),
        ),
        svg("text", { x: width - RIGHT + 6, y: end + 4 }, `bin ${row + 1}`),
      ),
    ),
  );
}

/** @param {Characteristic} shown @param {number} total */
function rateTable(shown, total) {
  const rows = shown.rows.flatMap((one, row) => (row < shown.ordinary || one.count ? [row] : []));
  /** @param {string} label @param {number} size @param {(Tally & { reversed?: boolean, slightly_reversed?: boolean })[]} tallies @param {string} kind */
  const line = (label, size, tallies, kind) =>
    h(
      "tr",
      { class: kind },
      h("th", { scope: "row" }, label),
      h("td", { class: "num muted" }, count(size)),
      rows.map((row) => {
        const one = tallies[row];
        const [kind, mark] = one.reversed ? ["reversed", "◆ "] : one.slightly_reversed ? ["slight", "◇ "] : ["", ""];
        return h(
          "td",
          { class: `num ${kind} ${telling(one) ? "" : "few"}`, title: detail(one) },
          mark,
          percent(one.bad_rate),
        );
      }),
    );
  /** @param {number} row */
  const heading = (row) =>
    h(
      "th",
      { class: "num", title: shown.rows[row].label },
      row < binCount(shown) ? `Bin ${row + 1}` : rowName(shown, row),
    );
  return h(
    "div",
    { class: "sideways" },
    h(
      "table",
      null,
      h(
        "thead",
        null,
        h("tr", null, h("th", null, "Bad rate in"), h("th", { class: "num" }, "Count"), rows.map(heading)),
      ),
      h(
        "tbody",
        null,
        line("Development", total, shown.rows, "sample"),
        shown.samples.map((slice) => line(slice.label, slice.count, slice.rows, "sample")),
        shown.periods.map((slice) =>
          line(
            slice.sample === "development" ? slice.label : `${slice.label}, held back`,
            slice.count,
            slice.rows,
            "period",
          ),
        ),
      ),
    ),
  );
}

/** @param {Characteristic} shown */
export function verdict({ periods, samples, grid }) {
  const found = reversals([...periods, ...samples]);
  if (found) return h("span", { class: "tag warn" }, `◆ ${found} ${found > 1 ? "reversals" : "reversal"}`);
  return !grid && periods.length + samples.length > 0 && h("span", { class: "tag good" }, "✓ no clear reversal");
}

/** @param {Characteristic} shown @param {State} state */
export function whetherItHolds(shown, state) {
  const { periods, samples, name } = shown;
  const { held_back } = state;
  const developed = periods.filter((period) => period.sample === "development");
  /** @param {string} text @param {boolean} strict */
  const mend = (text, strict) =>
    button(
      text,
      reversals(developed, strict) > 0,
      () => edit({ type: "merge_until_stable", name, strict }, "bin-holds"),
      {
        title: `Merges the fewest bins that leave no ◆${strict ? " or ◇" : ""} in any development period`,
      },
    );
  return h(
    "section",
    { id: "bin-holds" },
    h(
      "div",
      { class: "row wrap" },
      h("h3", null, "Whether it holds"),
      verdict(shown),
      h("span", { class: "grow" }),
      periods.length > 0 &&
        !shown.grid && [mend("Merge until the order holds", false), mend("Slight reversals too", true)],
    ),
    errorAt("bin-holds"),
    periods.length > 1 && periodChart(shown),
    periods.length + samples.length > 0 && rateTable(shown, state.count),
    h(
      "p",
      { class: "hint" },
      reversals([...periods, ...samples], true) > 0 &&
        "A bin has changed places with the one before it: ◆ by more than chance explains, ◇ by less. ",
      periods.length > 0 && `A rate in italics rests on fewer than ${FEWEST} applicants. `,
      !periods.length && "There are no periods to compare: the config names no data.date. ",
      !held_back.shown &&
        held_back.samples.length > 0 &&
        "Held-back figures stay hidden until you ask for them at the top of the page.",
    ),
  );
}
