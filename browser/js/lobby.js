// @ts-check

import { asTurnfoldError } from "./errors.js";
import { persist } from "./retry.js";

/** @typedef {{id: string, pass: string, table?: string, waiting: number}} Ticket */

/** One player's requests to one competition. The engine signs each, over a fresh challenge. */
export class Lobby {
  #wasm;
  #server;
  #competition;
  #as;

  /**
   * @param {import("./wasm.js").Wasm} wasm
   * @param {import("./server.js").Server} server
   * @param {{id: string, context: string}} competition
   * @param {string} as
   */
  constructor(wasm, server, competition, as) {
    this.#wasm = wasm;
    this.#server = server;
    this.#competition = competition;
    this.#as = as;
  }

  /** @returns {Promise<{name: string, pass: string}>} */
  signUp() {
    return this.#send("signups", { purpose: "sign_up", name: this.#as.trim() });
  }

  /** @returns {Promise<{name: string, pass: string}>} */
  signIn() {
    return this.#send("passes", { purpose: "sign_in" });
  }

  /**
   * Waits in the queue for a table. Once it is in the queue, it outlasts a restart of the server.
   * @param {string | undefined} invitation
   * @param {import("./turnfold.js").Waiting} options
   */
  async find(invitation, { signal, onWaiting }) {
    /** @returns {Promise<Ticket>} */
    const enter = () => this.#send("queue", { purpose: "queue", invitation });
    signal?.throwIfAborted();
    let ticket = await enter();
    try {
      while (!ticket.table) {
        onWaiting?.(ticket.waiting);
        ticket = await persist(() => this.#poll(ticket, enter, signal), signal);
      }
      return ticket.table;
    } catch (error) {
      // A player who was paired just before leaving has a match all the same. A ticket that stays soon lapses.
      const left = await this.#server.json("DELETE", ["tickets", ticket.id]).catch(() => undefined);
      if (left?.table) return /** @type {string} */ (left.table);
      throw error;
    }
  }

  /**
   * @param {Ticket} ticket
   * @param {() => Promise<Ticket>} enter
   * @param {AbortSignal} [signal]
   * @returns {Promise<Ticket>}
   */
  async #poll(ticket, enter, signal) {
    try {
      return await this.#server.json("GET", ["tickets", ticket.id], { signal });
    } catch (error) {
      if (asTurnfoldError(error).code === "not_found") return enter();
      throw error;
    }
  }

  /**
   * @param {string} route
   * @param {object} words
   */
  async #send(route, words) {
    const { challenge } = await this.#server.json("POST", ["challenges"]);
    const request = { ...words, context: this.#competition.context, challenge };
    const body = await this.#wasm.call("signRequest", { as: this.#as, request });
    return this.#server.json("POST", ["competitions", this.#competition.id, route], { body });
  }
}
