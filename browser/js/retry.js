// @ts-check

import { TurnfoldError } from "./errors.js";

// The longest pause is short, since a player's clock runs again as soon as the server does.
const FIRST_PAUSE_MS = 50;
const LONGEST_PAUSE_MS = 2000;

const PASSING_CODES = ["network", "rate_limited", "busy", "bad_challenge"];
const INTERNAL_SERVER_ERROR = 500;

/**
 * Reports whether an error may go away by itself, as when a server restarts.
 * @param {unknown} error
 */
export function isPassing(error) {
  if (!(error instanceof TurnfoldError)) return false;
  return PASSING_CODES.includes(error.code) || (error.status ?? 0) > INTERNAL_SERVER_ERROR;
}

/**
 * Waits before another try, or until the signal aborts. The time is random, so that clients that were cut off
 * together do not come back together.
 * @param {number} failures How many tries in a row have failed before this one.
 * @param {AbortSignal} [signal]
 * @returns {Promise<void>}
 */
export function pause(failures, signal) {
  const longest = Math.min(FIRST_PAUSE_MS * 2 ** failures, LONGEST_PAUSE_MS);
  return new Promise((resolve) => {
    const end = () => {
      clearTimeout(timer);
      signal?.removeEventListener("abort", end);
      resolve();
    };
    const timer = setTimeout(end, (longest * (1 + Math.random())) / 2);
    signal?.addEventListener("abort", end);
  });
}

/**
 * Repeats a call that is harmless to repeat, for as long as the server is away.
 * @template T
 * @param {() => Promise<T>} attempt
 * @param {AbortSignal} [signal]
 * @returns {Promise<T>}
 */
export async function persist(attempt, signal) {
  for (let failures = 0; ; failures++) {
    signal?.throwIfAborted();
    try {
      return await attempt();
    } catch (error) {
      if (!isPassing(error)) throw error;
    }
    await pause(failures, signal);
  }
}
