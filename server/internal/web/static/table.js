// One live match, from taking a seat to verifying its proof. It shows each view that the engine gives, and hands the
// player's move to whichever of turn.js, secret.js and steering.js the position calls for.

import { Board } from "./board.js";
import { byId, download, reporting, say, sentenceOf, showProblem } from "./dom.js";
import { named, showClock, showLog, showSeats, showVerdict, statusOf } from "./report.js";
import { SecretDraft } from "./secret.js";
import { Steering } from "./steering.js";
import { offerChoices } from "./turn.js";
import { verifyResult } from "./verify.js";

const clockMilliseconds = 250;
const resultWords = {
  proving: "The server is proving the match…",
  counted: "The result is counted. Verifying its proof…",
  verified: "The result is counted, and its proof is verified in this browser.",
  failed: "The server has counted a result, but this browser could not verify it.",
  uncounted: "The result does not count.",
  cancelled: "The match was cancelled, and nobody loses.",
};

export async function openTable(engine, competition, id, player) {
  const table = new Table(engine, competition);
  const watch = `/competitions/${competition}/tables/${id}/watch`;
  const onView = (view) => (view.seat < 0 && view.id ? location.replace(watch) : table.show(view));
  const onError = (error) => table.abandon(error);
  try {
    table.session = await engine.open(id, { as: player.name, competition, onView, onError });
  } catch (error) {
    byId("watch-link").href = watch;
    byId("watch-instead").hidden = false;
    throw error;
  }
  table.show(table.view);
}

class Table {
  constructor(engine, competition) {
    this.engine = engine;
    this.competition = competition;
    this.board = new Board((words) => named(this.view, words));
    this.title = document.title;
    setInterval(() => this.view && showClock(this.view), clockMilliseconds);
    byId("resign").onclick = () => this.askToResign(true);
    byId("hand-over").onclick = reporting(async () => download("seat.json", await this.session.handOver()));
    byId("play-on").onclick = () => this.askToResign(false);
    byId("confirm-resign").onclick = reporting(() => {
      this.askToResign(false);
      return this.session.act({ kind: "resign" });
    });
  }

  askToResign(isAsking) {
    byId("resign").hidden = isAsking;
    byId("resigning").hidden = !isAsking;
    byId(isAsking ? "play-on" : "resign").focus();
  }

  get state() {
    const { result, board, awaited, seat, choices } = this.view;
    if (this.isAbandoned || board?.outcome.finished || result?.state === "cancelled") {
      return "over";
    }
    if (!board || awaited?.for === "join" || awaited?.for === "consent") {
      return "seating";
    }
    if (this.isActing) {
      return "busy";
    }
    const isOwed = choices.length > 0 || (awaited?.seat === seat && awaited.for === "act");
    return isOwed && !this.view.blocked && !this.hasChosenEarly ? "your-move" : "waiting";
  }

  /** A simultaneous move that is chosen out of turn is not sealed until its seat is awaited. */
  get hasChosenEarly() {
    const { log, seat } = this.view;
    const isSince = (entry) => entry.seat === seat && entry.number > this.choseEarlyAt;
    return this.choseEarlyAt !== undefined && !log.some(isSince);
  }

  show(view) {
    this.view = view;
    if (!view || !this.session) {
      return;
    }
    if (!this.hasChosenEarly) {
      this.choseEarlyAt = undefined;
    }
    byId("table").hidden = false;
    showSeats(view);
    showLog(view);
    byId("own-secret").hidden = !view.secret;
    say("secret-text", view.secret ?? "");
    say("board-text", view.board?.text ?? "");
    this.showPosition();
    this.showState();
    if (this.state === "over" && !this.isAbandoned) {
      this.showEnding();
    }
  }

  showState() {
    const state = this.state;
    Object.assign(byId("table").dataset, { state, actions: this.view.actions, seat: this.view.seat });
    say("status", ...statusOf(this.view, state));
    byId("forfeit").hidden = state === "over" || state === "seating";
    byId("to-terminal").hidden = state === "over" || state === "seating";
    document.title = state === "your-move" ? `Your move · ${this.title}` : this.title;
  }

  /** Draws the board anew only if the position has changed, so that a half-made choice outlasts other news. */
  showPosition() {
    const { board, actions, choices } = this.view;
    const isMine = this.state === "your-move";
    const isSteered = this.state !== "over" && board?.scene.steering;
    const position = JSON.stringify([actions, this.state, choices.length]);
    // While the player steers, the board on show is ahead of the signed one.
    if (!board || this.isActing || position === this.position || (isSteered && this.mode instanceof Steering)) {
      return;
    }
    this.position = position;
    this.clearControls();
    this.board.show(board);
    byId("last-action").hidden = !board.scene.action_svg;
    byId("last-action-picture").innerHTML = board.scene.action_svg ?? ""; // The engine has escaped all of its text.
    if (isMine) {
      this.offerMove();
    }
  }

  clearControls() {
    const hadFocus = byId("controls").contains(document.activeElement);
    this.mode?.end();
    this.mode = undefined;
    byId("choices").replaceChildren();
    byId("ending").hidden = true;
    byId("end-turn").checked = false;
    say("hint", "");
    if (hadFocus) {
      byId("board").focus({ preventScroll: true });
    }
  }

  offerMove() {
    const { choices, board } = this.view;
    const { scene } = board;
    const act = (action) => this.act(action);
    if (scene.steering) {
      this.mode = new Steering(this.session, this.board, scene);
      return;
    }
    const kindOf = (choice) => scene.kinds[choice.action.kind];
    const hide = choices.find((choice) => kindOf(choice).hides);
    const others = choices.filter((choice) => !kindOf(choice).hides);
    if (hide) {
      this.mode = new SecretDraft(this.session, others.length > 0 ? undefined : this.board, scene, hide.action, act);
    }
    if (others.length > 0) {
      offerChoices(this.board, scene, others, act);
    }
    // There is nothing to decide. If this fails, the action's button is there to try again.
    if (choices.length === 1 && kindOf(choices[0]).only_proves) {
      this.act(choices[0].action);
    }
  }

  /** If the action is refused, what the player had chosen stays as it was. */
  async act(action) {
    if (this.isActing) {
      return;
    }
    this.isActing = true;
    this.showState();
    const { awaited, seat, actions } = this.view;
    await reporting(async () => {
      await this.session.act(action);
      this.choseEarlyAt = awaited.seat === seat ? undefined : actions;
    })();
    this.isActing = false;
    this.show(this.view);
  }

  showEnding() {
    const { board, result, id } = this.view;
    byId("end").hidden = false;
    if (board?.outcome.finished) {
      showVerdict(this.view);
    }
    if (this.isVerifying) {
      return;
    }
    const state = result?.state in resultWords ? result.state : "proving";
    this.showResult(state, result?.message && sentenceOf(result));
    if (state === "counted") {
      this.isVerifying = true;
      byId("replay-link").href = `/competitions/${this.competition}/matches/${id}`;
      byId("replay-link").hidden = false;
      this.verify();
    }
  }

  showResult(state, detail) {
    byId("result").dataset.state = state;
    say("result", [resultWords[state], detail].join(" ").trim());
  }

  /** The proof must show the ending that this browser replayed for itself. */
  async verify() {
    const { id: match, players, board } = this.view;
    const path = `/v1/competitions/${this.competition}/matches/${match}/proof`;
    try {
      await verifyResult(this.engine, path, { match, players, outcome: board.outcome });
      this.showResult("verified");
    } catch (error) {
      this.showResult("failed", sentenceOf(error));
    }
  }

  /** The engine has stopped following the match, as it does if the server sends what cannot be true. */
  abandon(error) {
    this.isAbandoned = true;
    this.show(this.view);
    say("status", "This browser has stopped following the match.");
    showProblem(error);
  }
}
