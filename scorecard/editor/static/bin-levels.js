// The levels of a category, bin by bin: found, picked, and moved to another bin or another place in their order.

import { button, edit, hand, help, menu, rowName } from "./bin-controls.js";
import { count, h, percent, typed } from "./dom.js";
import { errorAt, redraw } from "./store.js";

/** @import { Characteristic, FineClass } from "./types" */

const WHERE = "bin-levels";

/** @param {FineClass} one */
const keyOf = (one) => one.levels[0];

/** @param {Characteristic} shown */
const named = (shown) => shown.fine.filter((one) => one.levels.length);

/** @param {Characteristic} shown */
const found = (shown) =>
  named(shown).filter((one) =>
    one.levels.some((level) => level.toLowerCase().includes(hand.search.trim().toLowerCase())),
  );

/** The picked levels, unless the one at hand is not among them. @param {Characteristic} shown @param {FineClass} [at] */
const inHand = (shown, at) =>
  at && !hand.levels.has(keyOf(at))
    ? at.levels
    : named(shown).flatMap((one) => (hand.levels.has(keyOf(one)) ? one.levels : []));

/** @param {string} level */
function focusLevel(level) {
  hand.level = level;
  redraw();
  focusChip(level);
}

/** @param {string} level */
function focusChip(level) {
  /** @type {HTMLElement | null} */ (
    document.querySelector(`#bin-levels .level[data-key="${CSS.escape(level)}"]`)
  )?.focus();
}

/** A level that changes bins is a new element, so the focus has to follow it. @param {import("./types").Action} action */
async function editLevels(action) {
  const followed = document.activeElement?.matches("#bin-levels :is(.level, select)") && hand.level;
  if (!(await edit(action, WHERE))) return;
  // The edit has drawn the page, which takes long with hundreds of levels.
  if (action.type === "move_levels" && hand.levels.size) {
    hand.levels.clear();
    redraw();
  }
  if (followed) focusChip(followed);
}

/** @param {Characteristic} shown @param {string[]} levels @param {number | null} row */
const move = ({ name }, levels, row) => editLevels({ type: "move_levels", name, levels, row });

/** @param {Characteristic} shown */
const orderOf = (shown) => named(shown).flatMap((one) => one.levels);

/** Put levels at a place in the order, counted among the others. @param {Characteristic} shown @param {string[]} levels @param {(rest: string[]) => number} place */
function reorder(shown, levels, place) {
  const order = orderOf(shown).filter((level) => !levels.includes(level));
  order.splice(Math.max(place(order), 0), 0, ...levels);
  return editLevels({ type: "set_order", name: shown.name, order });
}

/** @param {Characteristic} shown @param {string[]} levels @param {number} by */
const shift = (shown, levels, by) => reorder(shown, levels, () => orderOf(shown).indexOf(levels[0]) + by);

/** @param {KeyboardEvent} event @param {Characteristic} shown @param {FineClass} one */
function press(event, shown, one) {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  const all = found(shown);
  const at = all.indexOf(one);
  const by = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  const next = {
    ArrowLeft: all[at - 1],
    ArrowRight: all[at + 1],
    ArrowUp: all.filter((other) => other.row < one.row).at(-1),
    ArrowDown: all.find((other) => other.row > one.row),
    Home: all[0],
    End: all.at(-1),
  }[event.key];
  const row = "1234567890".indexOf(event.key);
  if (by && event.shiftKey && shown.ordered) shift(shown, inHand(shown, one), by);
  else if (next) focusLevel(keyOf(next));
  else if (row >= 0 && row < shown.ordinary) move(shown, inHand(shown, one), row);
  else if (event.key.toLowerCase() === "n") move(shown, inHand(shown, one), null);
  else if (row < 0 && !event.key.startsWith("Arrow")) return;
  event.preventDefault();
  event.stopPropagation();
}

let anchor = "";

/** With Shift, all from the last one picked. @param {MouseEvent} event @param {Characteristic} shown @param {FineClass} one */
function pick(event, shown, one) {
  const keys = found(shown).map(keyOf);
  const ends = [keys.indexOf(anchor), keys.indexOf(keyOf(one))];
  if (event.shiftKey && ends[0] >= 0)
    for (const key of keys.slice(Math.min(...ends), Math.max(...ends) + 1)) hand.levels.add(key);
  else if (!hand.levels.delete(keyOf(one))) hand.levels.add(keyOf(one));
  anchor = keyOf(one);
  focusLevel(anchor);
}

/** @type {string[]} */
let dragged = [];

/** @param {(levels: string[]) => unknown} take @returns {import("./dom.js").Attributes} */
function dropZone(take) {
  /** @param {DragEvent} event @param {boolean} over */
  const mark = (event, over) => {
    if (!dragged.length) return;
    event.preventDefault();
    event.stopPropagation();
    /** @type {Element} */ (event.currentTarget).classList.toggle("over", over);
  };
  return {
    ondragover: (event) => mark(event, true),
    ondragleave: (event) => mark(event, false),
    ondrop: (event) => {
      mark(event, false);
      if (dragged.length) take(dragged.splice(0));
    },
  };
}

/** @param {Characteristic} shown @param {FineClass} one @param {boolean} reached */
const chip = (shown, one, reached) =>
  h(
    "button",
    {
      type: "button",
      class: "level small",
      "data-key": keyOf(one),
      draggable: "true",
      tabindex: reached ? 0 : -1,
      "aria-pressed": hand.levels.has(keyOf(one)),
      title: `${one.label}\n${count(one.count)} applicants, ${percent(one.bad_rate)} bad (${percent(one.low)} to ${percent(one.high)})`,
      onclick: (event) => pick(event, shown, one),
      onfocus: () => Object.assign(hand, { level: keyOf(one) }),
      onkeydown: (event) => press(event, shown, one),
      ondragstart: (event) => {
        dragged = [...inHand(shown, one)];
        event.dataTransfer?.setData("text/plain", one.label);
      },
      ondragend: () => dragged.splice(0),
      ...(shown.ordered &&
        dropZone(
          (levels) => levels.includes(keyOf(one)) || reorder(shown, levels, (rest) => rest.indexOf(keyOf(one))),
        )),
    },
    h("span", { class: "clip" }, one.label),
    h("span", { class: "muted" }, `${percent(one.bad_rate)} of ${count(one.count)}`),
  );

/** @param {Characteristic} shown */
function orderMenu(shown) {
  const order = orderOf(shown);
  /** @type {Record<string, string[] | null>} */
  const orders = {
    "": null,
    shown: order,
    name: [...order].sort(new Intl.Collator("en", { numeric: true }).compare),
    reverse: [...order].reverse(),
  };
  const choices = [
    ...(shown.ordered && !shown.settings.order ? [] : [["", shown.ordered ? "Give up this order" : "No order"]]),
    ["shown", shown.ordered ? "In order" : "Order as shown"],
    ["name", "Order by name"],
    ["reverse", "Order in reverse"],
  ];
  return menu(shown.ordered ? "shown" : "", choices, {
    "aria-label": "Order of the levels",
    onchange: (event) => edit({ type: "set_order", name: shown.name, order: orders[typed(event)] }, WHERE),
  });
}

/** @param {Characteristic} shown */
function tools(shown) {
  const levels = inHand(shown);
  const any = levels.length > 0;
  const bins = shown.rows.slice(0, shown.ordinary).map((_, row) => [String(row), rowName(shown, row)]);
  const pickAll = () => {
    hand.levels = new Set(any ? [] : found(shown).map(keyOf));
    hand.level = [...hand.levels][0] ?? hand.level;
    redraw();
  };
  return h(
    "div",
    { class: "row wrap" },
    h("h3", { class: "grow" }, `${count(orderOf(shown).length)} levels`),
    h("input", {
      type: "search",
      size: 12,
      placeholder: "Find levels",
      "aria-label": "Find levels",
      oninput: (event) => {
        hand.search = typed(event);
        redraw();
      },
    }),
    button(any ? "Pick none" : "Pick all", true, pickAll),
    menu("", [["", any ? `Move ${levels.length} to…` : "Move to…"], ...bins, ["new", "a new bin"]], {
      "aria-label": "Move the picked levels to",
      disabled: !any,
      onchange: (event) => move(shown, levels, typed(event) === "new" ? null : Number(typed(event))),
    }),
    shown.ordered && [
      button("←", any, () => shift(shown, levels, -1), {
        "aria-label": "Earlier in the order",
        title: "Earlier in the order",
      }),
      button("→", any, () => shift(shown, levels, 1), {
        "aria-label": "Later in the order",
        title: "Later in the order",
      }),
    ],
    orderMenu(shown),
  );
}

/** @param {Characteristic} shown */
export function levelBoard(shown) {
  const all = found(shown);
  const reached = all.find((one) => keyOf(one) === hand.level) ?? all[0];
  const groups = shown.rows.map((one, row) => {
    const [members, ordinary] = [all.filter((level) => level.row === row), row < shown.ordinary];
    return (
      (ordinary || members.length > 0) &&
      h(
        "div",
        {
          class: "group",
          role: "group",
          "aria-label": rowName(shown, row),
          ...(ordinary && dropZone((levels) => move(shown, levels, row))),
        },
        h(
          "div",
          null,
          h("b", null, ordinary ? row + 1 : one.label),
          h("span", { class: "muted" }, ` ${percent(one.bad_rate)}`),
        ),
        h(
          "div",
          { class: "row wrap" },
          members.map((level) => chip(shown, level, level === reached)),
        ),
      )
    );
  });
  const ordering = shown.ordered ? " `Shift` `←` `→`, or a drop on another level, changes the order." : "";
  return h(
    "section",
    { id: WHERE },
    tools(shown),
    errorAt(WHERE),
    h(
      "div",
      null,
      groups,
      h(
        "div",
        { id: "new-bin", class: "hint", ...dropZone((levels) => move(shown, levels, null)) },
        "Drop here for a new bin",
      ),
    ),
    help(
      `Drag levels to a bin. On a level: arrows go to another, \`Space\` picks, \`1\`–\`9\` moves to that bin, \`N\` to a new one.${ordering}`,
    ),
  );
}
