// Which of this browser's keys the visitor plays with, and the file in which they can keep it.

import { download } from "./dom.js";

const entry = "turnfold.player";

/** Returns the player whom this tab last played as, or else any tab. The engine holds the keys themselves. */
export async function rememberedPlayer(engine) {
  const name = sessionStorage.getItem(entry) ?? localStorage.getItem(entry);
  const players = await engine.players();
  return players.find((player) => player.name === name) ?? players[0];
}

export function remember(player) {
  sessionStorage.setItem(entry, player.name);
  localStorage.setItem(entry, player.name);
}

export async function saveKey(engine, player) {
  download(`${player.name}.key.json`, await engine.exportPlayer(player.name));
}

const maxKeyFileBytes = 1 << 16;

export async function loadKey(engine, file) {
  if (file.size > maxKeyFileBytes) {
    throw new Error(`no key was loaded from ${file.name}: it is too large to be a key file`);
  }
  return engine.importPlayer(await file.text()).catch((error) => {
    throw new Error(`no key was loaded from ${file.name}: ${error.message}`);
  });
}
