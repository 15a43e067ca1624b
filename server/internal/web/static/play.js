// The play page. It starts the engine, and shows the lobby until there is a match to play.

import { start } from "/js/turnfold.js";
import { byId, say, showProblem } from "./dom.js";
import { rememberedPlayer } from "./identity.js";
import { openLobby } from "./lobby.js";
import { openTable } from "./table.js";

const taskNames = {
  engine: "Loading the game…",
  proving_key: "Fetching the proving key…",
  proof: "Proving your secret move…",
};

function onProgress({ task, done }) {
  byId("progress").hidden = done >= 1;
  byId("progress-bar").value = done;
  say("progress-task", taskNames[task]);
}

async function main() {
  const { competition, table } = byId("play").dataset;
  onProgress({ task: "engine", done: 0 });
  const engine = await start({ onProgress }).finally(() => onProgress({ task: "engine", done: 1 }));

  if (table) {
    const player = await rememberedPlayer(engine);
    if (!player) {
      location.replace(`/competitions/${competition}/tables/${table}/watch`);
      return;
    }
    await openTable(engine, competition, table, player);
    return;
  }
  await openLobby(engine, competition, async (found, player) => {
    history.replaceState(null, "", `/competitions/${competition}/tables/${found}`);
    byId("lobby").remove();
    await openTable(engine, competition, found, player);
  });
}

main().catch(showProblem);
