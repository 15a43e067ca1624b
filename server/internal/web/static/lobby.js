// Signing up, and finding a match through the queue or an invitation.

import { byId, get, make, reporting, say } from "./dom.js";
import { loadKey, remember, rememberedPlayer, saveKey } from "./identity.js";

/** Shows the lobby. It calls `onMatch` with a table's ID and the player, once there is a match. */
export async function openLobby(engine, competition, onMatch) {
  const lobby = new Lobby(engine, competition, onMatch);
  lobby.listen();
  await lobby.become(await rememberedPlayer(engine));
}

class Lobby {
  constructor(engine, competition, onMatch) {
    this.engine = engine;
    this.competition = competition;
    this.onMatch = onMatch;
    this.api = `/v1/competitions/${competition}`;
    this.isOpenToAll = byId("play").dataset.signup === "open";
    this.invitation = new URLSearchParams(location.search).get("invitation");
  }

  listen() {
    const on = (id, type, handle) => byId(id)?.addEventListener(type, reporting(handle));
    on("sign-up-form", "submit", () => this.signUp(byId("name").value.trim()));
    on("switch", "click", () => this.showStep("sign-up-form"));
    on("save-key", "click", () => saveKey(this.engine, this.player));
    on("load-key", "change", async ({ target }) => {
      const [file] = target.files;
      target.value = ""; // The same file can then be chosen again.
      await this.become(await loadKey(this.engine, file));
    });
    on("find", "click", () => this.find());
    on("invite", "click", () => this.invite());
    on("cancel", "click", () => this.search.abort());
    on("copy", "click", () => this.copyInvitation());
  }

  showStep(id) {
    const hadFocus = byId("lobby").contains(document.activeElement);
    for (const step of document.querySelectorAll("#lobby .step")) {
      step.hidden = step.id !== id;
    }
    if (hadFocus) {
      byId(id).querySelector("input:not([hidden] *), button:not([hidden] *)")?.focus();
    }
  }

  async signUp(name) {
    const player = await this.engine.player(name);
    if (this.isOpenToAll) {
      await this.engine.signUp(this.competition, player.name);
    }
    await this.become(player);
  }

  /** Goes on as a player, or as nobody, from whichever step they have reached in this competition. */
  async become(player) {
    this.search?.abort();
    this.player = player;
    byId("save-key").hidden = !player;
    if (!player) {
      this.showStep("sign-up-form");
      return;
    }
    remember(player);
    byId("name").value = player.name;
    const entrant = await this.entrant();
    if (!entrant) {
      say("my-key", player.key);
      byId("not-listed").hidden = this.isOpenToAll;
      this.showStep("sign-up-form");
      return;
    }
    say("me", entrant.name);
    byId("me").href = `/competitions/${this.competition}/players/${player.key}`;
    await this.listUnfinished();
    this.showStep("ready");
    if (this.invitation) {
      await this.accept(this.invitation);
    }
  }

  /** Returns the player's row of the table, if the competition has one. */
  async entrant() {
    try {
      return await (await get(`${this.api}/players/${this.player.key}`)).json();
    } catch (error) {
      if (error.code === "not_found") {
        return undefined;
      }
      throw error;
    }
  }

  async listUnfinished() {
    const { tables } = await (await get(`${this.api}/tables?player=${this.player.key}`)).json();
    const links = tables
      .filter(({ stage }) => stage === "seating" || stage === "playing")
      .map(({ table, players }) => {
        const names = players.flatMap(({ name }) => [" v ", make("bdi", {}, name)]).slice(1);
        const href = `/competitions/${this.competition}/tables/${table}`;
        return make("a", { class: "button primary", href }, "Go back to ", ...names);
      });
    byId("unfinished").replaceChildren(...links);
  }

  find() {
    return this.wait("Looking for a match…", (signal) => {
      return this.engine.find(this.competition, this.player.name, { signal });
    });
  }

  invite() {
    return this.wait("Waiting for your friend…", async (signal) => {
      const { code, match } = await this.engine.invite(this.competition, this.player.name, { signal });
      this.showInvitation(code);
      return match;
    });
  }

  accept(code) {
    return this.wait("Waiting for whoever else has this link…", (signal) => {
      this.showInvitation(code);
      return this.engine.accept(this.competition, this.player.name, code, { signal });
    });
  }

  /** The link goes in the address bar too, so that a reload goes on waiting. */
  showInvitation(code) {
    const link = new URL(location.pathname, location.origin);
    if (code) {
      link.searchParams.set("invitation", code);
    }
    history.replaceState(null, "", link);
    this.invitation = code;
    byId("invitation").value = code ? link : "";
    byId("invited").hidden = !code;
    say("copy", "Copy");
  }

  async copyInvitation() {
    byId("invitation").select();
    // Only a secure site has a clipboard. On another, the link stays selected for the visitor to copy.
    if (navigator.clipboard) {
      await navigator.clipboard.writeText(byId("invitation").value);
      say("copy", "Copied");
    }
  }

  /** Shows some words until `findTable` resolves, fails or is cancelled. */
  async wait(words, findTable) {
    const search = new AbortController();
    const player = this.player;
    this.search = search;
    say("searching", words);
    this.showStep("waiting");
    let table;
    try {
      table = await findTable(search.signal);
    } catch (error) {
      this.showInvitation(null);
      this.showStep("ready");
      if (search.signal.aborted) {
        return;
      }
      throw error;
    }
    await this.onMatch(table, player);
  }
}
