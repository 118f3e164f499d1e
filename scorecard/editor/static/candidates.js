// Every column, on the card or not: as the list at the left, and as a table with each one's reason.

import { figure, heading, linkTo, pValue, sparkline } from "./controls.js";
import { count, exact, fixed, h, signed, typed } from "./dom.js";
import { act, errorAt, go, redraw, store } from "./store.js";

/** @import { Candidate, State, Status } from "./types" */

/** Rows are drawn a page at a time, as they are scrolled to. */
const PAGE = 80;

/** @type {Record<Status, string>} */
const STATUS = {
  selected: "On the card",
  limit: "Card is full",
  significance: "Adds too little",
  sign: "Wrong sign",
  vif: "Overlaps",
  correlation: "Correlated",
  iv: "Weak",
  noise: "Noise",
  leak: "Leak",
  prohibited: "Prohibited",
  unusable: "Unusable",
  excluded: "Excluded",
};

/** @type {Record<string, { label: string, compare: (a: Candidate, b: Candidate) => number }>} */
const ORDERS = {
  iv: { label: "IV", compare: (a, b) => (b.iv ?? -1) - (a.iv ?? -1) },
  adds: {
    label: "effect",
    compare: (a, b) => (b.points_range ?? b.adds?.gini ?? -1) - (a.points_range ?? a.adds?.gini ?? -1),
  },
  name: { label: "name", compare: (a, b) => collator.compare(a.name, b.name) },
  status: {
    label: "status",
    compare: (a, b) => Object.keys(STATUS).indexOf(a.status) - Object.keys(STATUS).indexOf(b.status),
  },
};
const collator = new Intl.Collator("en", { numeric: true });
const view = { search: "", order: "iv", drawn: PAGE };

/** Those that are usually wanted first: on the card, then those that may go on it. @param {Candidate} candidate */
const group = (candidate) => (candidate.on_card ? 0 : candidate.type && !barred(candidate) ? 1 : 2);
const GROUPS = ["On the card", "Off the card", "Ruled out"];

/** @param {Candidate} candidate */
const barred = (candidate) => ["leak", "prohibited"].includes(candidate.status);

/** @param {Candidate} candidate */
const statusOf = ({ status, type }) => (status === "excluded" && type ? "Left off" : STATUS[status]);

/** @param {State} state */
function matching(state) {
  const words = view.search.toLowerCase().split(/\s+/);
  return state.candidates
    .filter((candidate) => {
      const text = `${candidate.name} ${candidate.label ?? ""} ${statusOf(candidate)}`.toLowerCase();
      return words.every((word) => text.includes(word));
    })
    .sort(
      (a, b) => group(a) - group(b) || ORDERS[view.order].compare(a, b) || Number(b.can_put_on) - Number(a.can_put_on),
    );
}

/** @param {Partial<typeof view>} choice */
function choose(choice) {
  Object.assign(view, { drawn: PAGE }, choice);
  redraw();
  document.querySelector(".paged")?.scrollTo(0, 0);
}

/** @param {Event} event */
function drawMore(event) {
  const { scrollTop, scrollHeight, clientHeight } = /** @type {Element} */ (event.currentTarget);
  if (scrollTop + 2 * clientHeight < scrollHeight || view.drawn >= (store.state?.candidates.length ?? 0)) return;
  view.drawn += PAGE;
  redraw();
}

/** The column that was last asked for, which runs ahead of the server's answers while a key is held. @type {string | null} */
let destination = null;

/** Open the column that is `by` places on in the list. @param {number} by */
export async function step(by) {
  const shown = store.state ? matching(store.state) : [];
  const from = shown.findIndex(({ name }) => name === (destination ?? store.name));
  const to = Math.max(0, Math.min(shown.length - 1, from + by));
  if (!shown[to]) return;
  view.drawn = Math.max(view.drawn, to + PAGE / 2);
  const underWay = destination !== null;
  destination = shown[to].name;
  if (underWay) return;
  for (let name = null; name !== destination; ) {
    name = destination;
    await go({ tab: "characteristic", name });
  }
  destination = null;
  document.querySelector("#columns [aria-selected=true]")?.scrollIntoView({ block: "nearest" });
}

/** @param {Candidate} candidate */
const flip = ({ name, on_card }) => act({ type: on_card ? "take_off" : "put_on", name }, `flip ${name}`);

/** @param {Candidate} candidate @param {number} tabindex */
const tick = (candidate, tabindex) =>
  h("input", {
    type: "checkbox",
    tabindex,
    checked: candidate.on_card,
    disabled: !candidate.can_put_on,
    "aria-label": `${candidate.name} is on the card`,
    title: candidate.on_card ? "Take it off the card" : "Put it on the card",
    onclick: (event) => {
      event.stopPropagation();
      flip(candidate);
    },
  });

/** @param {State} state @param {KeyboardEvent} event */
async function openFirst(state, event) {
  if (event.key !== "Enter" && event.key !== "ArrowDown") return;
  event.preventDefault();
  const shown = matching(state);
  const first = shown.find(({ name }) => name === view.search.trim()) ?? shown[0];
  if (!first) return;
  await go({ tab: "characteristic", name: first.name });
  document.getElementById("columns")?.focus();
}

/** The search and the order, which the list and the table share. @param {State} state */
export const finder = (state) => [
  h("input", {
    id: "search",
    type: "search",
    class: "grow",
    autocomplete: "off",
    value: view.search,
    placeholder: `Search ${count(state.candidates.length)}`,
    "aria-label": "Search columns",
    title: "By name, label or status ( / )",
    oninput: (event) => choose({ search: typed(event) }),
    onkeydown: (event) => openFirst(state, event),
  }),
  h(
    "select",
    { "aria-label": "Sort by", title: "Sort by", onchange: (event) => choose({ order: typed(event) }) },
    Object.entries(ORDERS).map(([value, { label }]) =>
      h("option", { value, selected: value === view.order }, `By ${label}`),
    ),
  ),
];

/**
 * The rows that are drawn, under the titles of their groups.
 * @param {Candidate[]} shown @param {(title: string, group: number) => Node} title @param {(candidate: Candidate) => Node} row
 */
const grouped = (shown, title, row) =>
  shown.slice(0, view.drawn).flatMap((candidate, i) => {
    const own = group(candidate);
    if (i && own === group(shown[i - 1])) return [row(candidate)];
    return [
      title(`${GROUPS[own]} · ${count(shown.filter((other) => group(other) === own).length)}`, own),
      row(candidate),
    ];
  });

/** @param {Candidate} candidate */
function listRow(candidate) {
  const { name, label, iv, adds } = candidate;
  const open = name === store.name;
  const measure = view.order !== "adds" ? fixed(iv) : adds ? signed(adds.gini, 4) : exact(candidate.points_range);
  return h(
    "div",
    {
      role: "option",
      id: `column-${encodeURIComponent(name)}`,
      "aria-selected": open,
      title: [name, label, candidate.reason].filter(Boolean).join("\n"),
      onclick: () => go({ tab: "characteristic", name }),
    },
    h(
      "div",
      { class: "row" },
      tick(candidate, -1),
      h("span", { class: "grow clip" }, name),
      candidate.overridden && h("span", { class: "edited", title: "Overridden" }, "✎"),
      group(candidate) === 2
        ? h("span", { class: barred(candidate) ? "tag bad" : "hint" }, statusOf(candidate))
        : [sparkline(candidate.bad_rates), h("span", { class: "hint num" }, measure)],
    ),
    errorAt(`flip ${name}`),
  );
}

/** @param {State} state */
export function candidateList(state) {
  const shown = matching(state);
  const current = shown.find(({ name }) => name === store.name);
  /** @type {Record<string, number>} */
  const moves = { ArrowDown: 1, ArrowUp: -1, PageDown: 15, PageUp: -15, Home: -Infinity, End: Infinity };
  /** @param {KeyboardEvent} event */
  const inList = (event) => {
    if (event.key in moves) step(moves[event.key]);
    else if (event.key === " " && current) flip(current);
    else if (event.key === "Enter") document.getElementById("work")?.focus();
    else return;
    event.preventDefault();
  };
  const measures = view.order === "adds" ? ["Points range", "Adds to Gini"] : ["IV", "IV"];
  return h(
    "nav",
    { id: "list", "aria-label": "Columns" },

    h(
      "div",
      {
        id: "columns",
        class: "paged",
        role: "listbox",
        tabindex: 0,
        "aria-label": "Columns",
        "aria-activedescendant": current && `column-${encodeURIComponent(current.name)}`,
        onkeydown: inList,
        onscroll: drawMore,
      },
      grouped(
        shown,
        (title, own) =>
          h("div", { class: "group row", "data-key": own }, h("span", { class: "grow" }, title), measures[own]),
        listRow,
      ),
      !shown.length && h("p", { class: "empty" }, "No column matches."),
    ),
  );
}

/** @param {Candidate} candidate */
function tableRow(candidate) {
  const { name, label, adds, on_card } = candidate;
  return h(
    "tr",
    { "data-key": name },
    h("td", null, tick(candidate, 0)),
    h(
      "td",
      { class: "name" },
      linkTo(name),
      candidate.overridden && h("span", { class: "edited", title: "Overridden" }, " ✎"),
      label && h("div", { class: "hint" }, label),
    ),
    figure(fixed(candidate.iv)),
    h(
      "td",
      null,
      h(
        "span",
        { class: "row" },
        sparkline(candidate.bad_rates),
        h("span", { class: "hint" }, candidate.shape?.replace(/^u$/, "U shape").replace("_u", " U")),
      ),
    ),
    figure(on_card && exact(candidate.points_range)),
    figure(adds && h("span", { title: `Score test: p ${pValue(adds.p)}` }, signed(adds.gini, 4))),
    h(
      "td",
      null,
      h("span", { class: `tag ${on_card ? "accent" : barred(candidate) ? "bad" : ""}` }, statusOf(candidate)),
    ),
    h("td", { class: "hint" }, candidate.reason.replace(/^On the card: /, ""), errorAt(`flip ${name}`)),
  );
}

/** @param {State} state */
export function candidatesScreen(state) {
  const shown = matching(state);
  /** @param {string} title @param {string} [order] @param {string} [style] */
  const column = (title, order, style) =>
    h(
      "th",
      { class: style, "aria-sort": order === view.order ? "other" : null },
      order
        ? h("button", { class: "link", onclick: () => choose({ order }) }, title, order === view.order && " ▾")
        : title,
    );
  return h(
    "div",
    { id: "candidates" },
    heading(
      "Candidates",
      state.fixed
        ? "The card holds those that are ticked. Nothing else comes or goes."
        : "Chosen automatically. From your first edit, nothing comes or goes unless you tick it.",
      state.fixed &&
        h("button", { onclick: () => act({ type: "select_automatically" }) }, "Choose automatically again"),
    ),
    h(
      "div",
      { class: "paged", onscroll: drawMore },
      h(
        "table",
        null,
        h(
          "thead",
          null,
          h(
            "tr",
            null,
            column("On"),
            column("Column", "name"),
            column("IV", "iv", "num"),
            column("Bad rate by bin"),
            column("Points range", "adds", "num"),
            column("Adds to Gini", "adds", "num"),
            column("Status", "status"),
            column("Why"),
          ),
        ),
        h(
          "tbody",
          null,
          grouped(
            shown,
            (title, own) => h("tr", { "data-key": own }, h("th", { class: "group", colspan: 8 }, title)),
            tableRow,
          ),
        ),
      ),
      !shown.length && h("p", { class: "empty" }, "No column matches."),
    ),
  );
}
