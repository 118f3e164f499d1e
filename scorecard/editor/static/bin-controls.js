// What the analyst has in hand on the screen of one characteristic, and the controls that its parts share.

import { h } from "./dom.js";
import { act, redraw, store } from "./store.js";

/** @import { Action, Characteristic } from "./types" */
/** @import { Attributes } from "./dom.js" */

const emptyHand = () => ({
  /** Rows ticked for a merge. @type {Set<number>} */
  rows: new Set(),
  /** @type {Set<string>} */
  levels: new Set(),
  /** The level that Tab reaches. */
  level: "",
  search: "",
  /** A cut on its way to the edge before the fine class with this label. @type {{ cut: number, before: string } | null} */
  moving: null,
});

export const hand = emptyHand();
let subject = "";
let bins = "";

/** Let go of whatever belonged to other bins. @param {Characteristic} shown */
export function follow(shown) {
  const [nowSubject, nowBins] = [
    JSON.stringify([store.segment, shown.name]),
    JSON.stringify(shown.rows.map((row) => row.label)),
  ];
  if (nowSubject !== subject) Object.assign(hand, emptyHand());
  if (nowBins !== bins) hand.rows.clear();
  [subject, bins] = [nowSubject, nowBins];
}

/** @template T @param {Set<T>} set @param {T} member */
export function toggle(set, member) {
  if (!set.delete(member)) set.add(member);
  redraw();
}

/** @param {Element | null | undefined} part */
const controlsOf = (part) =>
  /** @type {HTMLElement[]} */ ([...(part?.querySelectorAll("button, input, select, [tabindex]") ?? [])]);

/** Make an edit. If that takes away the control with the focus, its neighbour gets it. @param {Action} action @param {string} where */
export async function edit(action, where) {
  const focused = /** @type {HTMLElement} */ (document.activeElement);
  const part = focused.closest("#bins section");
  const place = controlsOf(part).indexOf(focused);
  const done = await act(action, where);
  if (part && !focused.isConnected) {
    const left = controlsOf(part.isConnected ? part : document.getElementById("bins"));
    left[Math.min(place, left.length - 1)]?.focus();
  }
  return done;
}

/** A button that keeps the focus while it has nothing to do. @param {string} text @param {boolean} able @param {() => unknown} press @param {Attributes} attributes */
export const button = (text, able, press, attributes = {}) =>
  h("button", { type: "button", "aria-disabled": !able, onclick: () => able && press(), ...attributes }, text);

/** @param {string} chosen @param {string[][]} choices Each a value and its text. @param {Attributes} attributes */
export const menu = (chosen, choices, attributes) =>
  h(
    "select",
    attributes,
    choices.map(([value, text]) => h("option", { value, selected: value === chosen }, text)),
  );

/** A line of help, in which `keys` are set as such. @param {string} text */
export const help = (text) =>
  h(
    "p",
    { class: "hint" },
    text.split("`").map((part, i) => (i % 2 ? h("kbd", null, part) : part)),
  );

/** The parts of a typed list. @param {string} text @param {RegExp | string} mark */
export const listed = (text, mark) =>
  text
    .split(mark)
    .map((part) => part.trim())
    .filter(Boolean);

/** How many rows can be split and merged. In a cross, all can. @param {Characteristic} shown */
export const binCount = (shown) => (shown.grid ? shown.rows.length : shown.ordinary);

/** A bin goes by its number, and any other row by its label. @param {Characteristic} shown @param {number} row */
export const rowName = (shown, row) => (row < binCount(shown) ? `bin ${row + 1}` : shown.rows[row].label);

/** The width in which charts are drawn, so that their text keeps its size. */
export const chartWidth = () => Math.max(document.getElementById("bins")?.clientWidth ?? 0, 560);

/** A scale from 0 to a round rate at or above `most`. @param {number} most @param {number} top @param {number} bottom */
export function rateScale(most, top, bottom) {
  const step = [0.001, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2].find((size) => most <= size * 5) ?? 0.2;
  const steps = Math.max(Math.ceil(most / step), 1);
  return {
    ticks: Array.from({ length: steps + 1 }, (_, i) => i * step),
    digits: step < 0.01 ? 1 : 0,
    /** @param {number | null} rate */
    y: (rate) => bottom - Math.min((rate ?? 0) / (steps * step), 1) * (bottom - top),
    limit: steps * step,
  };
}

/** @param {string} text @param {number} pixels */
export function fitted(text, pixels) {
  const room = Math.floor(pixels / 6.4);
  return text.length <= room ? text : room > 2 ? `${text.slice(0, room - 1)}…` : "";
}
