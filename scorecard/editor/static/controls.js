// Small pieces that several screens use.

import { fixed, h, patch, signed, svg } from "./dom.js";
import { act, errorAt, go, redraw, store } from "./store.js";

/** @import { Child } from "./dom.js" */
/** @import { Action, SampleName } from "./types" */

/** @type {Record<SampleName, string>} */
export const SAMPLES = { development: "Development", test: "Test", out_of_time: "Out of time" };

/** @template T @param {Partial<Record<SampleName, T>>} figures @returns {[SampleName, T][]} */
export const bySample = (figures) => /** @type {[SampleName, T][]} */ (Object.entries(figures));

/** @param {number} number @param {string} noun */
export const plural = (number, noun) => `${fixed(number, 0)} ${noun}${number === 1 ? "" : "s"}`;

/** @param {number | null} p */
export const pValue = (p) => (p !== null && p < 0.001 ? "<0.001" : fixed(p));

/** A change in a figure of which more is better. @param {number} difference */
export function change(difference, digits = 4) {
  const text = signed(difference, digits);
  if (!/[1-9]/.test(text)) return h("span", { class: "muted" }, "no change");
  return h("span", { class: difference > 0 ? "good" : "bad" }, text);
}

/** @param {string} name @param {string} text */
export const linkTo = (name, text = name) =>
  h("button", { class: "link", onclick: () => go({ tab: "characteristic", name }) }, text);

/** A heading, a line on what it is for, and its controls. @param {string} title @param {Child} hint @param {Child[]} controls */
export const heading = (title, hint, ...controls) =>
  h(
    "div",
    { class: "row" },
    h("div", { class: "grow" }, h("h2", null, title), h("p", { class: "muted" }, hint)),
    ...controls,
  );

/** A table's head. A title that starts with # is that of a column of numbers. @param {string[]} titles */
export const head = (...titles) =>
  h(
    "thead",
    null,
    h(
      "tr",
      null,
      titles.map((title) => h("th", { class: title.startsWith("#") && "num" }, title.replace(/^#/, ""))),
    ),
  );

/** @param {Child[]} content */
export const figure = (...content) => h("td", { class: "num" }, ...content);

/** @param {string} label @param {Child[]} controls */
export const field = (label, ...controls) => h("label", { class: "field" }, h("span", null, label), ...controls);

/**
 * A box whose text becomes an edit on Enter, or on leaving it. Escape gives the text up.
 * @param {string} where @param {string | number | null} value @param {(text: string) => Action} action
 * @param {Record<string, unknown>} attributes
 */
export function entry(where, value, action, attributes = {}) {
  /** @param {Event} event */
  const box = (event) => /** @type {HTMLInputElement} */ (event.target);
  return h("input", {
    id: where,
    value: value ?? "",
    autocomplete: "off",
    "aria-invalid": store.error?.where === where,
    onchange: async (event) => {
      const input = box(event);
      const text = input.value;
      const done = await act(action(text.trim()), where);
      if (input.value === text && (done || input !== document.activeElement)) input.value = input.defaultValue;
    },
    onblur: (event) => {
      if (store.error?.where === where && !store.busy) box(event).value = box(event).defaultValue;
    },
    onkeydown: (event) => {
      if (event.key !== "Escape") return;
      box(event).value = box(event).defaultValue;
      store.error = null;
      redraw();
    },
    ...attributes,
  });
}

/** An `entry` with its message. @param {Parameters<typeof entry>} given */
export const textBox = (...given) => [entry(...given), errorAt(given[0])];

/** @param {(number | null)[]} rates */
export function sparkline(rates) {
  const top = Math.max(...rates.map((rate) => rate ?? 0)) || 1;
  const bars = rates.map((rate, i) => `M${i} 10v${(-10 * (rate ?? 0)) / top}h.8V10z`);
  const box = `0 0 ${Math.max(rates.length, 5)} 10`;
  return svg(
    "svg",
    { class: "spark", viewBox: box, preserveAspectRatio: "none", "aria-hidden": true },
    svg("path", { d: bars.join("") }),
  );
}

/** A bar as long as `share` of its track. @param {number} share */
export const meter = (share) => h("span", { class: "meter" }, h("span", { style: `width: ${100 * share}%` }));

/** Open a dialog, which Escape closes. @param {string} title @param {Child} body @param {{ label: string, run: () => unknown }} [confirm] */
export function ask(title, body, confirm) {
  const dialog = /** @type {HTMLDialogElement} */ (document.querySelector("dialog"));
  const buttons = h(
    "form",
    { method: "dialog", class: "row" },
    h("span", { class: "grow" }),
    h("button", null, confirm ? "Cancel" : "Close"),
    confirm && h("button", { class: "primary", onclick: confirm.run }, confirm.label),
  );
  patch(dialog, h("div", null, h("div", { class: "stack" }, h("h2", { id: "dialog-title" }, title), body, buttons)));
  dialog.showModal();
}
