// @ts-check
// turnfold in a browser or under Node. turnfold.d.ts describes all that this exports.

import { TurnfoldError } from "./errors.js";
import { Host } from "./host.js";
import { Lobby } from "./lobby.js";
import { isPassing } from "./retry.js";
import { Server } from "./server.js";
import { Session } from "./session.js";
import { indexedStorage, memoryStorage } from "./storage.js";
import { startWasm } from "./wasm.js";

export { memoryStorage, TurnfoldError };

const DEFAULT_DATABASE = "turnfold";

/** @type {typeof import("./turnfold.js").start} */
export async function start(options = {}) {
  const { onProgress = () => {} } = options;
  const isServed = import.meta.url.startsWith("http");
  const server = new Server(options.server ?? (isServed ? import.meta.url : undefined));
  const storage = options.storage ?? (await indexedStorage(options.database ?? DEFAULT_DATABASE));
  const host = new Host(storage, server, onProgress);

  /** @type {Session[]} */
  const sessions = [];
  const onStop = (/** @type {TurnfoldError} */ reason) => {
    host.stop();
    for (const session of sessions) session.fail(reason);
  };
  const wasm = await startWasm(host.functions(), (done) => onProgress({ task: "engine", done }), onStop);
  const { call } = wasm;
  let lastSession = 0;

  const competitionOf = (/** @type {string} */ id) => server.json("GET", ["competitions", id]);
  /** @type {(competition: string, as: string) => Promise<Lobby>} */
  const lobbyOf = async (competition, as) => new Lobby(wasm, server, await competitionOf(competition), as);

  /**
   * Returns "" for somebody who can only watch.
   * @param {string} table
   * @param {{id: string, context: string}} competition
   * @param {string} as
   */
  async function passFor(table, competition, as) {
    const recorded = await call("recordedPass", { as, table });
    try {
      return recorded || (await new Lobby(wasm, server, competition, as).signIn()).pass;
    } catch (error) {
      if (isPassing(error)) throw error;
      return "";
    }
  }

  /** @type {import("./turnfold.js").Engine} */
  const engine = {
    games: await call("games"),

    players: () => call("players"),
    player: (as) => call("player", { as }),
    exportPlayer: (as) => call("exportPlayer", { as }),
    importPlayer: (file) => call("importPlayer", { file }),

    async signUp(competition, as) {
      const lobby = await lobbyOf(competition, as);
      return (await lobby.signUp()).name;
    },
    async find(competition, as, waiting = {}) {
      const lobby = await lobbyOf(competition, as);
      return lobby.find(undefined, waiting);
    },
    async invite(competition, as, waiting) {
      const code = await call("newInvitation");
      return { code, match: engine.accept(competition, as, code, waiting) };
    },
    async accept(competition, as, code, waiting = {}) {
      const lobby = await lobbyOf(competition, as);
      return lobby.find(code, waiting);
    },
    async open(table, { as, competition: competitionID, ...listeners }) {
      const competition = await competitionOf(competitionID);
      const pass = as ? await passFor(table, competition, as) : "";
      const id = ++lastSession;
      const relay = { server: server.origin, competition: competition.id, table, pass };
      await call("follow", { session: id, as, relay, competition });
      const session = new Session(wasm, server, { id, table, pass }, listeners);
      sessions.push(session);
      return session;
    },
    async takeOver(as, file) {
      const { competition, table } = await call("takeOver", { as, file });
      return { competition, table };
    },

    offer: (as, terms) => call("offer", { ...terms, as }),
    join: (as, file) => call("join", { as, file }),
    act: (as, file, action) => call("act", { as, file, action }),
    replay: (file, as) => call("replay", { as, file }),
    verify: (file) => call("verify", { file }),
    verifySeason: (file) => call("verifySeason", { file }),
    verifyReceipt: (file) => call("verifyReceipt", { file }),
    async useKeys(verifying, proving) {
      host.ownKeys = { verifying, proving };
      await call("forgetKeys");
    },

    close() {
      for (const session of sessions) session.close();
      wasm.close();
    },
  };
  return engine;
}
