// @ts-check

import { asTurnfoldError, TurnfoldError } from "./errors.js";

/** A stream that says nothing for this long is taken for dead. A server speaks every 15 seconds. */
const SILENCE_MS = 45_000;

/**
 * @typedef {object} Call
 * @property {object} [body]
 * @property {string} [pass]
 * @property {string} [query]
 * @property {AbortSignal} [signal]
 */

/** A turnfold server's routes under /v1. A failure to reach it has the code "network". */
export class Server {
  /** @param {string | URL} [url] The address of the server, or of any of its pages. */
  constructor(url) {
    this.origin = url ? new URL(url).origin : undefined;
  }

  /**
   * @param {string} method
   * @param {string[]} route
   * @param {Call} [call]
   */
  async send(method, route, { body, pass, query = "", signal } = {}) {
    if (!this.origin) throw new TurnfoldError("usage", "this needs a server, and start() was given none");
    const url = `${this.origin}/v1/${route.map(encodeURIComponent).join("/")}${query}`;
    const headers = new Headers();
    if (body) headers.set("Content-Type", "application/json");
    if (pass) headers.set("Authorization", `Bearer ${pass}`);
    const response = await this.#reach(fetch(url, { method, headers, body: body && JSON.stringify(body), signal }));
    if (!response.ok) throw refusalOf(response.status, await this.#reach(response.text()));
    return response;
  }

  /**
   * @param {string} method
   * @param {string[]} route
   * @param {Call} [call]
   */
  async text(method, route, call) {
    const response = await this.send(method, route, call);
    return this.#reach(response.text());
  }

  /**
   * @param {string} method
   * @param {string[]} route
   * @param {Call} [call]
   */
  async json(method, route, call) {
    return JSON.parse(await this.text(method, route, call));
  }

  /**
   * Yields the data of each server-sent event, until the stream ends. EventSource would hide a refusal's code, and
   * Node has none.
   * @param {string[]} route
   * @param {Call & {signal: AbortSignal}} call
   */
  async *events(route, call) {
    const connection = new AbortController();
    const hangUp = () => connection.abort();
    call.signal.addEventListener("abort", hangUp);
    /** @type {<T>(step: Promise<T>) => Promise<T>} */
    const unlessSilent = (step) => {
      const timer = setTimeout(hangUp, SILENCE_MS);
      return this.#reach(step).finally(() => clearTimeout(timer));
    };
    try {
      const response = await unlessSilent(this.send("GET", route, { ...call, signal: connection.signal }));
      const reader = /** @type {ReadableStream<Uint8Array>} */ (response.body).getReader();
      const decoder = new TextDecoder();
      let unfinished = "";
      for (let chunk = await unlessSilent(reader.read()); !chunk.done; chunk = await unlessSilent(reader.read())) {
        const lines = (unfinished + decoder.decode(chunk.value, { stream: true })).split("\n");
        unfinished = lines.pop() ?? "";
        yield* lines.filter((line) => line.startsWith("data:")).map((line) => line.slice("data:".length));
      }
    } finally {
      call.signal.removeEventListener("abort", hangUp);
      hangUp();
    }
  }

  /**
   * @template T
   * @param {Promise<T>} step
   */
  async #reach(step) {
    try {
      return await step;
    } catch (thrown) {
      if (thrown instanceof TurnfoldError) throw thrown;
      throw new TurnfoldError("network", `cannot reach ${this.origin}: ${asTurnfoldError(thrown).message}`);
    }
  }
}

/**
 * @param {number} status
 * @param {string} body
 */
function refusalOf(status, body) {
  try {
    const { code, message } = JSON.parse(body).error;
    return new TurnfoldError(code, message, status);
  } catch {
    return new TurnfoldError("http", `the server answered with status ${status}`, status);
  }
}
