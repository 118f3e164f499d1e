// The rows of the points table, each with its own edits.

import { binCount, button, edit, hand, menu, rowName, toggle } from "./bin-controls.js";
import { entry } from "./controls.js";
import { count, fixed, h, percent, signed, typed } from "./dom.js";
import { errorAt } from "./store.js";

/** @import { Characteristic, Row } from "./types" */

/** @param {Characteristic} shown @param {number} row */
function joinMenu(shown, row) {
  const one = shown.rows[row];
  const hosts = shown.rows.flatMap((host, i) =>
    i !== row && host.joined_to === null && (i < shown.ordinary || host.count) ? [i] : [],
  );
  const choices = [
    ["", "Not joined"],
    ...(one.kind === "missing" ? [["neutral", "Neutral: WoE 0"]] : []),
    ...hosts.map((i) => [String(i), `Join ${rowName(shown, i)}`]),
    ["similar", "Join the most similar"],
  ];
  return menu(one.neutral ? "neutral" : String(one.joined_to ?? ""), choices, {
    "aria-label": `Join ${one.label}`,
    onchange: (event) => {
      const text = typed(event);
      const to = text === "similar" || text === "neutral" ? text : text ? Number(text) : null;
      return edit({ type: "join", name: shown.name, row, to }, `row-${row}`);
    },
  });
}

/** @param {Characteristic} shown @param {number} row */
function splitAndMerge({ name, ordinary, grid }, row) {
  const where = `row-${row}`;
  return [
    button("Split", true, () => edit({ type: "split", name, row }, where), {
      class: "quiet small",
      title: "Split where the bad rates differ most",
      "aria-label": `Split bin ${row + 1}`,
    }),
    !grid &&
      button("Merge ↓", row < ordinary - 1, () => edit({ type: "merge", name, rows: [row, row + 1] }, where), {
        class: "quiet small",
        title: "Merge with the next bin",
        "aria-label": `Merge bin ${row + 1} with the next`,
      }),
  ];
}

/** @param {Characteristic} shown @param {number} row */
function cutBox({ name, cuts }, row) {
  if (row >= cuts.length) return null;
  return entry(
    `cut-${row}`,
    cuts[row],
    (to) => (to ? { type: "move_cut", name, index: row, to } : { type: "merge", name, rows: [row, row + 1] }),
    { class: "cut-box num", "aria-label": `Upper cut of bin ${row + 1}` },
  );
}

/** @param {Characteristic} shown @param {number} row */
function pointsBox(shown, row) {
  const { name } = shown;
  const { points, by_hand } = shown.rows[row];
  if (points === null) return "–";
  return [
    by_hand &&
      button("✎ ×", true, () => edit({ type: "set_points", name, row, points: null }, `row-${row}`), {
        class: "quiet small warn",
        title: "Set by hand. Click for the fitted points.",
        "aria-label": `Give ${rowName(shown, row)} its fitted points`,
      }),
    entry(`points-${row}`, points, (text) => ({ type: "set_points", name, row, points: text || null }), {
      class: "points-box num",
      "aria-label": `Points of ${rowName(shown, row)}`,
    }),
  ];
}

/** @param {Characteristic} shown @param {Row} one @param {number} row */
function tableRow(shown, one, row) {
  const ordinary = row < binCount(shown);
  const picked = hand.rows.has(row);
  const tick = h("input", {
    type: "checkbox",
    checked: picked,
    "aria-label": `Select bin ${row + 1}`,
    onchange: () => toggle(hand.rows, row),
  });
  const borrowed = !one.evidence && one.joined_to === null && !one.neutral;
  const message = errorAt(`row-${row}`) ?? errorAt(`cut-${row}`) ?? errorAt(`points-${row}`);
  return [
    h(
      "tr",
      { "data-key": ordinary ? row : one.label, class: `${picked ? "picked" : ""} ${one.count ? "" : "muted"}` },
      h("td", null, ordinary && h("label", { class: "row" }, tick, row + 1)),
      h(
        "td",
        { class: "name", title: one.levels.join(", ") || one.label },
        h(
          "div",
          { class: "row" },
          h("span", { class: shown.grid ? null : "clip" }, one.label),
          borrowed &&
            h(
              "span",
              { class: "tag", title: "Too few applicants for a WoE of its own" },
              one.count ? "too few" : "none seen",
            ),
        ),
      ),
      shown.type === "number" && h("td", { class: "num" }, cutBox(shown, row)),
      h("td", { class: "num" }, count(one.count)),
      h("td", { class: "num" }, percent(one.share)),
      h("td", { class: "num roomy" }, count(one.bads)),
      h("td", { class: "num" }, percent(one.bad_rate)),
      h(
        "td",
        { class: "num muted" },
        one.low === null || one.high === null ? "–" : `${fixed(one.low * 100, 1)}–${fixed(one.high * 100, 1)}`,
      ),
      h("td", { class: "num" }, signed(one.woe)),
      h("td", { class: "num" }, pointsBox(shown, row)),
      h("td", { class: "num edits" }, ordinary ? splitAndMerge(shown, row) : joinMenu(shown, row)),
    ),
    message && h("tr", { "data-key": "message" }, h("td"), h("td", { colspan: 10 }, message)),
  ];
}

/** @param {Characteristic} shown */
export function mergeAndCut({ name, type, cuts }) {
  const rows = [...hand.rows].sort((a, b) => a - b);
  const several = rows.length > 1;
  return h(
    "div",
    { class: "row wrap" },
    button(several ? `Merge ${rows.length} bins` : "Merge the ticked bins", several, () =>
      edit({ type: "merge", name, rows }, "merge"),
    ),
    type === "number" &&
      entry("new-cut", "", (at) => ({ type: "set_cuts", name, cuts: at ? [...cuts, at] : cuts }), {
        placeholder: "Add a cut at…",
        "aria-label": "Add a cut at",
        size: 12,
      }),
    errorAt("merge") ?? errorAt("new-cut"),
  );
}

/** @param {Characteristic} shown */
export function binTable(shown) {
  /** @param {string} text */
  const figure = (text) => h("th", { class: text === "Bads" ? "num roomy" : "num" }, text);
  const figures = ["Count", "Share", "Bads", "Bad rate", "95% interval", "WoE", "Points"];
  return h(
    "section",
    { id: "bin-table" },
    h(
      "table",
      null,
      h(
        "thead",
        null,
        h(
          "tr",
          null,
          h("th", { colspan: 2 }, "Bin"),
          shown.type === "number" && figure("Upper cut"),
          figures.map(figure),
          h("td"),
        ),
      ),
      h(
        "tbody",
        null,
        shown.rows.map((one, row) => tableRow(shown, one, row)),
      ),
    ),
    !shown.grid && mergeAndCut(shown),
    shown.breaches.map((breach) => h("p", { class: "breach" }, `⚠ Against the rules: ${breach}.`)),
  );
}
