// The rules by which a characteristic is binned, and the words that go with it.

import { edit, listed, menu, rowName } from "./bin-controls.js";
import { field, textBox } from "./controls.js";
import { h, typed } from "./dom.js";
import { errorAt } from "./store.js";

/** @import { Characteristic, Shape } from "./types" */

const SHAPES = [
  ["", "Default"],
  ["auto", "Best fitting"],
  ["monotonic", "Rising or falling"],
  ["increasing", "Rising"],
  ["decreasing", "Falling"],
  ["u", "U"],
  ["inverted_u", "Inverted U"],
  ["free", "Any"],
];

/** The gap is typed in percentage points. What is no number goes as it is, to be refused. @param {string} text */
function gapOf(text) {
  const gap = Number(`${text.replace(/\s*%$/, "").replace(",", ".")}e-2`);
  return Number.isNaN(gap) ? text || null : gap;
}

/** @param {Characteristic} shown */
export function binRules({ name, type, ordered, settings }) {
  const gap = settings.min_gap === null ? null : Number((settings.min_gap * 100).toPrecision(12));
  const shapes = menu(settings.shape ?? "", SHAPES, {
    id: "shape",
    onchange: (event) => edit({ type: "set_shape", name, shape: /** @type {Shape} */ (typed(event)) || null }, "shape"),
  });
  return h(
    "section",
    { id: "bin-rules", "aria-label": "Rules for automatic bins" },
    ordered && field("Shape of bad rate", shapes, errorAt("shape")),
    field(
      "Least gap, % points",
      textBox("min-gap", gap, (text) => ({ type: "set_min_gap", name, gap: gapOf(text) }), { placeholder: "default" }),
    ),
    field(
      "Most bins",
      textBox("max-bins", settings.max_bins, (text) => ({ type: "set_max_bins", name, bins: text || null }), {
        placeholder: "default",
      }),
    ),
    type === "number" &&
      field(
        "Special codes",
        textBox(
          "codes",
          settings.special.join(", "),
          (text) => ({
            type: "set_special",
            name,
            codes: listed(text, /[,;]/),
          }),
          { placeholder: "none" },
        ),
      ),
  );
}

/** @param {Characteristic} shown @param {"label" | "reason" | "wording" | "code"} key @param {string} placeholder */
const wordBox = ({ name, settings }, key, placeholder) =>
  textBox(`word-${key}`, settings[key], (text) => ({ type: "describe", name, [key]: text }), { placeholder });

/** @param {Characteristic} shown */
export const overrideReason = (shown) =>
  (shown.overridden || shown.settings.reason !== null) &&
  h(
    "section",
    { id: "bin-reason", class: shown.settings.reason ? null : "wanted" },
    field("Reason for the override", wordBox(shown, "reason", "Why did you change it? The report prints this.")),
  );

/** @param {Characteristic} shown */
export function binWords(shown) {
  const { name, rows } = shown;
  const worded = rows.filter((one) => one.wording).length;
  return h(
    "section",
    { id: "bin-words" },
    h(
      "div",
      { class: "words" },
      field("Label", wordBox(shown, "label", "A name for people")),
      field("Wording as a reason for refusal", wordBox(shown, "wording", "What a refused applicant is told")),
      field("Reason code", wordBox(shown, "code", "")),
    ),
    shown.type !== "cross" &&
      h(
        "details",
        null,
        h("summary", null, `Wordings for single bins${worded ? ` (${worded})` : ""}`),
        rows.map((one, row) =>
          field(
            row < shown.ordinary ? `${row + 1}: ${one.label}` : rowName(shown, row),
            textBox(
              `wording-${row}`,
              one.wording,
              (wording) => ({ type: "word_row", name, row, wording: wording || null }),
              { placeholder: shown.settings.wording },
            ),
          ),
        ),
      ),
  );
}
