// Puts in words how a live match stands: its seats and clocks, its actions so far, and its ending.

import { byId, make, say, sentenceOf } from "./dom.js";

const shortKeyDigits = 10;
const urgentSeconds = 10;

/** Returns a player's name in their seat's colour, with the start of their key if another seat has that name. */
export function nameOf(view, seat) {
  const fold = (name) => name.toLowerCase();
  const name = view.names[seat];
  const isShared = view.names.some((other, i) => i !== seat && fold(other) === fold(name));
  const key = isShared && view.players[seat] ? ` ${view.players[seat].slice(0, shortKeyDigits)}` : "";
  return make("span", { class: `seat${seat}` }, make("bdi", {}, name), make("span", { class: "key" }, key));
}

export function showSeats(view) {
  const seats = view.names.map((_, seat) => {
    const isAwaited = view.awaited?.seat === seat && !view.result;
    const you = make("small", {}, seat === view.seat ? "you" : "");
    const clock = make("span", { class: "clock", role: "timer" });
    return make("li", { class: `seat${seat}${isAwaited ? " awaited" : ""}` }, nameOf(view, seat), you, clock);
  });
  byId("seats").replaceChildren(...seats);
  showClock(view);
}

export function showClock(view) {
  const clock = document.querySelector("#seats .awaited .clock");
  if (!clock || !view.deadline || !view.connected) {
    return;
  }
  const seconds = Math.max(0, Math.ceil((view.deadline - Date.now()) / 1000));
  const twoDigits = (n) => String(n).padStart(2, "0");
  const minutes = Math.floor(seconds / 60);
  const start = minutes < 60 ? minutes : `${Math.floor(minutes / 60)}:${twoDigits(minutes % 60)}`;
  clock.textContent = `${start}:${twoDigits(seconds % 60)}`;
  clock.classList.toggle("urgent", seconds <= urgentSeconds);
}

/** Adds the actions that the list lacks. Those that it has stay, so a screen reader reads only the new ones. */
export function showLog(view) {
  const list = byId("log");
  const latest = view.log.find(({ number }) => number === list.lastElementChild?.value);
  if (latest?.text !== list.lastElementChild?.dataset.text) {
    list.replaceChildren(); // The player's own last action has lost a race with another, such as a timeout.
  }
  const last = list.lastElementChild?.value ?? 0;
  const fresh = view.log.filter(({ number }) => number > last);
  for (const { number, seat, text } of fresh) {
    list.append(make("li", { value: number, "data-text": text }, nameOf(view, seat), ...named(view, ` ${text}.`)));
  }
  if (fresh.length > 0) {
    list.scrollTop = list.scrollHeight;
  }
}

function verdictOf(view) {
  const { winner, scores, places } = view.board.outcome;
  if (view.names.length === 1) {
    return [`You scored ${scores[0].toLocaleString("en")}`];
  }
  const place = view.names.length > 2 && places ? [`. Your place is ${places[view.seat]}`] : [];
  if (winner === view.seat) {
    return ["You win"];
  }
  return Number.isInteger(winner) ? [nameOf(view, winner), " wins", ...place] : ["It is a draw", ...place];
}

/** Puts players' names in a game's words, which know them only as seats. */
export function named(view, words) {
  return words.split(/\b([Ss]eat [0-7])\b/).map((part, i) => {
    const seat = Number(part.at(-1));
    return i % 2 === 1 && seat < view.names.length ? nameOf(view, seat) : part;
  });
}

export function showVerdict(view) {
  const { reason } = view.board;
  say("verdict", ...verdictOf(view), ".");
  say("reason", ...(reason ? ["It ended because ", ...named(view, reason), "."] : []));
}

const waitingFor = {
  join: " to take their seat…",
  consent: " to agree to the match…",
  countersign: " to countersign the roll…",
  reveal: " to reveal their move…",
};

/** Returns the sentence for a state of the table, as words and elements. */
export function statusOf(view, state) {
  if (state === "over") {
    return ["The match is over."];
  }
  if (!view.connected) {
    return ["The server cannot be reached. Trying again…"];
  }
  if (view.blocked) {
    return [sentenceOf({ message: view.blocked })];
  }
  if (state === "your-move") {
    const canAct = view.choices.length > 0 || view.board.scene.steering;
    return [canAct ? "Your move." : "You have no legal action, and can only resign."];
  }
  if (state === "busy" || !view.awaited || view.awaited.seat === view.seat) {
    return ["Signing…"];
  }
  const isPlayer = view.awaited.seat < view.names.length;
  const who = isPlayer ? nameOf(view, view.awaited.seat) : "the referee";
  return ["Waiting for ", who, waitingFor[view.awaited.for] ?? "…"];
}
