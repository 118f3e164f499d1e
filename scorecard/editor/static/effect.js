// The panel at the right: what the edits have done to the whole model.

import { bySample, change, figure, head, linkTo, pValue, SAMPLES } from "./controls.js";
import { fixed, h } from "./dom.js";
import { ratiosBlock } from "./groups.js";
import { go } from "./store.js";

/** @import { Effect, Finding, State } from "./types" */

const SEVERITY = { high: "bad", medium: "warn", low: "" };

/** The list may be scrolled out of sight, so its news is told beside the Gini. @param {Effect} effect */
function newFindings({ findings: all }) {
  const fresh = all.filter((finding) => finding.new);
  const tags = Object.entries(SEVERITY).map(([severity, tone]) => {
    const number = fresh.filter((finding) => finding.severity === severity).length;
    return number > 0 && h("span", { class: `tag ${tone}` }, `${number} ${severity}`);
  });
  const onclick = () => document.getElementById("findings")?.scrollIntoView();
  const news = fresh.length ? h("button", { class: "link", onclick }, tags) : h("span", { class: "muted" }, "none");
  return h("div", { class: "row" }, h("span", { class: "grow muted" }, "New findings"), news);
}

/** @param {State} state */
function gini({ effect, held_back, segment }) {
  const { now, previous, start } = effect.gini.development;
  /** @param {string} label @param {number | null} from */
  const since = (label, from) =>
    from !== null && h("div", { class: "row" }, h("span", { class: "grow muted" }, label), change(now - from));
  const heldBack = bySample(effect.gini).filter(([sample]) => sample !== "development");
  return h(
    "section",
    null,
    h(
      "div",
      { class: "row" },
      h("h3", { class: "grow" }, "Gini ", h("span", { class: "hint" }, segment ? "of all segments" : "in development")),
      h("output", { id: "gini" }, fixed(now, 4)),
    ),
    since("Last edit", previous ?? now),
    since(`Since you began, at ${fixed(start, 4)}`, start),
    newFindings(effect),
    heldBack.length > 0 &&
      h(
        "table",
        null,
        head("Held back", "#Gini", "#Since you began"),
        h(
          "tbody",
          null,
          heldBack.map(([sample, own]) =>
            h(
              "tr",
              null,
              h("td", null, SAMPLES[sample]),
              figure(fixed(own.now, 4)),
              figure(own.start !== null && change(own.now - own.start)),
            ),
          ),
        ),
      ),
    !held_back.shown && held_back.samples.length > 0 && h("p", { class: "hint" }, "Held-back figures are hidden."),
  );
}

/** @param {Effect} effect */
function changes({ added, removed, rebinned }) {
  const kinds = Object.entries({ "Put on": added, "Taken off": removed, Rebinned: rebinned }).filter(
    ([, names]) => names.length,
  );
  return (
    kinds.length > 0 &&
    h(
      "section",
      { id: "changes" },
      kinds.map(([kind, names]) => [
        h("span", { class: "muted" }, kind),
        h(
          "span",
          null,
          names.map((name, i) => [i > 0 && ", ", linkTo(name)]),
        ),
      ]),
    )
  );
}

/** @param {Finding} finding @param {Set<string>} names */
const findingRow = ({ severity, topic, message, action, characteristic, new: fresh }, names) =>
  h(
    "details",
    { class: "finding", "data-key": `${topic} ${characteristic}` },
    h(
      "summary",
      null,
      h("span", { class: `tag ${SEVERITY[severity]}` }, severity),
      " ",
      fresh && [h("span", { class: "tag accent" }, "new"), " "],
      message,
    ),
    h("p", { class: "muted" }, action),
    characteristic && names.has(characteristic) && linkTo(characteristic, `Open ${characteristic}`),
  );

/** @param {State} state */
function findings({ effect, candidates }) {
  const names = new Set(candidates.map(({ name }) => name));
  const newFirst = [...effect.findings].sort((a, b) => Number(b.new) - Number(a.new));
  return h(
    "section",
    { id: "findings" },
    h("h3", null, `Findings · ${newFirst.length || "none"}`),
    newFirst.map((finding) => findingRow(finding, names)),
    effect.resolved.map(({ message }) =>
      h(
        "details",
        { class: "finding muted" },
        h("summary", null, h("span", { class: "tag good" }, "gone"), " ", message),
      ),
    ),
  );
}

/** @param {State} state */
function wald({ effect, card, characteristic, segment }) {
  const names = new Set(card.map(({ name }) => name));
  const rows = effect.wald.map(({ term, estimate, std_error, chi2, p, vif, start }) =>
    h(
      "tr",
      {
        "data-key": term,
        class: term === characteristic?.name && "current",
        title: `${term}\nStandard error ${fixed(std_error)}\nWald χ² ${fixed(chi2, 1)}\nEstimate when you began ${fixed(start)}`,
      },
      h("td", { class: "clip", onclick: () => names.has(term) && go({ tab: "characteristic", name: term }) }, term),
      figure(fixed(estimate, 2)),
      figure(fixed(chi2, 0)),
      figure(
        p !== null && p > 0.05 && names.has(term) ? h("strong", { class: "warn" }, `! ${fixed(p, 2)}`) : pValue(p),
      ),
      figure(fixed(vif, 1)),
    ),
  );
  return h(
    "section",
    { id: "wald" },
    h("h3", null, segment ? `Wald table of ${segment}` : "Wald table"),
    !effect.wald_gives_points && h("p", { class: "hint" }, "Of the plain WoE fit. The points are fitted another way."),
    h("table", null, head("Term", "#Est.", "#χ²", "#p", "#VIF"), h("tbody", null, rows)),
  );
}

/** @param {State} state */
export const effectPanel = (state) =>
  h(
    "aside",
    { id: "effect", "aria-label": "The effect of your edits", tabindex: 0 },
    gini(state),
    ratiosBlock(state.effect.ratios),
    changes(state.effect),
    wald(state),
    findings(state),
  );
