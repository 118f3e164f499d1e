// Calls to the server, as types.d.ts describes them.

/** @import { Failure } from "./types" */

export const token = new URLSearchParams(location.hash.slice(1)).get("token") ?? "";

/** A call that did not succeed. Its status is 0 where the server did not answer. */
export class Refusal extends Error {
  /** @param {number} status @param {Failure} failure */
  constructor(status, failure) {
    super(failure.error);
    this.status = status;
    this.conflict = failure.conflict;
  }
}

/** @template T @param {string} route @param {object} [body] @returns {Promise<T>} */
export async function call(route, body) {
  const response = await fetch(`/api/${route}`, {
    method: body ? "POST" : "GET",
    headers: { Authorization: `Bearer ${token}`, "Content-Type": "application/json" },
    body: JSON.stringify(body),
  }).catch(() => {
    throw new Refusal(0, { error: "The editor is not answering, so this was not done." });
  });
  if (response.ok) return response.json();
  const unexplained = { error: "The editor could not do that. Its terminal says why." };
  throw new Refusal(response.status, await response.json().catch(() => unexplained));
}
