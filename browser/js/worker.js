// @ts-check
// The engine's own thread. It only runs the WebAssembly, so a proof never holds up the page.

import { Channel } from "./channel.js";
import { asTurnfoldError, TurnfoldError } from "./errors.js";

/**
 * @typedef {(answer: string) => void} Resolve
 * @typedef {(code: string, message: string) => void} Reject
 * @typedef {(name: string, request: string, resolve: Resolve, reject: Reject) => void} GoCall
 */

/** @param {{port: MessagePort}} first */
function serve({ port }) {
  /** @type {GoCall} */
  let goCall;

  /** @param {WebAssembly.Module} module */
  async function start(module) {
    await import(new URL("wasm_exec.js", import.meta.url).href);
    const go = new /** @type {any} */ (globalThis).Go();
    const instance = await WebAssembly.instantiate(module, go.importObject);
    goCall = await new Promise((ready) => {
      Object.assign(globalThis, { turnfoldHost: { ready, ask: channel.ask.bind(channel) } });
      // The engine never ends, unless it has crashed.
      const stopped = (/** @type {unknown} */ cause) => channel.ask("stopped", [asTurnfoldError(cause).message]);
      go.run(instance).then(() => stopped("it has crashed"), stopped);
    });
  }

  /**
   * @param {string} name
   * @param {string} request
   */
  function call(name, request) {
    return new Promise((resolve, reject) => {
      goCall(name, request, resolve, (code, message) => reject(new TurnfoldError(code, message)));
    });
  }

  const channel = new Channel(port, { start, call });
}

if ("WorkerGlobalScope" in globalThis) {
  addEventListener("message", ({ data }) => serve(data), { once: true });
} else {
  const nodeThreads = "node:worker_threads";
  import(nodeThreads).then(({ parentPort }) => parentPort.once("message", serve));
}
