// @ts-check

import { asTurnfoldError, TurnfoldError } from "./errors.js";
import { Queue } from "./queue.js";
import { isPassing, pause, persist } from "./retry.js";

/**
 * @typedef {import("./turnfold.js").Action} Action
 * @typedef {import("./turnfold.js").LiveView} LiveView
 * @typedef {{after: number, outbox: object[], closed: boolean}} Report
 */

/** A post that is refused with one of these has lost a race, which the next update settles. */
const RACE_CODES = ["forked_history", "out_of_order", "table_closed"];

/**
 * Carries one live match between the relay and the engine. It decides nothing: the engine checks every update, and
 * says what to post.
 */
export class Session {
  #wasm;
  #server;
  #id;
  #route;
  #pass;
  #listeners;
  #stop = new AbortController();
  /** The engine takes one call of a session at a time, and the relay takes its events in order. */
  #calls = new Queue();
  #posts = new Queue();

  /** @type {Report} */
  #report = { after: 0, outbox: [], closed: false };
  /** @type {LiveView | null} */
  #view = null;
  /** The outbox that the relay has acknowledged since it last connected, as JSON. */
  #delivered = "";
  /** @type {{last: number, event: string} | undefined} The relay has said that it has this event by that number. */
  #promised;
  #isConnected = false;
  #isProverAskedFor = false;
  /** @type {{seat: number, deadline: number} | undefined} */
  #clock;

  /**
   * @param {import("./wasm.js").Wasm} wasm
   * @param {import("./server.js").Server} server
   * @param {{id: number, table: string, pass: string}} names The ID is the one by which the engine knows the session.
   * @param {import("./turnfold.js").Listeners} listeners
   */
  constructor(wasm, server, { id, table, pass }, listeners) {
    this.#wasm = wasm;
    this.#server = server;
    this.#id = id;
    this.#route = ["tables", table, "events"];
    this.#pass = pass;
    this.#listeners = listeners;
    this.#follow().catch((error) => this.fail(error));
  }

  /** @param {Action} action */
  async act(action) {
    // A secret action may first have to fetch its proving key.
    await this.#calls.run(() => persist(() => this.#change("act", action), this.#stop.signal));
    await this.#deliver();
  }

  /** @param {Action} action */
  preview(action) {
    return this.#ask("preview", action);
  }

  /** @param {object} secret */
  draft(secret) {
    return this.#ask("draft", secret);
  }

  async randomSecret() {
    return (await this.#ask("randomSecret")) ?? undefined;
  }

  file() {
    return this.#ask("file");
  }

  handOver() {
    return this.#ask("handOver");
  }

  close() {
    this.#stop.abort(new TurnfoldError("closed", "the session has been closed"));
    // This fails only if the engine has stopped, and so has forgotten the session anyway.
    this.#wasm.call("unfollow", { session: this.#id }).catch(() => {});
  }

  /**
   * Ends the session, and tells its listener why.
   * @param {unknown} error
   */
  fail(error) {
    if (this.#stop.signal.aborted) return;
    const reason = asTurnfoldError(error);
    // Calls that are waiting fail with the first reason given.
    this.#stop.abort(reason);
    this.close();
    this.#listeners.onError?.(reason);
  }

  /**
   * @param {string} name
   * @param {object} [request]
   */
  #call(name, request = {}) {
    this.#stop.signal.throwIfAborted();
    return this.#wasm.call(`session.${name}`, { session: this.#id, request });
  }

  /**
   * @param {string} name
   * @param {object} [request]
   */
  #ask(name, request) {
    return this.#calls.run(() => this.#call(name, request));
  }

  /**
   * @param {"act" | "receive"} name
   * @param {object} request
   */
  async #change(name, request) {
    this.#report = await this.#call(name, request);
    // The opponent should not wait while this page draws.
    this.#deliver().catch((error) => this.fail(error));
    this.#view = await this.#call("view");
    this.#show();
  }

  /** Follows the table until it closes, and connects again for as long as the server is away. */
  async #follow() {
    const signal = this.#stop.signal;
    for (let failures = 0; ; failures++) {
      const after = this.#report.after;
      try {
        await this.#listen();
      } catch (error) {
        if (!isPassing(error)) throw asRelayError(error);
      }
      if (this.#report.closed || signal.aborted) return;
      if (this.#report.after > after) failures = 0;
      this.#setConnected(false);
      await pause(failures, signal);
    }
  }

  async #listen() {
    const signal = this.#stop.signal;
    signal.throwIfAborted();
    this.#delivered = "";
    const call = { pass: this.#pass, query: `?after=${this.#report.after}`, signal };
    for await (const text of this.#server.events(this.#route, call)) {
      const update = JSON.parse(text);
      const clock = update.clock && { seat: update.clock.seat, deadline: Date.now() + update.clock.millis_left };
      await this.#calls.run(() => {
        this.#isConnected = true;
        this.#clock = clock;
        return this.#change("receive", update);
      });
      if (this.#report.closed) return;
      this.#loadProver();
    }
  }

  /** Posts the latest outbox, which is safe to post any number of times. */
  #deliver() {
    return this.#posts.run(() => persist(() => this.#post(), this.#stop.signal));
  }

  async #post() {
    const events = this.#report.outbox;
    const text = JSON.stringify(events);
    this.#requirePromiseKept();
    if (events.length === 0 || text === this.#delivered) return;
    try {
      const call = { body: { events }, pass: this.#pass, signal: this.#stop.signal };
      const { last } = await this.#server.json("POST", this.#route, call);
      this.#delivered = text;
      this.#promised = { last, event: JSON.stringify(events[0]) };
    } catch (error) {
      if (!RACE_CODES.includes(asTurnfoldError(error).code)) throw error;
    }
    this.#requirePromiseKept();
  }

  /** Without this, a player would see a move as made while their clock ran out. */
  #requirePromiseKept() {
    const { after, outbox } = this.#report;
    if (this.#promised && after >= this.#promised.last && JSON.stringify(outbox[0]) === this.#promised.event) {
      throw new TurnfoldError("bad_relay", "the relay has accepted what you signed, and not published it");
    }
  }

  /** Fetches the proving key while the player is still thinking. If that fails, the first secret action tries again. */
  #loadProver() {
    const view = this.#view;
    if (this.#isProverAskedFor || !view?.awaited || view.seat < 0) return;
    if (view.awaited.for === "join" || view.awaited.for === "consent") return;
    this.#isProverAskedFor = true;
    this.#wasm.call("loadProver", view.game).catch(() => {});
  }

  /** @param {boolean} isConnected */
  #setConnected(isConnected) {
    if (this.#isConnected === isConnected) return;
    this.#isConnected = isConnected;
    this.#show();
  }

  #show() {
    const view = this.#view;
    if (!view || this.#stop.signal.aborted) return;
    // The clock stops while the server is away, and is another seat's as soon as this one has moved.
    const isRunning = this.#isConnected && this.#clock?.seat === view.awaited?.seat;
    const deadline = isRunning ? this.#clock?.deadline : undefined;
    const shown = { ...view, connected: this.#isConnected, deadline };
    // A listener that throws must not pass for a failure of the call that has just succeeded.
    queueMicrotask(() => this.#listeners.onView(shown));
  }
}

/**
 * A relay that has no event which it sent before has gone back on it.
 * @param {unknown} thrown
 */
function asRelayError(thrown) {
  const error = asTurnfoldError(thrown);
  if (error.code !== "out_of_order") return error;
  return new TurnfoldError("bad_relay", `the relay has taken back events that it had sent: ${error.message}`);
}
