// The whole points table, as it will be printed, and the words that go with it.

import { figure, head, heading, linkTo, meter, plural, textBox } from "./controls.js";
import { exact, h, percent } from "./dom.js";

import { redraw } from "./store.js";

/** @import { State } from "./types" */

/** @param {State["card"]} card */
function pointsTables(card) {
  const all = card.flatMap(({ rows }) => rows.map(({ points }) => points));
  const least = Math.min(0, ...all);
  const span = Math.max(...all) - least || 1;
  const tables = card.map(({ name, label, rows }) =>
    h(
      "section",
      { class: "panel", "data-key": name },
      h("h3", null, linkTo(name, label ?? name), label && h("span", { class: "hint" }, ` ${name}`)),
      h(
        "table",
        null,
        head("Bin", "#Share", "#Bad rate", "#Points", ""),
        h(
          "tbody",
          null,
          rows.map((row) =>
            h(
              "tr",
              null,
              h("td", null, row.label),
              figure(percent(row.share)),
              figure(percent(row.bad_rate)),
              figure(h("strong", null, exact(row.points))),
              h("td", null, meter((row.points - least) / span)),
            ),
          ),
        ),
      ),
    ),
  );
  return h("div", { id: "points" }, tables);
}

/** @type {["label" | "code" | "wording", string][]} */
const WORDS = [
  ["label", "Label"],
  ["code", "Reason code"],
  ["wording", "What a refused applicant is told"],
];

/** @param {State["card"]} card */
function wordsTable(card) {
  const rows = card.map(({ name, ...own }) => {
    const boxes = WORDS.map(([key, title]) =>
      textBox(`${key}-of-${encodeURIComponent(name)}`, own[key], (text) => ({ type: "describe", name, [key]: text }), {
        "aria-label": `${title}: ${name}`,
      }),
    );
    return h(
      "tr",
      { "data-key": name },
      h("td", null, linkTo(name)),
      boxes.map((box) => h("td", null, box)),
    );
  });
  return h(
    "table",
    { id: "words" },
    head("Characteristic", ...WORDS.map(([, title]) => title)),
    h("tbody", null, rows),
  );
}

const VIEWS = [
  { label: "Points", draw: pointsTables },
  { label: "Labels and reasons", draw: wordsTable },
];
let view = VIEWS[0];

/** @param {State} state */
export function pointsScreen({ card, base_points, segment, hash }) {
  const switches = VIEWS.map((own) => {
    const onclick = () => {
      view = own;
      redraw();
    };
    return h("button", { "aria-pressed": own === view, onclick }, own.label);
  });
  const base = base_points === null ? "" : ` · ${exact(base_points)} base points`;
  const title = "A build of the saved config has the same hash.";
  return h(
    "div",
    { class: "stack" },
    heading(
      segment ? `The card for ${segment}` : "The card",
      [`${plural(card.length, "characteristic")}${base} · hash `, h("code", { id: "hash", title }, hash.slice(0, 12))],
      h("div", { class: "switch" }, switches),
    ),
    view.draw(card),
  );
}
