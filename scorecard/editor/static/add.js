// New terms for the card: a ratio or other formula, a cross, or a segment.

import { field, heading, linkTo, plural } from "./controls.js";
import { h, typed } from "./dom.js";
import { preview } from "./preview.js";
import { act, errorAt, go, redraw, store } from "./store.js";
import { suggestions } from "./suggestions.js";

/** @import { Child } from "./dom.js" */
/** @import { Action, Candidate, State } from "./types" */

const BLANK = { first: "", second: "", formula: "", name: "", rest: "" };
const form = { kind: "ratio", ...BLANK };

/** @param {Partial<typeof form>} values */
function fillIn(values) {
  Object.assign(form, values);
  store.error = null;
  redraw();
}

/** @param {string} name */
const quoted = (name) => `"${name.replaceAll('"', '""')}"`;

/** @param {string} label @param {"formula" | "name" | "rest"} key @param {string} placeholder */
const box = (label, key, placeholder) =>
  field(
    label,
    h("input", {
      id: `add-${key}`,
      value: form[key],
      placeholder,
      autocomplete: "off",
      spellcheck: "false",
      oninput: (event) => fillIn({ [key]: typed(event) }),
    }),
  );

/** @param {string} label @param {"first" | "second"} key @param {Candidate[]} columns */
function picker(label, key, columns) {
  /** @param {Event} event */
  const onchange = (event) => {
    form[key] = typed(event);
    fillIn(form.first && form.second ? { formula: `${quoted(form.first)} / ${quoted(form.second)}` } : {});
  };
  const names = columns.map(({ name }) => name).sort();
  const options = names.map((name) => h("option", { value: name, selected: name === form[key] }, name));
  return field(
    label,
    h("select", { id: `add-${key}`, onchange }, h("option", { value: "" }, "Choose a column"), options),
  );
}

/** @param {Action | null} action @param {string} verb @param {Child[]} fields */
function submitter(action, verb, ...fields) {
  /** @param {Event} event */
  const onsubmit = async (event) => {
    event.preventDefault();
    if (!action || !("name" in action) || !(await act(action, "add"))) return;
    fillIn(BLANK);
    go(action.type === "add_segment" ? { segment: action.name } : { tab: "characteristic", name: action.name });
  };
  return h(
    "form",
    { class: "stack", onsubmit },
    ...fields,
    h("div", null, h("button", { class: "primary", disabled: !action }, verb)),
    errorAt("add"),
  );
}

/** The name that is used unless one is typed. @param {State} state @param {string} joint */
function freeName({ candidates }, joint) {
  const stem =
    form.first && form.second ? `${form.first}_${joint}_${form.second}` : joint === "to" ? "formula" : "cross";
  let name = stem;
  for (let n = 2; candidates.some((candidate) => candidate.name === name); n++) name = `${stem}_${n}`;
  return name;
}

/** @param {State} state */
function ratio(state) {
  const numbers = state.candidates.filter(({ type }) => type === "number");
  const free = freeName(state, "to");
  /** @type {Action | null} */
  const action = form.formula.trim()
    ? { type: "derive", name: form.name.trim() || free, expression: form.formula }
    : null;
  return [
    submitter(
      action,
      "Add to the card",
      picker("Divide", "first", numbers),
      picker("By", "second", numbers),
      box("Formula", "formula", "or type any formula"),
      h(
        "p",
        { class: "hint" },
        "As in SQL: + - * /, CASE, coalesce, least, greatest, abs, months_between. Dividing by zero gives a blank.",
      ),
      box("Name", "name", free),
    ),
    preview(state, action),
  ];
}

/** @param {State} state */
function cross(state) {
  const columns = state.candidates.filter(({ type }) => type === "number" || type === "category");
  const free = freeName(state, "by");
  /** @type {Action | null} */
  const action =
    form.first && form.second
      ? { type: "cross", name: form.name.trim() || free, sides: [form.first, form.second] }
      : null;
  return [
    submitter(
      action,
      "Add to the card",
      picker("Cross", "first", columns),
      picker("With", "second", columns),
      h("p", { class: "hint" }, "A grid of the two, for when the risk of one depends on the other."),
      box("Name", "name", free),
    ),
    preview(state, action),
  ];
}

/** @param {State} state */
function segment({ segments }) {
  const [name, where] = [form.name.trim(), form.formula.trim()];
  /** @type {Action | null} */
  const action = name && where ? { type: "add_segment", name, where, rest: form.rest.trim() || undefined } : null;
  return [
    submitter(
      action,
      "Add the segment",
      box("Name", "name", "thin_file"),
      box("Applicants for whom", "formula", "months_on_file < 24"),
      !segments.length && box("Name for everyone else", "rest", "others"),
    ),
    h(
      "p",
      { class: "muted" },
      "Each segment has its own characteristics, bins and points, on one scale. An applicant belongs to the first segment whose condition holds, and the last takes the rest. The condition is written as in SQL, with text in single quotes.",
    ),
  ];
}

const KINDS = Object.entries({
  ratio: { label: "Ratio or formula", draw: ratio },
  cross: { label: "Cross", draw: cross },
  segment: { label: "Segment", draw: segment },
});

/** @param {State} state */
function added({ derived, crosses, segments }) {
  /** @param {string} kind @param {string} name @param {Child} what @param {boolean} removable */
  const row = (kind, name, what, removable = true) => {
    const key = `${kind} ${name}`;
    const type = kind === "Segment" ? "remove_segment" : "remove";
    return h(
      "tr",
      { "data-key": key },
      h("td", { class: "muted" }, kind),
      h("td", null, kind === "Segment" ? name : linkTo(name)),
      h("td", null, what, errorAt(key)),
      h(
        "td",
        { class: "num" },
        removable &&
          h(
            "button",
            { class: "small", "aria-label": `Remove ${name}`, onclick: () => act({ type, name }, key) },
            "Remove",
          ),
      ),
    );
  };
  const rows = [
    ...derived.map(({ name, expression }) => row("Formula", name, h("code", null, expression))),
    ...crosses.map(({ name, sides }) => row("Cross", name, sides.join(" × "))),
    ...segments.map(({ name, where, count }) =>
      row(
        "Segment",
        name,
        [where ? h("code", null, where) : "Everyone else", h("span", { class: "hint" }, ` · ${plural(count, "row")}`)],
        where !== null,
      ),
    ),
  ];
  return (
    rows.length > 0 &&
    h(
      "section",
      { id: "added", class: "panel" },
      h("h3", null, "Added so far"),
      h("table", null, h("tbody", null, rows)),
    )
  );
}

/** @param {State} state */
export function addScreen(state) {
  const switches = KINDS.map(([kind, { label }]) =>
    h("button", { "aria-pressed": kind === form.kind, onclick: () => fillIn({ ...BLANK, kind }) }, label),
  );
  return h(
    "div",
    { class: "stack" },
    heading(
      "Add to the card",
      "Make a new characteristic from the columns, or split the book.",
      h("div", { class: "switch" }, switches),
    ),
    h("section", { id: "add", class: "panel" }, KINDS.find(([kind]) => kind === form.kind)?.[1].draw(state)),
    added(state),
    suggestions(state),
  );
}
