// The whole points table, as it will be printed.

import { figure, head, heading, linkTo, meter, plural } from "./controls.js";
import { count, h, percent } from "./dom.js";

/** @import { State } from "./types" */

/** @param {State} state */
export function pointsScreen({ card, segment, hash }) {
  const all = card.flatMap(({ rows }) => rows.map(({ points }) => points));
  const least = Math.min(0, ...all);
  const span = Math.max(...all) - least || 1;
  const tables = card.map(({ name, label, rows }) =>
    h(
      "section",
      { class: "panel", "data-key": name },
      h("h3", null, linkTo(name, label ?? name), label && h("span", { class: "hint" }, ` ${name}`)),
      h(
        "table",
        null,
        head("Bin", "#Share", "#Bad rate", "#Points", ""),
        h(
          "tbody",
          null,
          rows.map((row) =>
            h(
              "tr",
              null,
              h("td", null, row.label),
              figure(percent(row.share)),
              figure(percent(row.bad_rate)),
              figure(h("strong", null, count(row.points))),
              h("td", null, meter((row.points - least) / span)),
            ),
          ),
        ),
      ),
    ),
  );
  return h(
    "div",
    { class: "stack" },
    heading(
      segment ? `Points for ${segment}` : "Points",
      `${plural(card.length, "characteristic")}. An applicant scores one row of each, and the points add up.`,
      h(
        "span",
        { class: "hint", title: "A build of the saved config has the same hash." },
        "Card ",
        h("code", { id: "hash" }, hash.slice(0, 12)),
      ),
    ),
    h("div", { id: "points" }, tables),
  );
}
