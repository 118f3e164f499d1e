// The frame: the list, the tabs and the effect, drawn again after each change.

import { addScreen } from "./add.js";
import { candidateList, candidatesScreen, finder } from "./candidates.js";
import { characteristicScreen } from "./characteristic.js";
import { cutoffScreen } from "./cutoff.js";
import { h, patch } from "./dom.js";
import { effectPanel } from "./effect.js";
import { pointsScreen } from "./points.js";
import { recordScreen } from "./record.js";
import { listenForShortcuts } from "./shortcuts.js";
import { go, store, watch } from "./store.js";
import { banners, linkBanner, topBar } from "./topbar.js";

/** @import { State } from "./types" */

const TABS = [
  { id: "characteristic", label: "Characteristic", draw: characteristicScreen },
  { id: "candidates", label: "Candidates", draw: candidatesScreen },
  { id: "card", label: "Card", draw: pointsScreen },
  { id: "add", label: "Add", draw: addScreen },
  { id: "cutoff", label: "Cut-off", draw: cutoffScreen },
  { id: "record", label: "Record", draw: recordScreen },
];

/** @param {State} state @param {number} current */
function tabBar({ record }, current) {
  const unexplained = record.overrides.filter(({ reason }) => !reason).length;
  /** @param {KeyboardEvent} event */
  const onkeydown = (event) => {
    const by = { ArrowLeft: TABS.length - 1, ArrowRight: 1 }[event.key];
    if (!by) return;
    const tab = TABS[(current + by) % TABS.length].id;
    go({ tab });
    document.getElementById(`tab-${tab}`)?.focus();
  };
  const tabs = TABS.map(({ id, label }, i) =>
    h(
      "button",
      {
        id: `tab-${id}`,
        role: "tab",
        "aria-selected": i === current,
        tabindex: i === current ? 0 : -1,
        title: `Press ${i + 1}`,
        onclick: () => go({ tab: id }),
      },
      label,
      id === "record" && unexplained > 0 && h("span", { class: "tag warn" }, `${unexplained} to explain`),
    ),
  );
  return h("div", { id: "tabs", role: "tablist", onkeydown }, tabs);
}

/** @param {State} state */
function page(state) {
  const current = Math.max(
    0,
    TABS.findIndex(({ id }) => id === store.tab),
  );
  const { id, draw } = TABS[current];
  const wide = id === "candidates";
  const work = h(
    "main",
    { id: "work", "data-key": id, role: "tabpanel", "aria-labelledby": `tab-${id}`, tabindex: -1 },
    draw(state),
  );
  const list = !wide && candidateList(state);
  const errorShown = [work, list].some(
    (part) => part && [...part.querySelectorAll(".error")].some((error) => error.textContent === store.error?.message),
  );
  return [
    topBar(state),
    h(
      "div",
      { id: "panes" },
      h("div", { id: "finder", class: "row", role: "search" }, finder(state)),
      list,
      tabBar(state, current),
      work,
      effectPanel(state),
    ),
    h("div", { id: "banners" }, banners(state, errorShown)),
  ];
}

/** Where the focus is, and what holds it, so that it can stay close when its element goes. */
function focusTrail() {
  const trail = [];
  for (let element = document.activeElement; element && element !== document.body; element = element.parentElement)
    trail.push(element);
  return trail;
}

let drawing = false;

function draw() {
  // Removing a focused box fires its handlers, which may ask for another drawing.
  if (drawing) return queueMicrotask(draw);
  const { state } = store;
  const trail = focusTrail();
  drawing = true;
  try {
    const opening = [linkBanner() ?? h("p", { class: "empty" }, store.error?.message ?? "Opening the card…")];
    patch(/** @type {Element} */ (document.getElementById("app")), h("div", null, state ? page(state) : opening));
  } finally {
    drawing = false;
  }
  if (state) document.title = `${state.unsaved ? "● " : ""}${state.name} · Scorecard editor`;
  if (trail.length && document.activeElement === document.body) {
    const left = trail.filter((element) => element.isConnected);
    const near = left
      .map((element) => element.closest("#work") && element.querySelector("button, input"))
      .find(Boolean);
    const stop = left[0] === trail[0] ? left[0] : (near ?? document.getElementById("work"));
    /** @type {HTMLElement | null} */ (stop)?.focus({ preventScroll: true });
  }
}

document.addEventListener("redraw", draw);
// The address of a new run differs only after the #, which by itself loads nothing.
window.addEventListener("hashchange", () => location.reload());
listenForShortcuts(TABS.map(({ id }) => id));
watch();
