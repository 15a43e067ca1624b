// @ts-check

import { asTurnfoldError, TurnfoldError } from "./errors.js";

/** Calls between the page and the engine's worker. Each end calls the functions that the other was given. */
export class Channel {
  #port;
  #lastID = 0;
  /** @type {Map<number, {resolve: (answer: any) => void, reject: (error: Error) => void}>} */
  #waiting = new Map();
  /** @type {TurnfoldError | undefined} */
  #closedBy;

  /**
   * @param {MessagePort} port
   * @param {Record<string, (...args: any[]) => unknown>} functions
   */
  constructor(port, functions) {
    this.#port = port;
    port.onmessage = ({ data }) => (data.name ? this.#answer(functions, data) : this.#settle(data));
  }

  /**
   * @param {string} name
   * @param {unknown[]} args
   * @returns {Promise<any>}
   */
  ask(name, args) {
    if (this.#closedBy) return Promise.reject(this.#closedBy);
    const id = ++this.#lastID;
    return new Promise((resolve, reject) => {
      this.#port.postMessage({ id, name, args });
      this.#waiting.set(id, { resolve, reject });
    });
  }

  /**
   * Fails every call that is waiting, and every later one.
   * @param {TurnfoldError} reason
   */
  close(reason) {
    this.#closedBy ??= reason;
    for (const { reject } of this.#waiting.values()) reject(reason);
    this.#waiting.clear();
    this.#port.close();
  }

  /**
   * @param {Record<string, (...args: any[]) => unknown>} functions
   * @param {{id: number, name: string, args: unknown[]}} call
   */
  async #answer(functions, { id, name, args }) {
    try {
      this.#port.postMessage({ id, answer: await functions[name](...args) });
    } catch (thrown) {
      const { code, message, status } = asTurnfoldError(thrown);
      this.#port.postMessage({ id, error: { code, message, status } });
    }
  }

  /** @param {{id: number, answer?: unknown, error?: TurnfoldError}} reply */
  #settle({ id, answer, error }) {
    const call = this.#waiting.get(id);
    this.#waiting.delete(id);
    if (error) {
      call?.reject(new TurnfoldError(error.code, error.message, error.status));
    } else {
      call?.resolve(answer);
    }
  }
}
