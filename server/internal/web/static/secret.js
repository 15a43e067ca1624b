// Lets a player draft a secret, by clicks, at random or in a form, and then hide it. It never leaves the browser.

import { byId, inWords, make, reporting, say } from "./dom.js";

/** Reads a field as JSON, or else as words: a list of them if it has commas. */
function parse(text) {
  try {
    return JSON.parse(text);
  } catch {
    return text.includes(",") ? text.split(",").map((word) => word.trim()) : text.trim();
  }
}

export class SecretDraft {
  isOver = false;

  /** `hide` is the action that lacks only its secret. Without a `board`, the form alone drafts it. */
  constructor(session, board, scene, hide, act) {
    this.session = session;
    this.board = board;
    this.inputs = scene.secret_fields.map((name) => make("input", { name, required: "", autocomplete: "off" }));
    byId("secret-fields").replaceChildren(...this.inputs.map((input) => make("label", {}, inWords(input.name), input)));

    const form = byId("secret-form");
    form.hidden = false;
    form.onchange = reporting(() => form.checkValidity() && this.set(this.typed()));
    form.onsubmit = reporting(() => act({ ...hide, ...this.typed() }));
    byId("random-secret").onclick = reporting(async () => this.set(await session.randomSecret()));
    byId("random-secret").hidden = true;
    reporting(() => this.begin(scene))();
  }

  async begin(scene) {
    this.offerShapes();
    if (scene.draft) {
      await this.set(scene.draft);
    }
    byId("random-secret").hidden = !(await this.session.randomSecret());
  }

  typed() {
    return Object.fromEntries(this.inputs.map((input) => [input.name, parse(input.value)]));
  }

  async set(draft) {
    this.draft = draft;
    for (const input of this.inputs) {
      input.value = JSON.stringify(draft[input.name]) ?? "";
    }
    const drawn = await this.session.draft(draft);
    if (!this.isOver && this.draft === draft) {
      this.board?.show(drawn);
      this.offerShapes();
    }
  }

  offerShapes() {
    const draft = JSON.stringify(this.draft);
    const classesOf = ({ secret }) => ({ choosable: secret, chosen: secret && JSON.stringify(secret) === draft });
    const onShape = ({ secret }) => secret && reporting(() => this.set(secret))();
    this.board?.offer(classesOf, { onShape });
    const hasShapes = Boolean(this.board && document.querySelector("#board .choosable"));
    say("hint", `${hasShapes ? "Choose on the board" : "Make your secret"}, and then hide it. Only you will see it.`);
  }

  end() {
    this.isOver = true;
    byId("secret-form").hidden = true;
  }
}
