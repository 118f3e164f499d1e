// A cross as the grid of its two sides.

import { hand, help, listed, toggle } from "./bin-controls.js";
import { mergeAndCut } from "./bin-table.js";
import { field, textBox } from "./controls.js";
import { count, exact, h, percent } from "./dom.js";

/** @import { Characteristic } from "./types" */

/** @param {string} name @param {NonNullable<Characteristic["grid"]>["sides"][number]} own @param {number} side */
function sideBox(name, { name: column, cuts, groups }, side) {
  const text = groups?.map((group) => group.join("; ")).join(" | ") ?? cuts?.join(", ") ?? "";
  const box = textBox(`side-${side}`, text, (typed) =>
    groups
      ? { type: "set_side", name, side, groups: listed(typed, "|").map((group) => listed(group, ";")) }
      : { type: "set_side", name, side, cuts: listed(typed, /[,;]/) },
  );
  return field(groups ? `Groups of ${column}, as a; b | c` : `Cuts of ${column}`, box);
}

/** @param {Characteristic} shown @param {NonNullable<Characteristic["grid"]>} grid */
export function crossGrid(shown, { sides: [down, across], cells }) {
  const worst = Math.max(...shown.rows.map((row) => row.bad_rate ?? 0)) || 1;
  /** @param {number} row @param {number} i @param {number} j */
  const cell = (row, i, j) => {
    const one = shown.rows[row];
    // Heavy rules run around each bin.
    const edges = `${cells[i - 1]?.[j] === row ? "" : "top"} ${cells[i][j - 1] === row ? "" : "left"}`;
    return h(
      "td",
      { class: edges, style: `--depth: ${(one.bad_rate ?? 0) / worst}` },
      h(
        "button",
        {
          type: "button",
          "aria-pressed": hand.rows.has(row),
          title: `${down.name} ${down.labels[i]}, ${across.name} ${across.labels[j]}\nBin ${row + 1}: ${count(one.count)} applicants`,
          onclick: () => toggle(hand.rows, row),
        },
        h("b", null, hand.rows.has(row) && "✓ ", row + 1),
        h("span", null, percent(one.bad_rate), one.points !== null && ` · ${exact(one.points)} pts`),
      ),
    );
  };
  /** @param {string} label @param {string} scope */
  const heading = (label, scope) => h("th", { scope, title: label }, h("div", { class: "clip" }, label));
  return h(
    "section",
    { id: "bin-grid" },
    h(
      "div",
      { class: "sideways" },
      h(
        "table",
        { style: `min-width: ${130 + 100 * across.labels.length}px` },
        h(
          "thead",
          null,
          h("tr", null, h("td"), h("th", { class: "side", colspan: across.labels.length }, across.name)),
          h(
            "tr",
            null,
            h("th", { class: "side" }, down.name),
            across.labels.map((label) => heading(label, "col")),
          ),
        ),
        h(
          "tbody",
          null,
          cells.map((line, i) =>
            h(
              "tr",
              null,
              heading(down.labels[i], "row"),
              line.map((row, j) => cell(row, i, j)),
            ),
          ),
        ),
      ),
    ),
    h(
      "div",
      { class: "row wrap" },
      mergeAndCut(shown),
      help("Each cell shows its bin and that bin's bad rate; darker is worse. Click cells to tick their bins."),
    ),
    h(
      "div",
      { class: "halves" },
      [down, across].map((own, side) => sideBox(shown.name, own, side)),
    ),
  );
}
