// The cuts on the chart: moved with the pointer or the arrow keys, from one edge between fine classes to another.

import { edit, hand } from "./bin-controls.js";
import { svg } from "./dom.js";
import { redraw } from "./store.js";

/** @import { Layout } from "./bin-chart.js" */
/** @import { Characteristic } from "./types" */

const WHERE = "bin-chart";

/** Group the levels between these edges. @param {string} name @param {Layout} layout @param {number[]} edges */
function regroup(name, { fine }, edges) {
  const groups = edges.slice(1).map((end, i) => fine.slice(edges[i], end).flatMap((one) => one.levels));
  return edit({ type: "set_groups", name, groups }, WHERE);
}

/** A cut may be put at any edge inside a bin. @param {Characteristic} shown @param {Layout} layout */
export function splitters(shown, layout) {
  const { fine, step, x, starts, top, bottom } = layout;
  const { name } = shown;
  const reach = Math.min(step * 0.4, 14);
  /** @param {number} edge */
  const split = (edge) => {
    const { row, lower } = fine[edge];
    if (lower !== null) return edit({ type: "split", name, row, at: lower }, WHERE);
    return regroup(name, layout, [...starts.slice(0, row + 1), edge, ...starts.slice(row + 1)]);
  };
  return svg(
    "g",
    null,
    fine.map(
      (one, edge) =>
        !starts.includes(edge) &&
        svg(
          "g",
          { class: "splitter", onclick: () => split(edge) },
          svg("title", null, one.lower === null ? `Split before ${one.label}` : `Split at ${one.lower}`),
          svg("rect", { x: x(edge) - reach / 2, width: reach, y: top + 20, height: bottom - top - 20 }),
          svg("line", { class: "inert", x1: x(edge), x2: x(edge), y1: top, y2: bottom }),
        ),
    ),
  );
}

/** Where a cut is shown, which is ahead of the server while it moves. @param {Layout} layout @param {number} cut */
function edgeOf({ fine, starts }, cut) {
  const edge = hand.moving?.cut === cut ? fine.findIndex((one) => one.label === hand.moving?.before) : -1;
  return edge < 0 ? starts[cut + 1] : edge;
}

/** @param {Layout} layout @param {number} cut @param {number} wanted */
function moveTo(layout, cut, wanted) {
  const [first, last] = [layout.starts[cut] + 1, layout.starts[cut + 2] - 1];
  const edge = Math.min(Math.max(wanted, first), last);
  if (first > last || edge === edgeOf(layout, cut)) return;
  hand.moving = { cut, before: layout.fine[edge].label };
  redraw();
}

/** @type {typeof hand.moving} */
let sent = null;

/** @param {Characteristic} shown @param {Layout} layout @param {number} cut */
async function drop({ name }, layout, cut) {
  const [moving, from, to] = [hand.moving, layout.starts[cut + 1], edgeOf(layout, cut)];
  if (!moving || moving === sent) return;
  const overtaking = sent !== null;
  sent = moving;
  const { lower } = layout.fine[to];
  if (to !== from || overtaking) {
    if (lower !== null) await edit({ type: "move_cut", name, index: cut, to: lower }, WHERE);
    else
      await regroup(
        name,
        layout,
        layout.starts.map((start, i) => (i === cut + 1 ? to : start)),
      );
  }
  if (sent === moving) sent = null;
  if (hand.moving === moving) hand.moving = null;
  redraw();
}

/** @param {KeyboardEvent} event @param {Characteristic} shown @param {Layout} layout @param {number} cut */
function press(event, shown, layout, cut) {
  const far = layout.fine.length;
  const by = { ArrowLeft: -1, ArrowDown: -1, ArrowRight: 1, ArrowUp: 1, PageDown: -5, PageUp: 5, Home: -far, End: far }[
    event.key
  ];
  if (by) moveTo(layout, cut, edgeOf(layout, cut) + by);
  else if (["Delete", "Backspace"].includes(event.key))
    edit({ type: "merge", name: shown.name, rows: [cut, cut + 1] }, WHERE);
  else if (event.key === "Enter") typeCut(cut);
  else if (event.key === "Escape") letGo();
  else return;
  event.preventDefault();
}

function letGo() {
  hand.moving = null;
  redraw();
}

/** @param {number} cut */
function typeCut(cut) {
  const box = document.getElementById(`cut-${cut}`);
  if (box instanceof HTMLInputElement) {
    box.focus();
    box.select();
  }
}

/** @param {PointerEvent} event @param {Layout} layout @param {number} cut */
function drag(event, layout, cut) {
  const handle = /** @type {SVGGElement} */ (event.currentTarget);
  if (!handle.hasPointerCapture(event.pointerId)) return;
  const { x } = new DOMPoint(event.clientX, event.clientY).matrixTransform(
    handle.ownerSVGElement?.getScreenCTM()?.inverse(),
  );
  moveTo(layout, cut, Math.round((x - layout.x(0)) / layout.step));
}

/** @param {Characteristic} shown @param {Layout} layout */
export function cutHandles(shown, layout) {
  const { fine, x, starts, top, bottom } = layout;
  let free = 0;
  const handles = starts.slice(1, -1).map((start, cut) => {
    const edge = edgeOf(layout, cut);
    const value = edge === start ? shown.cuts[cut] : fine[edge].lower;
    const text = shown.type === "number" ? String(value) : "";
    const half = text.length * 3.4 + 6;
    // A value that would cover its neighbour's shows only while its cut is in hand.
    const crowded = x(edge) - half < free;
    if (!crowded) free = x(edge) + half;
    return svg(
      "g",
      {
        class: `cut${crowded ? " crowded" : ""}`,
        transform: `translate(${x(edge)})`,
        tabindex: 0,
        role: "slider",
        "aria-label": `Cut between bins ${cut + 1} and ${cut + 2}`,
        "aria-valuemin": starts[cut] + 1,
        "aria-valuemax": starts[cut + 2] - 1,
        "aria-valuenow": edge,
        "aria-valuetext": text || `before ${fine[edge]?.label}`,
        onpointerdown: (event) => /** @type {Element} */ (event.currentTarget).setPointerCapture(event.pointerId),
        onpointermove: (event) => drag(event, layout, cut),
        onpointerup: () => drop(shown, layout, cut),
        onpointercancel: letGo,
        ondblclick: () => typeCut(cut),
        onkeydown: (event) => press(event, shown, layout, cut),
        onkeyup: () => drop(shown, layout, cut),
        onblur: () => drop(shown, layout, cut),
      },
      svg("rect", { class: "reach", x: -5, width: 10, y: top, height: bottom - top }),
      svg("line", { y1: top, y2: bottom + (text ? 4 : 0) }),
      svg("rect", { class: "grip", x: -3, width: 6, y: top + 2, height: 16, rx: 3 }),
      text &&
        svg(
          "g",
          { class: "value" },
          svg("rect", { x: -half, width: 2 * half, y: bottom + 4, height: 18, rx: 4 }),
          svg("text", { y: bottom + 17 }, text),
        ),
    );
  });
  return svg("g", null, handles);
}
