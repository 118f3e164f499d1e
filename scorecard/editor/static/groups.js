// Who is approved: each group's adverse impact ratio, in the effect panel and on the cut-off screen.

import { bySample, change, figure, head, SAMPLES } from "./controls.js";
import { exact, fixed, h, percent } from "./dom.js";

/** @import { Group, Ratios, SampleName, State } from "./types" */

/** The panel has room for so many, and shows the lowest. */
const MOST = 6;

/** @param {number | null | undefined} air @param {number} least */
const marked = (air, least) =>
  typeof air === "number" && air < least
    ? h("strong", { class: "bad", title: `Below ${least}` }, `! ${fixed(air)}`)
    : fixed(air ?? null);

/** The rows of each attribute, under a line that names its reference. @template {Group} G @param {G[]} groups @param {number} width @param {(group: G) => HTMLElement | HTMLElement[]} row */
const byAttribute = (groups, width, row) =>
  h(
    "tbody",
    null,
    groups.flatMap((one, i) => [
      one.attribute !== groups[i - 1]?.attribute &&
        h("tr", null, h("td", { class: "muted", colspan: width }, `By ${one.attribute}, against ${one.reference}`)),
      ...[row(one)].flat(),
    ]),
  );

/** @param {Ratios | null} ratios */
export function ratiosBlock(ratios) {
  if (!ratios?.groups.length) return null;
  const { groups, cutoff, min_air } = ratios;
  const lowest = [...groups].sort((a, b) => (a.air.development?.now ?? 1) - (b.air.development?.now ?? 1));
  const shown = groups.filter((one) => lowest.indexOf(one) < MOST);
  /** @param {Ratios["groups"][number]} one */
  const rows = ({ group, air }) =>
    bySample(air).map(([sample, { now, start }]) =>
      h(
        "tr",
        null,
        sample === "development"
          ? h("td", { class: "clip", title: group }, group)
          : h("td", { class: "muted" }, `\u2003${SAMPLES[sample]}`),
        figure(marked(now, min_air)),
        figure(now !== null && start !== null && change(now - start, 3)),
      ),
    );
  return h(
    "section",
    { id: "ratios" },
    h("h3", null, "Adverse impact ", h("span", { class: "hint" }, `at a cut-off of ${exact(cutoff)}`)),
    h("table", null, head("Group", "#Ratio", "#Since you began"), byAttribute(shown, 3, rows)),
    groups.length > MOST &&
      h("p", { class: "hint" }, `The ${MOST} lowest of ${groups.length}. The cut-off screen has all.`),
  );
}

/** At the score that is being tried. @param {State} state @param {number} place */
export function ratiosTable({ cutoff: { groups, curves }, effect: { ratios } }, place) {
  if (!ratios || !groups.length) return null;
  const samples = bySample(curves).map(([sample]) => sample);
  /** @param {SampleName} sample */
  const title = (sample) => (sample === "development" ? "#Adverse impact ratio" : `#${SAMPLES[sample]} ratio`);
  const rows = byAttribute(groups, 2 + samples.length, ({ group, curves: own }) =>
    h(
      "tr",
      null,
      h("td", null, group),
      figure(percent(own.development?.approval_rate[place] ?? null)),
      samples.map((sample) => figure(marked(own[sample]?.air[place], ratios.min_air))),
    ),
  );
  return h("table", { id: "group-ratios" }, head("Who is approved", "#Approved", ...samples.map(title)), rows);
}
