// Keys that work on every screen, and the list of all keys.

import { step } from "./candidates.js";
import { ask } from "./controls.js";
import { h } from "./dom.js";
import { act, go, store } from "./store.js";

const KEYS = {
  Anywhere: [
    ["1 … 6", "Go to a tab"],
    ["/", "Search the columns; Enter opens the first"],
    ["[ ]", "Previous or next column"],
    ["Ctrl+Z", "Undo"],
    ["Ctrl+Shift+Z", "Redo"],
    ["Ctrl+S", "Save"],
    ["Esc", "Drop what was typed, or a message"],
  ],
  "In the list of columns": [
    ["↑ ↓", "Open the previous or next"],
    ["Space", "Put it on the card, or take it off"],
    ["Enter", "Go to its bins"],
  ],
  "On a cut": [
    ["← →", "Move it"],
    ["Enter", "Type it"],
    ["Delete", "Merge its two bins"],
  ],
  "On a level": [
    ["Space", "Pick it"],
    ["1 … 9", "Move it to that bin"],
    ["N", "Move it to a new bin"],
  ],
};

export function showShortcuts() {
  /** @param {string[]} entry */
  const row = ([keys, does]) =>
    h(
      "tr",
      null,
      h(
        "td",
        null,
        keys.split(" ").map((key) => [key === "…" ? key : h("kbd", null, key), " "]),
      ),
      h("td", null, does),
    );
  const groups = Object.entries(KEYS).map(([title, keys]) =>
    h("section", null, h("h3", null, title), h("table", { class: "keys" }, h("tbody", null, keys.map(row)))),
  );
  ask("Keyboard", [...groups, h("p", { class: "hint" }, "Tab reaches every control. On a Mac, ⌘ does for Ctrl.")]);
}

/** @param {KeyboardEvent} event @param {string[]} tabs @returns {(() => unknown) | undefined} */
function commandFor(event, tabs) {
  const { target } = event;
  const box = target instanceof HTMLInputElement && ["text", "search", "number"].includes(target.type) ? target : null;
  const key = event.key.toLowerCase();
  if (key === "escape") {
    return () => {
      if (box?.onchange) box.value = box.defaultValue;
      else if (box) document.getElementById("work")?.focus();
      store.notice = null;
      go({});
    };
  }
  // Alt with Ctrl is how some keyboards type a bracket.
  if ((event.ctrlKey || event.metaKey) && !event.altKey) {
    if (key === "s") {
      return () => {
        // Leaving a box makes its text an edit.
        box?.blur();
        box?.focus();
        act({ type: "save" });
      };
    }
    const typing = box && (box.oninput || box.value !== box.defaultValue);
    if (typing || (key !== "z" && key !== "y")) return undefined;
    return () => act({ type: key === "y" || event.shiftKey ? "redo" : "undo" });
  }
  if (box || target instanceof HTMLSelectElement || target instanceof HTMLTextAreaElement) return undefined;
  const tab = tabs[Number(key) - 1];
  if (tab) return () => go({ tab }).then(() => document.getElementById("work")?.focus());
  const search = () => /** @type {HTMLInputElement} */ (document.getElementById("search")).select();
  return { "/": search, "?": showShortcuts, "[": () => step(-1), "]": () => step(1) }[key];
}

/** @param {string[]} tabs */
export function listenForShortcuts(tabs) {
  document.addEventListener("keydown", (event) => {
    if (event.defaultPrevented || !event.key || !store.state || document.querySelector("dialog[open]")) return;
    const command = commandFor(event, tabs);
    if (!command) return;
    event.preventDefault();
    command();
  });
}
