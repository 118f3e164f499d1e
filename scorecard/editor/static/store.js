// The server's last answer, what is on show, and the one way to change either.

import { call, Refusal, token } from "./client.js";
import { h } from "./dom.js";

/** @import { Action, Pulse, State } from "./types" */

const address = new URLSearchParams(location.hash.slice(1));

export const store = {
  /** @type {State | null} */
  state: null,
  tab: address.get("tab") ?? "characteristic",
  name: address.get("name"),
  segment: address.get("segment"),
  /** Calls that are under way. */
  busy: 0,
  /** The last refused edit, and the control that it came from. @type {{ where: string, message: string } | null} */
  error: null,
  /** @type {string | null} */
  notice: null,
  /** @type {"open" | "lost" | "refused"} */
  link: "open",
};

/** Draw the page again, after a change to anything that a screen reads. */
export function redraw() {
  document.dispatchEvent(new Event("redraw"));
}

/** The message of a refused edit, to put beside the control named in `act`. @param {string} where */
export const errorAt = (where) =>
  store.error?.where === where ? h("p", { class: "error", role: "alert" }, store.error.message) : null;

/** @type {Promise<unknown>} */
let queue = Promise.resolve();

/** Calls go one at a time, so that each builds on the answer to the last. @param {() => Promise<void>} task @param {string} where */
function inTurn(task, where = "") {
  store.busy += 1;
  document.body.setAttribute("aria-busy", "true");
  const turn = queue.then(async () => {
    try {
      await task();
      return true;
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      refused(error, where);
      return false;
    } finally {
      store.busy -= 1;
      redraw();
      document.body.setAttribute("aria-busy", String(store.busy > 0));
    }
  });
  queue = turn.catch(() => null);
  return turn;
}

/** @param {Refusal} refusal @param {string} where */
function refused(refusal, where) {
  if (refusal.status === 0) store.link = "lost";
  if (refusal.status === 403) store.link = "refused";
  if (refusal.conflict === "disk" && store.state) store.state.changed_on_disk = true;
  else store.error = { where, message: refusal.message };
}

/** @param {State} state */
function accept(state) {
  Object.assign(store, { state, segment: state.segment, link: "open", notice: state.notice ?? store.notice });
  const route = Object.entries({ token, tab: store.tab, name: store.name, segment: store.segment });
  history.replaceState(
    null,
    "",
    `#${new URLSearchParams(route.map(([key, value]) => [key, value ?? ""]).filter((pair) => pair[1]))}`,
  );
}

async function load() {
  const get = () =>
    call(
      `state?${new URLSearchParams({ ...(store.name && { name: store.name }), ...(store.segment && { segment: store.segment }) })}`,
    );
  accept(await get());
  const first = store.state?.card[0]?.name;
  if (first && !store.state?.candidates.some(({ name }) => name === store.name)) {
    store.name = first;
    accept(await get());
  }
}

/**
 * Make an edit, and say whether it was made. A refusal shows at `errorAt(where)`, or else at the top of the page.
 * @param {Action} action @param {string} where
 */
export function act(action, where = "") {
  return inTurn(async () => {
    Object.assign(store, { error: null, notice: null });
    const { state, segment, name } = store;
    try {
      accept(await call("act", { revision: state?.revision, action, segment, name }));
    } catch (error) {
      if (!(error instanceof Refusal && error.conflict === "stale")) throw error;
      await load();
      throw new Refusal(409, {
        error: "Another tab changed the card first, so this was not done. The page is now up to date.",
      });
    }
    if (!store.state?.candidates.some((candidate) => candidate.name === store.name)) await load();
  }, where);
}

/** Show another tab, characteristic or segment. @param {{ tab?: string, name?: string, segment?: string }} place */
export function go(place) {
  store.error = null;
  if (place.tab) store.tab = place.tab;
  if (store.state && !place.name && !place.segment) {
    accept({ ...store.state, notice: null });
    redraw();
    return Promise.resolve(true);
  }
  return inTurn(() => {
    Object.assign(store, { name: place.name ?? store.name, segment: place.segment ?? store.segment });
    return load();
  });
}

/** @param {Pulse} pulse */
const signature = (pulse) => JSON.stringify([pulse.revision, pulse.changed_on_disk, pulse.jobs]);

/** Follow other tabs, the file on disk and background jobs, and notice when the server goes or comes back. */
export async function watch() {
  if (!store.busy) {
    try {
      const known = store.state;
      /** @type {Pulse} */
      const pulse = await call("pulse");
      const moved = !known || store.link !== "open" || signature(pulse) !== signature(known);
      if (moved && !store.busy && known === store.state) await inTurn(load);
    } catch (error) {
      store.link = error instanceof Refusal && error.status === 403 ? "refused" : "lost";
      redraw();
    }
  }
  setTimeout(watch, 1000);
}
