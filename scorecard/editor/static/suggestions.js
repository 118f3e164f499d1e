// What `scorecard suggest` proposes, to take or leave.

import { figure, head } from "./controls.js";
import { h, signed } from "./dom.js";
import { act, errorAt } from "./store.js";

/** @import { State, Suggestion } from "./types" */

/** @param {Suggestion} suggestion */
function row({ id, title, gain, status }) {
  const where = `suggestion ${id}`;
  /** @param {"take_suggestion" | "leave_suggestion"} type @param {string} label */
  const button = (type, label) => h("button", { class: "small", onclick: () => act({ type, id }, where) }, label);
  const choices = {
    open: [button("take_suggestion", "Take"), " ", button("leave_suggestion", "Leave")],
    left: [h("span", { class: "tag" }, "Left"), " ", button("take_suggestion", "Take")],
    taken: h("span", { class: "tag good" }, "✓ Taken"),
  };
  return h(
    "tr",
    { "data-key": id },
    h("td", { class: status === "left" && "muted" }, title, errorAt(where)),
    figure(signed(gain, 4)),
    figure(choices[status]),
  );
}

/** @param {State} state */
export function suggestions({ suggestions: found, jobs }) {
  const { status, message } = jobs.suggest;
  const running = status === "running";
  return h(
    "section",
    { id: "suggestions", class: "panel stack" },
    h(
      "div",
      { class: "row" },
      h(
        "div",
        { class: "grow" },
        h("h3", null, "Suggestions"),
        h(
          "p",
          { class: "hint" },
          "Gains are cross-validated within development. Leave any that you could not explain to an applicant.",
        ),
      ),
      h(
        "button",
        { "aria-disabled": running, onclick: () => running || act({ type: "suggest" }, "suggest") },
        status === "done" ? "Search again" : "Search for gains",
      ),
    ),
    errorAt("suggest"),
    running &&
      h(
        "p",
        { class: "row muted", role: "status" },
        h("span", { class: "spinner" }),
        "Searching. You can go on editing.",
        h("span", { class: "hint" }, message),
      ),
    status === "failed" && h("p", { class: "error" }, message),
    status === "done" && !found.length && h("p", null, "The search found no change that makes this card rank better."),
    found.length > 0 && h("table", null, head("Change", "#Adds to Gini", ""), h("tbody", null, found.map(row))),
  );
}
