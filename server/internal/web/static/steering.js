// Plays a game in real time. Each tick adds the held control to a list, and the engine shows where that list leads.
// A list that is full, or that ends the match, is signed as one action.

import { button, byId, pause, say, showProblem } from "./dom.js";

/** A slow machine makes up this many ticks at once, and past that slows the game down. */
const maxTicksAtOnce = 4;

const keyNames = { ArrowLeft: "←", ArrowRight: "→", ArrowUp: "↑", ArrowDown: "↓", " ": "Space" };
const nameOfKey = (key) => keyNames[key] ?? key;

export class Steering {
  isRunning = false;
  /** The ticks that have been shown, and are not signed yet. */
  ticks = [];
  /** The controls that are held, the latest last. */
  held = [];
  /** A control that was pressed and let go between two ticks still counts for one. */
  tapped;

  constructor(session, board, scene) {
    this.session = session;
    this.board = board;
    this.rules = scene.steering;
    this.length = scene.kinds[this.rules.kind].params.find(({ name }) => name === this.rules.param).length;
    this.listeners = new AbortController();

    const options = { signal: this.listeners.signal };
    addEventListener("keydown", (event) => this.onKey(event, true), options);
    addEventListener("keyup", (event) => this.onKey(event, false), options);
    addEventListener("blur", () => this.stop(), options);

    const attributes = { class: "primary", "data-kind": this.rules.kind };
    this.toggle = button("Start", () => (this.isRunning ? this.stop() : this.start()), attributes);
    byId("choices").replaceChildren(this.toggle, ...this.rules.controls.map((control) => this.buttonFor(control)));
    this.toggle.focus({ preventScroll: true });
    const keys = this.rules.controls.map(({ label, keys }) => `${label}: ${keys.map(nameOfKey).join(" or ")}`);
    say("hint", `${keys.join(". ")}. The clock goes on during a pause.`);
  }

  buttonFor(control) {
    const element = button(control.label, () => {}, { class: "control", tabindex: -1 });
    element.addEventListener("pointerdown", () => this.hold(control, true));
    for (const type of ["pointerup", "pointerleave", "pointercancel"]) {
      element.addEventListener(type, () => this.hold(control, false));
    }
    return element;
  }

  onKey(event, isDown) {
    const control = this.rules.controls.find(({ keys }) => keys.includes(event.key));
    if (control && !event.altKey && !event.ctrlKey && !event.metaKey) {
      event.preventDefault();
      this.hold(control, isDown);
    }
  }

  hold(control, isDown) {
    this.held = this.held.filter((other) => other !== control);
    if (isDown) {
      this.held.push(control);
      this.tapped = control;
      this.start();
    }
  }

  start() {
    if (this.isRunning || this.isOver) {
      return;
    }
    this.isRunning = true;
    this.toggle.textContent = "Pause";
    // A run that was paused a moment ago may still be waiting for the engine.
    this.running = Promise.resolve(this.running).then(() => this.run().catch((error) => this.fail(error)));
  }

  stop() {
    this.isRunning = false;
    this.held = [];
    this.toggle.textContent = "Go on";
  }

  fail(error) {
    this.stop();
    this.ticks = [];
    if (!this.isOver) {
      showProblem(error);
    }
  }

  async run() {
    const period = 1000 / this.rules.ticks_per_second;
    let due = performance.now();
    while (this.isRunning) {
      await pause(due - performance.now());
      const late = Math.max(0, Math.floor((performance.now() - due) / period));
      const count = Math.min(1 + late, maxTicksAtOnce, this.length - this.ticks.length);
      due = Math.max(due + count * period, performance.now() - maxTicksAtOnce * period);
      // The match may end before the last of several ticks, and a game may refuse those that follow.
      await this.advance(count).catch(() => this.advance(1));
    }
  }

  async advance(count) {
    const value = (this.held.at(-1) ?? this.tapped)?.value ?? this.rules.rest;
    this.tapped = undefined;
    const ticks = [...this.ticks, ...Array(count).fill(value)];
    const action = { kind: this.rules.kind, [this.rules.param]: ticks };
    const drawn = await this.session.preview(action);
    if (this.isOver) {
      return;
    }
    this.ticks = ticks;
    this.board.show(drawn);
    const goesOn = !drawn.outcome.finished && drawn.scene.steering;
    if (!goesOn) {
      this.stop();
    }
    if (!goesOn || ticks.length === this.length) {
      this.ticks = [];
      // The game does not wait for the server. The next preview follows this action.
      this.session.act(action).catch((error) => this.fail(error));
    }
  }

  end() {
    this.isOver = true;
    this.stop();
    this.listeners.abort();
  }
}
