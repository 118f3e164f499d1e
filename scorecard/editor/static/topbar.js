// The bar at the top, and the banners under it.

import { ask, plural, SAMPLES } from "./controls.js";
import { h, percent, typed } from "./dom.js";
import { showShortcuts } from "./shortcuts.js";
import { act, go, redraw, store } from "./store.js";

/** @import { Child } from "./dom.js" */
/** @import { State } from "./types" */

/** @param {State} state */
function toggleHeldBack({ held_back }) {
  const run = () => act({ type: "show_held_back", show: !held_back.shown });
  if (held_back.seen) return run();
  const samples = held_back.samples.map((sample) => SAMPLES[sample].toLowerCase().replaceAll(" ", "-")).join(" and ");
  const body = [
    h("p", null, `The ${samples} figures are a fair check of the card only while no edit is made to suit them.`),
    h(
      "p",
      null,
      "If you look, the config will record it, and the report will say that they were shown while the card was edited. Undo does not take that back.",
    ),
  ];
  return ask("Show held-back figures?", body, { label: "Show and record it", run });
}

/** @param {State} state */
function segmentSwitch({ segments, segment }) {
  const options = segments.map(({ name }) => h("option", { value: name, selected: name === segment }, name));
  return (
    segments.length > 0 &&
    h(
      "label",
      { class: "row" },
      "Segment",
      h("select", { id: "segment", onchange: (event) => go({ segment: typed(event) }) }, options),
    )
  );
}

/**
 * A button that keeps the focus while it cannot be pressed.
 * @param {"undo" | "redo" | "save" | "build"} type @param {string} label @param {boolean} ready @param {string} title
 */
const command = (type, label, ready, title) =>
  h(
    "button",
    {
      id: type,
      class: type === "build" && "primary",
      title,
      "aria-disabled": !ready,
      onclick: () => ready && act({ type }),
    },
    label,
  );

/** @param {State} state */
export function topBar(state) {
  const { record, held_back, unsaved, jobs } = state;
  const done = record.steps.filter((step) => step.done).length;
  return h(
    "header",
    { id: "top", class: "row" },
    h("img", { src: document.querySelector("link[rel=icon]")?.getAttribute("href"), alt: "", width: 20, height: 20 }),
    h("h1", { class: "clip", title: state.file }, state.name),
    segmentSwitch(state),
    h(
      "span",
      { class: "muted grow clip" },
      `${plural(state.count, "development row")} · ${percent(state.bads / state.count)} bad`,
    ),
    h(
      "div",
      { class: "switch" },
      command("undo", "Undo", record.can_undo, `Undo ${record.steps[done - 1]?.title ?? ""} (Ctrl+Z)`),
      command("redo", "Redo", record.can_redo, `Redo ${record.steps[done]?.title ?? ""} (Ctrl+Shift+Z)`),
    ),
    held_back.samples.length > 0 &&
      h(
        "button",
        {
          id: "held-back",
          role: "switch",
          class: "quiet row",
          "aria-checked": held_back.shown,
          title: "The report says whether they were ever shown.",
          onclick: () => toggleHeldBack(state),
        },
        h("span", { class: "toggle" }),
        "Held-back figures",
      ),
    h(
      "span",
      { id: "saved", class: unsaved ? "warn" : "muted", role: "status" },
      unsaved ? "● Unsaved edits" : "✓ Saved",
    ),
    command("save", "Save", unsaved, `Write the edits into ${state.file} (Ctrl+S)`),
    command("build", "Save and build", jobs.build.status !== "running", "Write the card, the report and the workbook"),
    h(
      "button",
      { class: "quiet", title: "Keyboard shortcuts (?)", onclick: showShortcuts },
      "Keys ",
      h("kbd", null, "?"),
    ),
  );
}

/** @param {string} id @param {"" | "good" | "warn" | "bad"} tone @param {Child} text @param {Child[]} controls */
const banner = (id, tone, text, ...controls) =>
  h(
    "div",
    { id, class: `banner row ${tone}`, role: tone === "bad" || tone === "warn" ? "alert" : "status" },
    h("p", { class: "grow" }, text),
    ...controls,
  );

/** @param {() => void} forget */
function dismiss(forget) {
  const onclick = () => {
    forget();
    redraw();
  };
  return h("button", { class: "quiet small", "aria-label": "Dismiss", onclick }, "✕");
}

/** @param {string} text */
const lead = (text) => h("strong", null, `${text} `);

let buildDismissed = false;

/** @param {State} state */
function buildBanner({ jobs, hash }) {
  const { status, message, report, folder } = jobs.build;
  buildDismissed &&= status !== "running";
  if (status === "idle" || buildDismissed) return null;
  if (status === "running") return banner("built", "", [h("span", { class: "spinner" }), lead("Building."), message]);
  const close = dismiss(() => {
    buildDismissed = true;
  });
  if (status === "failed") return banner("built", "bad", [lead("The build failed."), message], close);
  const same = jobs.build.hash === hash;
  return banner(
    "built",
    same ? "good" : "",
    [
      lead(same ? "Built: the card on the screen." : "The card has changed since it was built."),
      `The files are in ${folder}.`,
    ],
    h(
      "a",
      {
        class: "button",
        href: report,
        target: "_blank",
        rel: "noopener",
        title: "It shows held-back figures, so an edit of the model after this records them as seen.",
      },
      "Open the report",
    ),
    close,
  );
}

export function linkBanner() {
  if (store.link === "open") return null;
  const text =
    store.link === "lost"
      ? [
          lead("The editor has stopped."),
          "Your edits are kept. Run ",
          h("code", null, "scorecard edit"),
          " again, and open the address that it prints.",
        ]
      : [
          lead("This address is out of date."),
          "Open the whole address that ",
          h("code", null, "scorecard edit"),
          " printed in its terminal.",
        ];
  return banner("link", "bad", text);
}

/** @param {State} state @param {boolean} errorShown Whether a refused edit has its message beside its control. */
export function banners(state, errorShown) {
  const { error, notice } = store;
  return [
    linkBanner(),
    state.changed_on_disk &&
      banner(
        "conflict",
        "warn",
        [
          lead("The config has changed on disk."),
          "Nothing is saved until you choose. If you load it, Undo brings your edits back.",
        ],
        h("button", { onclick: () => act({ type: "reload" }) }, "Load the file"),
        h("button", { onclick: () => act({ type: "save", overwrite: true }) }, "Overwrite it with mine"),
      ),
    buildBanner(state),
    error &&
      !errorShown &&
      banner(
        "refusal",
        "bad",
        error.message,
        dismiss(() => Object.assign(store, { error: null })),
      ),
    notice &&
      banner(
        "notice",
        "",
        notice,
        dismiss(() => Object.assign(store, { notice: null })),
      ),
  ];
}
