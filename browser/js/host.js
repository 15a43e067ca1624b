// @ts-check

import { asTurnfoldError } from "./errors.js";
import { readWithProgress } from "./progress.js";

/** What the engine may ask of the program around it. host_js.go is the other side. */
export class Host {
  #storage;
  #server;
  #onProgress;
  /** @type {Map<string, () => void>} What releases each lock that the engine holds. */
  #releases = new Map();
  #isStopped = false;
  /** @type {{verifying: string, proving?: Uint8Array} | undefined} Keys that take the place of the server's. */
  ownKeys;

  /**
   * @param {import("./turnfold.js").Storage} storage
   * @param {import("./server.js").Server} server
   * @param {(progress: import("./turnfold.js").Progress) => void} onProgress
   */
  constructor(storage, server, onProgress) {
    this.#storage = storage;
    this.#server = server;
    this.#onProgress = onProgress;
  }

  /** @returns {Record<string, (...args: any[]) => unknown>} */
  functions() {
    return {
      lock: (name) => this.#lock(name),
      unlock: (name) => this.#unlock(name),
      read: (name) => this.#storage.read(name),
      write: (name, data) => this.#storage.write(name, data),
      delete: (name) => this.#storage.delete(name),
      list: (prefix) => this.#storage.list(prefix),
      verifyingKeys: () => this.#verifyingKeys(),
      provingKey: (digest, size) => this.#provingKey(digest, size),
      proving: (done) => this.#onProgress({ task: "proof", done }),
    };
  }

  /** Releases the locks of an engine that has stopped, which other tabs would otherwise wait for. */
  stop() {
    this.#isStopped = true;
    for (const name of this.#releases.keys()) this.#unlock(name);
  }

  /** @param {string} name */
  async #lock(name) {
    this.#releases.set(name, await this.#storage.lock(name));
    if (this.#isStopped) this.#unlock(name);
  }

  /** @param {string} name */
  #unlock(name) {
    const release = this.#releases.get(name);
    this.#releases.delete(name);
    release?.();
  }

  async #verifyingKeys() {
    const file = this.ownKeys?.verifying ?? (await this.#server.text("GET", ["keys"]));
    return new TextEncoder().encode(file);
  }

  /**
   * @param {string} digest
   * @param {number} size
   */
  async #provingKey(digest, size) {
    if (this.ownKeys?.proving) return this.ownKeys.proving;
    const onProgress = (/** @type {number} */ done) => this.#onProgress({ task: "proving_key", done });
    onProgress(0);
    try {
      return await readWithProgress(await this.#server.send("GET", ["keys", digest]), size, onProgress);
    } catch (thrown) {
      throw asTurnfoldError(thrown, "network");
    } finally {
      onProgress(1);
    }
  }
}
