// The cut-off, with the approvals, bad rate and profit that each score would give.

import { bySample, field, figure, head, heading, SAMPLES, textBox } from "./controls.js";
import { exact, fixed, h, percent, svg, typed } from "./dom.js";
import { ratiosTable } from "./groups.js";
import { act, errorAt, redraw } from "./store.js";

/** @import { Figure } from "./dom.js" */
/** @import { Cutoff, State } from "./types" */
/** @typedef {{ key: "approval_rate" | "bad_rate" | "profit", title: string, format: (value: Figure) => string }} Measure */

/** @type {Measure[]} */
const MEASURES = [
  { key: "approval_rate", title: "Approved", format: percent },
  { key: "bad_rate", title: "Bad rate of the approved", format: (value) => percent(value, 2) },
  { key: "profit", title: "Profit per applicant", format: (value) => fixed(value, 2) },
];
const DASHES = { development: "", test: "6 3", out_of_time: "2 3" };
/** The bad rate of a smaller share of applicants is mostly noise, which would set the scale of its chart. */
const FEWEST = 0.02;
const PLOT = { width: 260, height: 190, left: 46, right: 250, top: 10, bottom: 168 };

/** A score that is being tried, which lapses when the cut-off itself changes. @type {{ score: number, from: number | null } | null} */
let trial = null;

/** @param {Cutoff} cutoff @param {number} score */
function tryScore(cutoff, score) {
  trial = { score, from: cutoff.score };
  redraw();
}

/** The place of the first score that passes. @param {Cutoff} cutoff @param {number} score */
function placeOf({ scores, rises_with_risk }, score) {
  const place = scores.findIndex((own) => (rises_with_risk ? own <= score : own >= score));
  return place < 0 ? scores.length - 1 : place;
}

/** Round figures that span a range. @param {number} low @param {number} high */
function ticks(low, high) {
  const rough = (high - low || 1) / 4;
  const power = 10 ** Math.floor(Math.log10(rough));
  const gap = power * ([1, 2, 2.5, 5].find((multiple) => multiple * power >= rough) ?? 10);
  const first = Math.floor(low / gap);
  return Array.from({ length: Math.max(2, Math.ceil(high / gap - 1e-9) - first + 1) }, (_, i) => (first + i) * gap);
}

/** @param {Cutoff} cutoff @param {Measure} measure @param {number} place */
function chart(cutoff, { key, title }, place) {
  const { scores, curves } = cutoff;
  const { left, right, top, bottom } = PLOT;
  const lines = bySample(curves).map(([sample, curve]) => ({
    sample,
    values: curve[key].map((value, i) => (key === "bad_rate" && curve.approval_rate[i] < FEWEST ? null : value)),
  }));
  const values = lines.flatMap((line) => line.values.map((value) => value ?? 0));
  const levels = ticks(Math.min(0, ...values), Math.max(0, ...values));
  const [riskiest, safest] = [scores[0], scores[scores.length - 1]];
  /** @param {number} score */
  const x = (score) => left + ((right - left) * (score - riskiest)) / (safest - riskiest || 1);
  /** @param {number} value */
  const y = (value) => bottom - ((bottom - top) * (value - levels[0])) / (levels[levels.length - 1] - levels[0]);
  /** @param {PointerEvent} event */
  const point = (event) => {
    if (event.buttons !== 1) return;
    const box = /** @type {Element} */ (event.currentTarget).getBoundingClientRect();
    const along = (((event.clientX - box.left) / box.width) * PLOT.width - left) / (right - left);
    tryScore(cutoff, scores[placeOf(cutoff, riskiest + along * (safest - riskiest))]);
  };
  const labels = new Intl.NumberFormat("en", {
    notation: "compact",
    maximumSignificantDigits: 3,
    style: key === "profit" ? "decimal" : "percent",
  });
  const [lowest, highest] = [Math.min(riskiest, safest), Math.max(riskiest, safest)];
  const here = lines[0].values[place];
  return svg(
    "svg",
    {
      viewBox: `0 0 ${PLOT.width} ${PLOT.height}`,
      role: "img",
      "aria-label": `${title}, by cut-off`,
      onpointerdown: point,
      onpointermove: point,
    },
    svg("rect", {
      class: "approved",
      x: x(scores[place]),
      y: top,
      width: right - x(scores[place]),
      height: bottom - top,
    }),
    levels.map((level) => [
      svg("path", { class: level ? "grid" : "axis", d: `M${left} ${y(level)}H${right}` }),
      svg("text", { x: left - 6, y: y(level) + 4, "text-anchor": "end" }, labels.format(level)),
    ]),
    ticks(lowest, highest)
      .filter((score) => score >= lowest && score <= highest)
      .map((score) => svg("text", { x: x(score), y: bottom + 16, "text-anchor": "middle" }, score)),
    lines.map(({ sample, values: own }) =>
      svg("polyline", {
        class: sample,
        "stroke-dasharray": DASHES[sample],
        points: own.flatMap((value, i) => (value === null ? [] : [x(scores[i]), y(value)])).join(" "),
      }),
    ),
    svg("path", { class: "marker", d: `M${x(scores[place])} ${top}V${bottom}` }),
    here !== null && svg("circle", { cx: x(scores[place]), cy: y(here), r: 4 }),
  );
}

/** Gain and loss are sent together, once both or neither are filled in. @param {Cutoff} cutoff */
function stakes(cutoff) {
  const onchange = () => {
    const [gain, loss] = ["gain", "loss"].map(
      (id) => /** @type {HTMLInputElement} */ (document.getElementById(id)).value.trim() || null,
    );
    if ((gain === null) === (loss === null)) act({ type: "set_cutoff", gain, loss }, "stakes");
  };
  /** @param {"gain" | "loss"} id */
  const box = (id) => h("input", { id, value: cutoff[id] ?? "", inputmode: "decimal", autocomplete: "off", onchange });
  return [field("Gain on a good account", box("gain")), field("Loss on a bad account", box("loss"), errorAt("stakes"))];
}

/** @param {Cutoff} cutoff @param {number} place */
function figures({ curves }, place) {
  const rows = bySample(curves).map(([sample, curve]) =>
    h(
      "tr",
      null,
      h(
        "td",
        null,
        svg(
          "svg",
          { class: "key", viewBox: "0 0 24 8" },
          svg("polyline", { class: sample, points: "0 4 24 4", "stroke-dasharray": DASHES[sample] }),
        ),
        SAMPLES[sample],
      ),
      MEASURES.map(({ key, format }) => figure(format(curve[key][place]))),
    ),
  );
  return (
    rows.length > 1 &&
    h("table", null, head("Sample", ...MEASURES.map(({ title }) => `#${title}`)), h("tbody", null, rows))
  );
}

/** @param {State} state */
export function cutoffScreen(state) {
  const { cutoff } = state;
  const { scores, curves, most_profitable: best } = cutoff;
  if (trial?.from !== cutoff.score) trial = null;
  const opening =
    best ??
    state.effect.ratios?.cutoff ??
    scores[
      Math.max(
        0,
        curves.development.approval_rate.findIndex((rate) => rate <= 0.8),
      )
    ];
  const score = trial?.score ?? cutoff.score ?? opening;
  const place = placeOf(cutoff, score);
  const side = cutoff.rises_with_risk ? "below" : "above";
  const unset = score !== cutoff.score;
  const set = () => unset && act({ type: "set_cutoff", score }, "cutoff-score");
  const panels = MEASURES.map((measure) =>
    h(
      "div",
      { class: "panel" },
      h(
        "div",
        { class: "stat" },
        h("span", null, measure.title),
        h("strong", null, measure.format(curves.development[measure.key][place])),
      ),
      measure.key === "profit" && cutoff.gain === null
        ? h("p", { class: "empty" }, "Give both a gain and a loss below to see profit.")
        : chart(cutoff, measure, place),
    ),
  );
  return h(
    "div",
    { id: "cutoff", class: "stack" },
    heading(
      "Cut-off",
      `Applicants at or ${side} it are approved. Try scores with the slider or on a chart, then set one.`,
    ),
    h(
      "div",
      { class: "panel row" },
      h("div", { class: "stat" }, h("span", null, unset ? "Trying" : "Cut-off"), h("strong", null, exact(score))),
      h("input", {
        id: "cutoff-slider",
        class: "grow",
        type: "range",
        min: 0,
        max: scores.length - 1,
        value: place,
        "aria-label": "Score to try",
        "aria-valuetext": String(score),
        oninput: (event) => tryScore(cutoff, scores[Number(typed(event))]),
        onkeydown: (event) => event.key === "Enter" && set(),
      }),
      h("button", { class: "primary", "aria-disabled": !unset, onclick: set }, "Set as the cut-off"),
    ),
    h("div", { class: "thirds" }, panels),
    cutoff.reject_rate !== null &&
      h(
        "p",
        { class: "hint" },
        `These figures cover all who applied, of whom ${percent(1 - cutoff.reject_rate)} are accepted today. `,
        "The bad rate and profit rest in part on the rejects’ inferred outcomes.",
      ),
    figures(cutoff, place),
    h(
      "div",
      { class: "thirds" },
      field(
        "Or type the cut-off",
        textBox("cutoff-score", cutoff.score, (text) => ({ type: "set_cutoff", score: text || null }), {
          placeholder: "none",
          inputmode: "decimal",
        }),
      ),
      stakes(cutoff),
    ),
    best !== null &&
      h(
        "p",
        { class: "row" },
        `By these figures the most profitable cut-off is ${exact(best)}.`,
        h("button", { class: "small", onclick: () => tryScore(cutoff, best) }, "Try it"),
      ),
    ratiosTable(state, place),
  );
}
