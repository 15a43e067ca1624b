// The Go tests of package browser run these files, and say in the environment where things are.

import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { pathToFileURL } from "node:url";

const built = pathToFileURL(join(process.env.TURNFOLD_PACKAGE, "turnfold.js"));
export const { start, memoryStorage, TurnfoldError } = await import(built);

/** Reads a file of the repository, by its path from the root. */
export function sample(path) {
  return readFile(new URL(`../../../${path}`, import.meta.url), "utf8");
}

/** Starts an engine that ends with the test. */
export async function startFor(test, options) {
  const engine = await start({ storage: memoryStorage(), ...options });
  test.after(() => engine.close());
  return engine;
}
