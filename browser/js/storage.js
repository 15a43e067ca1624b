// @ts-check
// The two storages. Package player's Journal says what they must promise, and why.

import { asTurnfoldError, TurnfoldError } from "./errors.js";
import { Queue } from "./queue.js";

/** @typedef {import("./turnfold.js").Storage} Storage */

/** @returns {Storage} */
export function memoryStorage() {
  /** @type {Map<string, Uint8Array>} */
  const entries = new Map();
  const holders = new Queue();
  return {
    lock: () => holders.enter(),
    read: async (name) => entries.get(name),
    write: async (name, data) => void entries.set(name, data),
    delete: async (name) => void entries.delete(name),
    list: async (prefix) => [...entries.keys()].filter((name) => name.startsWith(prefix)).sort(),
  };
}

const SCHEMA_VERSION = 1;
const ENTRIES = "entries";
/** For each lock, how many changes have been made under it. */
const REVISIONS = "revisions";

/**
 * @param {string} name
 * @returns {Promise<Storage>}
 */
export async function indexedStorage(name) {
  if (typeof indexedDB === "undefined") {
    throw new TurnfoldError("usage", "there is no IndexedDB here, so start() needs a storage");
  }
  const opening = indexedDB.open(name, SCHEMA_VERSION);
  opening.onupgradeneeded = () => {
    opening.result.createObjectStore(ENTRIES);
    opening.result.createObjectStore(REVISIONS);
  };
  return new IndexedStorage(await resultOf(opening));
}

/**
 * Web Locks make tabs take turns, but a page on plain HTTP has none. So safety rests on something else. The holder
 * of a lock notes its revision before it reads anything, and each change checks and raises that revision in the
 * change's own transaction. Of two tabs that read the same record, only one can write. The other gets an error, and
 * the engine releases no signature without a write.
 */
class IndexedStorage {
  #database;
  /** A page holds one lock at a time, so that it knows under which one a change is made. */
  #holders = new Queue();
  /** @type {{name: string, revision: number} | undefined} */
  #held;

  /** @param {IDBDatabase} database */
  constructor(database) {
    this.#database = database;
  }

  /** @param {string} name */
  async lock(name) {
    const releases = [await this.#holders.enter()];
    const release = () => {
      this.#held = undefined;
      for (const each of releases) each();
    };
    try {
      releases.push(await takeWebLock(`${this.#database.name}/${name}`));
      this.#held = { name, revision: (await resultOf(this.#store(REVISIONS).get(name))) ?? 0 };
    } catch (error) {
      release();
      throw error;
    }
    return release;
  }

  /** @param {string} name */
  read(name) {
    return resultOf(this.#store(ENTRIES).get(name));
  }

  /** @param {string} prefix */
  async list(prefix) {
    const names = await resultOf(this.#store(ENTRIES).getAllKeys(IDBKeyRange.bound(prefix, `${prefix}\uffff`)));
    return names.map(String);
  }

  /**
   * @param {string} name
   * @param {Uint8Array} data
   */
  write(name, data) {
    return this.#change((entries) => entries.put(data, name));
  }

  /** @param {string} name */
  delete(name) {
    return this.#change((entries) => entries.delete(name));
  }

  /** @param {string} name */
  #store(name) {
    return this.#database.transaction(name).objectStore(name);
  }

  /** @param {(entries: IDBObjectStore) => void} change */
  async #change(change) {
    const held = this.#held;
    // By default a browser says that a transaction is complete before it is on the disk.
    const transaction = this.#database.transaction([ENTRIES, REVISIONS], "readwrite", { durability: "strict" });
    if (held) {
      const revisions = transaction.objectStore(REVISIONS);
      const revision = (await resultOf(revisions.get(held.name))) ?? 0;
      if (revision !== held.revision) {
        throw new TurnfoldError("storage_conflict", "another tab has just changed this match's record");
      }
      revisions.put(++held.revision, held.name);
    }
    change(transaction.objectStore(ENTRIES));
    try {
      await completionOf(transaction);
    } catch (error) {
      // The revision that was not written may yet be reached by another tab, so this holder can change no more.
      if (held) held.revision = NaN;
      throw error;
    }
  }
}

/**
 * Returns what releases the lock. Where there are no Web Locks it waits for nobody.
 * @param {string} name
 * @returns {Promise<() => void>}
 */
function takeWebLock(name) {
  if (!globalThis.navigator?.locks) return Promise.resolve(() => {});
  return new Promise((taken, failed) => {
    navigator.locks.request(name, () => new Promise((release) => taken(() => release(undefined)))).catch(failed);
  });
}

/**
 * @template T
 * @param {IDBRequest<T>} request
 * @returns {Promise<T>}
 */
function resultOf(request) {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(storageError(request.error));
  });
}

/** @param {IDBTransaction} transaction */
function completionOf(transaction) {
  return new Promise((resolve, reject) => {
    transaction.oncomplete = resolve;
    transaction.onabort = () => reject(storageError(transaction.error));
  });
}

/** @param {unknown} cause */
function storageError(cause) {
  return new TurnfoldError("storage", `this browser's storage failed: ${asTurnfoldError(cause).message}`);
}
