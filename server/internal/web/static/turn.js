// Lets a player choose an action: by clicks on the board, and by buttons for the actions that no click gives.

import { Composer } from "./compose.js";
import { button, byId, inWords, make, reporting, say, showProblem } from "./dom.js";

/** Offers a position's choices. It calls `act` with the one that the player makes. */
export function offerChoices(board, scene, choices, act) {
  new Turn(board, scene, act).pick(new Composer(scene, choices), []);
}

class Turn {
  constructor(board, scene, act) {
    this.board = board;
    this.scene = scene;
    this.act = act;
  }

  /** Shows what can follow from a composer. `chosen` has the clicks that led to it, as JSON. */
  pick(composer, chosen) {
    this.composer = composer;
    this.chosen = chosen;
    const takesPoint = Boolean(composer.choosePoint(0, 0));
    this.board.offer((click) => this.classesOf(click), {
      onShape: (click) => this.onShape(click),
      onPoint: takesPoint ? (x, y) => this.finish(composer.choosePoint(x, y).actions) : undefined,
      onCancel: () => this.cancel(),
    });
    const controls = composer.unclickable(this.board.params).map((choice) => this.controlFor(choice));
    this.showControls(composer.isEmpty ? controls : [this.cancelButton()]);
    byId("ending").hidden = !composer.choices.some(({ action }) => this.scene.kinds[action.kind].may_end_turn);
    say("hint", this.hint(takesPoint));
  }

  hint(takesPoint) {
    const hasShapes = Boolean(document.querySelector("#board .hinted, #board .choosable:not(.chosen)"));
    if (takesPoint) {
      return "Now choose a point of the field, or one of those marked in green.";
    }
    if (!hasShapes) {
      return "";
    }
    if (!this.composer.isEmpty) {
      return "Now choose one of those marked in green.";
    }
    const kinds = new Set(this.composer.choices.map(({ action }) => action.kind));
    const clicked = [...kinds].filter((kind) => this.composer.paramsOf(kind).length > 0);
    return `${inWords(new Intl.ListFormat("en-GB", { type: "disjunction" }).format(clicked))}: choose on the board.`;
  }

  classesOf(click) {
    const alternatives = click.params ?? [];
    const listed = this.composer.listed(alternatives);
    const sampled = this.composer.sampled(alternatives);
    const chosen = this.chosen.includes(JSON.stringify(click));
    // A sample is no better a choice than those that it stands for, so it is not pointed out.
    return { choosable: listed || sampled || chosen, hinted: listed && !sampled, chosen };
  }

  cancel() {
    this.pick(this.composer.with({}), []);
  }

  cancelButton() {
    return button("Choose again", () => this.cancel());
  }

  onShape(click) {
    const text = JSON.stringify(click);
    showProblem();
    if (this.chosen.includes(text)) {
      this.cancel();
      return;
    }
    const next = this.composer.choose(click.params ?? []);
    if (next?.actions) {
      this.finish(next.actions);
    } else if (next) {
      this.pick(next.more, next.isAfresh ? [text] : [...this.chosen, text]);
    } else {
      say("hint", "No legal action starts there.");
    }
  }

  /** Makes the one action that the clicks give, or asks which is meant if they fit several legal ones. */
  finish(actions) {
    const ended = (action) => this.composer.ending(action, true);
    const legal = actions.filter((action) => this.composer.isListed(action) || this.composer.isListed(ended(action)));
    if (legal.length <= 1) {
      this.make(legal[0] ?? actions[0]);
      return;
    }
    const buttons = legal.map((action) => this.buttonFor(action, inWords(action.kind)));
    this.showControls([...buttons, this.cancelButton()]);
    say("hint", "Which action is it?");
    buttons[0].focus();
  }

  make(action) {
    this.act(this.composer.ending(action, byId("end-turn").checked));
  }

  showControls(controls) {
    const hadFocus = byId("choices").contains(document.activeElement);
    byId("choices").replaceChildren(...controls);
    if (hadFocus) {
      (controls[0] ?? byId("board")).focus({ preventScroll: true });
    }
  }

  buttonFor(action, label) {
    return button(label, () => this.make(action), { class: "primary", "data-kind": action.kind });
  }

  controlFor({ action, note }) {
    const { params } = this.scene.kinds[action.kind];
    if (note && params.length > 0) {
      return this.formFor(action, params, note);
    }
    const values = params.map(({ name, words }) => words?.[action[name]] ?? `${name} ${action[name]}`);
    return this.buttonFor(action, [inWords(action.kind), values.join(", ")].join(" ").trim());
  }

  /** A choice that stands for others gets a field for each of its parameters. A list has commas between its items. */
  formFor(action, params, note) {
    const inputs = params.map(({ name }) => make("input", { name, value: action[name], size: 6, required: "" }));
    const labels = inputs.map((input) => make("label", {}, input.name, input));
    const submit = make("button", { class: "primary", "data-kind": action.kind }, inWords(action.kind));
    const form = make("form", { class: "inline" }, ...labels, submit, make("small", {}, note));
    const valueOf = ({ length }, text) => (length ? text.split(",").map(Number) : Number(text));
    const read = () => Object.fromEntries(params.map((param, i) => [param.name, valueOf(param, inputs[i].value)]));
    form.addEventListener("submit", reporting(() => this.make({ ...action, ...read() })));
    return form;
  }
}
