// What a formula or a cross would look like, while it is being typed.

import { call } from "./client.js";
import { figure, head, meter, pValue } from "./controls.js";
import { fixed, h, percent, signed } from "./dom.js";
import { redraw } from "./store.js";

/** @import { Preview, PreviewRequest, State } from "./types" */

const PAUSE_MS = 250;

/** @type {{ asked: string, answer: Preview | string | null, waiting: boolean, timer?: number }} */
const latest = { asked: "", answer: null, waiting: false };

/** @param {PreviewRequest} request @param {string} asked */
async function fetchPreview(request, asked) {
  /** @type {Preview | string} */
  const answer = await call("preview", request).catch((/** @type {Error} */ refusal) => refusal.message);
  if (asked !== latest.asked) return;
  Object.assign(latest, { answer, waiting: false });
  redraw();
}

/** @param {Preview} preview */
function table({ candidate, characteristic }) {
  const rows = characteristic.rows.filter((row) => row.count > 0);
  const top = Math.max(...rows.map((row) => row.bad_rate ?? 0)) || 1;
  /** @param {string} label @param {string} value */
  const stat = (label, value) => h("div", { class: "stat" }, h("span", null, label), h("strong", null, value));
  return [
    h(
      "div",
      { class: "stats" },
      stat("IV", fixed(characteristic.iv)),
      stat("Adds to Gini, roughly", signed(candidate.adds?.gini, 4)),
      stat("p, given the card", pValue(candidate.adds?.p ?? null)),
    ),
    ["leak", "prohibited"].includes(candidate.status) && h("p", { class: "error" }, candidate.reason),
    h(
      "table",
      null,
      head("Bin", "#Share", "#WoE", "#Bad rate", ""),
      h(
        "tbody",
        null,
        rows.map((row) =>
          h(
            "tr",
            null,
            h("td", { title: row.label }, h("div", { class: "brief" }, row.label)),
            figure(percent(row.share)),
            figure(fixed(row.woe, 2)),
            figure(percent(row.bad_rate)),
            h("td", null, meter((row.bad_rate ?? 0) / top)),
          ),
        ),
      ),
    ),
  ];
}

/** The preview of an action, which is asked for once typing pauses. @param {State} state @param {PreviewRequest["action"] | null} action */
export function preview({ segment, hash }, action) {
  const asked = JSON.stringify([action, segment, hash]);
  if (asked !== latest.asked) {
    clearTimeout(latest.timer);
    Object.assign(latest, { asked, waiting: Boolean(action), answer: action && latest.answer });
    if (action) latest.timer = setTimeout(() => fetchPreview({ action, segment }, asked), PAUSE_MS);
  }
  const { answer, waiting } = latest;
  const idle = h("p", { class: "empty" }, waiting ? "Binning…" : "Its bins, and what it would add, will show here.");
  return h(
    "div",
    { id: "preview", class: "stack", "aria-busy": waiting },
    typeof answer === "string" ? h("p", { class: "error", role: "status" }, answer) : answer ? table(answer) : idle,
  );
}
