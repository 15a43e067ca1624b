// @ts-check
// This file loads the engine, and starts it in a worker.

import { Channel } from "./channel.js";
import { asTurnfoldError, TurnfoldError } from "./errors.js";
import { readWithProgress } from "./progress.js";
import { pause } from "./retry.js";

const WASM_URL = new URL("engine.wasm", import.meta.url);
const WORKER_URL = new URL("worker.js", import.meta.url);

// These are names and not literals, so that a bundler for browsers does not go looking for them.
const NODE_FILES = "node:fs/promises";
const NODE_THREADS = "node:worker_threads";

/**
 * @typedef {object} Wasm
 * @property {(name: string, request?: object) => Promise<any>} call Makes one of the calls of package calls.
 * @property {() => void} close
 */

/**
 * @param {Record<string, (...args: any[]) => unknown>} host What the engine may call.
 * @param {(done: number) => void} onProgress
 * @param {(error: TurnfoldError) => void} onStop Is called once the engine has been closed, or has crashed.
 * @returns {Promise<Wasm>}
 */
export async function startWasm(host, onProgress, onStop) {
  const { port1, port2 } = new MessageChannel();
  const stop = (/** @type {TurnfoldError} */ reason) => {
    channel.close(reason);
    worker.terminate();
    onStop(reason);
  };
  const stopped = (/** @type {string} */ why) => stop(unavailable(`the engine has stopped: ${why}`));
  const worker = await startWorker(stopped);
  const channel = new Channel(port1, { ...host, stopped });
  worker.postMessage({ port: port2 }, [port2]);
  try {
    onProgress(0);
    await channel.ask("start", [await compile(onProgress)]);
  } catch (thrown) {
    const error = asTurnfoldError(thrown, "engine_unavailable");
    stop(error);
    throw error;
  } finally {
    onProgress(1);
  }
  return {
    call: (name, request = {}) => call(channel, name, JSON.stringify(request)),
    close: () => stop(new TurnfoldError("closed", "the engine has been closed")),
  };
}

/** @param {string} message */
function unavailable(message) {
  return new TurnfoldError("engine_unavailable", message);
}

/**
 * A call that loses a race with another tab has released nothing, so it is made again on what that tab wrote.
 * @param {Channel} channel
 * @param {string} name
 * @param {string} request
 */
async function call(channel, name, request) {
  for (let failures = 0; ; failures++) {
    try {
      return JSON.parse(await channel.ask("call", [name, request]));
    } catch (error) {
      if (asTurnfoldError(error).code !== "storage_conflict") throw error;
    }
    await pause(failures);
  }
}

/**
 * @param {(why: string) => void} onError
 * @returns {Promise<Worker>}
 */
async function startWorker(onError) {
  if (typeof Worker === "undefined") {
    const threads = await import(NODE_THREADS);
    const worker = new threads.Worker(WORKER_URL, { execArgv: [] });
    return worker.on("error", (/** @type {Error} */ error) => onError(error.message));
  }
  // A worker's script must come from the page's own origin, but it may import one that does not.
  const importer = new Blob([`import ${JSON.stringify(WORKER_URL)};`], { type: "text/javascript" });
  const script = WORKER_URL.origin === location.origin ? WORKER_URL : URL.createObjectURL(importer);
  const worker = new Worker(script, { type: "module" });
  worker.onerror = (event) => onError(event.message ?? "its worker could not be loaded");
  return worker;
}

/** @param {(done: number) => void} onProgress */
async function compile(onProgress) {
  if (WASM_URL.protocol === "file:") {
    const files = await import(NODE_FILES);
    return WebAssembly.compile(await files.readFile(WASM_URL));
  }
  const response = await fetchWasm();
  // The browser compiles as the bytes arrive, and may keep the code, only if it is given the response itself.
  const size = Number(response.headers.get("Unpacked-Length"));
  const counted = readWithProgress(response.clone(), size, onProgress);
  const [module] = await Promise.all([WebAssembly.compileStreaming(response), counted]);
  return module;
}

/** Waits for as long as the server says that it is still building the engine. */
async function fetchWasm() {
  for (let failures = 0; ; failures++) {
    const response = await fetch(WASM_URL);
    if (response.ok) return response;
    const reason = (await response.text()).trim();
    if (!response.headers.has("Retry-After")) throw unavailable(reason);
    await pause(failures);
  }
}
