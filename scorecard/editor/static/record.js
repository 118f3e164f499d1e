// The record: why each override was made, the steps so far, and what a save would write.

import { change, field, figure, head, heading, linkTo, textBox } from "./controls.js";
import { fixed, h } from "./dom.js";
import { act } from "./store.js";

/** @import { EditRecord, State } from "./types" */

/** @param {EditRecord} record */
function overrides(record) {
  const rows = record.overrides.map(({ name, what, reason }) =>
    h(
      "tr",
      { "data-key": name },
      h(
        "td",
        null,
        linkTo(name),
        " ",
        !reason && h("span", { class: "tag warn" }, "needs a reason"),
        h("div", { class: "hint" }, what),
      ),
      h(
        "td",
        null,
        textBox(`reason-${encodeURIComponent(name)}`, reason, (text) => ({ type: "describe", name, reason: text }), {
          placeholder: "Why?",
          "aria-label": `Reason for ${name}`,
        }),
      ),
    ),
  );
  return h(
    "section",
    { id: "overrides", class: "panel" },
    h("h3", null, "Overrides and their reasons"),
    rows.length
      ? h("table", null, h("tbody", null, rows))
      : h("p", { class: "muted" }, "None. Each choice of yours will be listed here, with room to say why."),
  );
}

/** @param {State} state */
function purpose({ document: said }) {
  /** @param {"purpose" | "target_definition"} key @param {string} placeholder */
  const box = (key, placeholder) =>
    textBox(key, said[key], (text) => ({ type: "set_document", [key]: text }), { placeholder });
  return h(
    "section",
    { class: "panel halves" },
    field("What the card is for", box("purpose", "Which applicants, and which decision")),
    field("What counts as bad", box("target_definition", "How late, and within how long")),
  );
}

/** Undo or redo, until `wanted` steps are done. @param {EditRecord} record @param {number} wanted */
async function travel({ steps }, wanted) {
  const distance = wanted - steps.filter(({ done }) => done).length;
  for (let left = Math.abs(distance); left > 0; left--) {
    if (!(await act({ type: distance < 0 ? "undo" : "redo" }))) return;
  }
}

/** @param {State} state */
function steps({ record, effect }) {
  const all = [{ title: "Where you began", done: true, gini: effect.gini.development.start }, ...record.steps];
  const now = all.filter(({ done }) => done).length - 1;
  const rows = all.map(({ title, done, gini }, i) => {
    const before = all[i - 1]?.gini ?? null;
    return h(
      "tr",
      { "data-key": i, class: i === now ? "current" : !done && "undone" },
      h("td", { class: "num muted" }, i || ""),
      h("td", null, title),
      figure(fixed(gini, 4)),
      figure(gini !== null && before !== null && change(gini - before)),
      figure(
        i === now
          ? h("span", { class: "tag accent" }, "Now")
          : h("button", { class: "small", onclick: () => travel(record, i) }, done ? "Undo to here" : "Redo to here"),
      ),
    );
  });
  return h(
    "section",
    { id: "steps", class: "panel" },
    h("h3", null, "Steps"),
    h("table", null, head("", "Edit", "#Gini", "#Change", ""), h("tbody", null, rows.reverse())),
  );
}

/** @param {State} state */
function diff({ record, file }) {
  /** @type {Record<string, string>} */
  const styles = { "+": "good", "-": "bad", "@": "muted" };
  const lines = record.diff
    .trimEnd()
    .split("\n")
    .map((line) => h("div", { class: styles[line[0]] }, line));
  return (
    record.diff &&
    h(
      "details",
      { id: "diff", class: "panel" },
      h("summary", null, `What a save will change in ${file}`),
      h("pre", null, lines),
    )
  );
}

/** @param {State} state */
export const recordScreen = (state) =>
  h(
    "div",
    { class: "stack" },
    heading(
      "Record",
      `The report prints each reason${state.held_back.seen ? ", and says that held-back figures were shown" : ""}.`,
    ),
    overrides(state.record),
    purpose(state),
    steps(state),
    diff(state),
  );
