// The screen of one characteristic.

import { binChart } from "./bin-chart.js";
import { button, edit, follow } from "./bin-controls.js";
import { crossGrid } from "./bin-grid.js";
import { verdict, whetherItHolds } from "./bin-holds.js";
import { levelBoard } from "./bin-levels.js";
import { binRules, binWords, overrideReason } from "./bin-settings.js";
import { binTable } from "./bin-table.js";
import { fixed, h } from "./dom.js";
import { errorAt, redraw, store } from "./store.js";

/** @import { Candidate, Characteristic, State } from "./types" */

/** @type {Record<string, string>} */
const SHAPE_WORDS = {
  increasing: "bad rate rises",
  decreasing: "bad rate falls",
  u: "U-shaped",
  inverted_u: "inverted U",
};

// Charts are drawn to the width that the screen turns out to have.
const resized = new ResizeObserver(() => requestAnimationFrame(redraw));
let observed = document.getElementById("bins");

function observeWidth() {
  const screen = document.getElementById("bins");
  if (screen === observed) return;
  observed = screen;
  resized.disconnect();
  if (screen) resized.observe(screen);
}

/** @param {Characteristic} shown @param {Candidate | undefined} candidate */
function heading(shown, candidate) {
  const { name, on_card, overridden, settings } = shown;
  const facts = [
    settings.label,
    shown.ordered && shown.type === "category" ? "ordered category" : shown.type,
    shown.ordered && (SHAPE_WORDS[shown.shape] ?? shown.shape),
    `IV ${fixed(shown.iv)}${fixed(shown.iv) === fixed(shown.automatic_iv) ? "" : ` (automatic ${fixed(shown.automatic_iv)})`}`,
  ];
  const held = verdict(shown);
  return h(
    "section",
    { id: "bin-heading" },
    h(
      "div",
      { class: "row wrap" },
      h("h2", null, name),
      h("span", { class: on_card ? "tag accent" : "tag" }, on_card ? "on the card" : "off the card"),
      overridden &&
        h(
          "button",
          { type: "button", class: "link", onclick: () => document.getElementById("word-reason")?.focus() },
          h(
            "span",
            { class: settings.reason ? "tag" : "tag warn" },
            settings.reason ? "✎ overridden" : "✎ give a reason",
          ),
        ),
      held &&
        h(
          "button",
          {
            type: "button",
            class: "link",
            title: "See whether it holds",
            onclick: () => document.getElementById("bin-holds")?.scrollIntoView(),
          },
          held,
        ),
      h("span", { class: "grow" }),
      button("Back to automatic", overridden, () => edit({ type: "automatic", name }, "bin-heading")),
      button(
        on_card ? "Take off" : "Put on the card",
        true,
        () => edit({ type: on_card ? "take_off" : "put_on", name }, "bin-heading"),
        { class: on_card ? null : "primary" },
      ),
    ),
    h(
      "p",
      { class: "muted" },
      facts.filter(Boolean).join(" · "),
      shown.expression && [" · ", h("code", null, shown.expression)],
    ),
    !on_card && candidate && h("p", { class: "why" }, h("b", null, "Why it is off: "), candidate.reason),
    errorAt("bin-heading"),
  );
}

/** @param {State} state */
export function characteristicScreen(state) {
  const shown = state.characteristic;
  const candidate = state.candidates.find(({ name }) => name === (shown?.name ?? store.name));
  if (!shown) {
    return h(
      "div",
      { class: "empty stack" },
      candidate
        ? [h("h2", null, candidate.name), h("p", null, `It has no bins: ${candidate.reason}`)]
        : "Choose a characteristic from the list.",
    );
  }
  follow(shown);
  requestAnimationFrame(observeWidth);
  return h(
    "div",
    { id: "bins" },
    h(
      "div",
      { "data-key": `${state.segment} ${shown.name}` },
      heading(shown, candidate),
      binRules(shown),
      shown.grid ? crossGrid(shown, shown.grid) : binChart(shown),
      binTable(shown),
      overrideReason(shown),
      shown.type === "category" && levelBoard(shown),
      binWords(shown),
      whetherItHolds(shown, state),
    ),
  );
}
