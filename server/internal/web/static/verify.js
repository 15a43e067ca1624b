// Verifies a result's proof in this browser, and compares what it proves with what the page says.

import { byId, get, say, sentenceOf } from "./dom.js";

const isSame = (a, b) => JSON.stringify(a ?? null) === JSON.stringify(b ?? null);

/** Rejects unless the proof at a path holds, and is of this match, these players and this outcome. */
export async function verifyResult(engine, path, { match, players, outcome }) {
  const verified = await engine.verify(await (await get(path)).text());
  const proved = verified.matches.find((claim) => claim.match === match);
  if (!proved?.outcome.finished) {
    throw new Error("the proof holds, but does not show how this match ended");
  }
  // A result that an early release stored has no scores.
  const hasSameScores = !outcome.scores?.length || isSame(proved.outcome.scores, outcome.scores);
  const hasSamePlaces = !outcome.places?.length || isSame(proved.outcome.places, outcome.places);
  const isSameOutcome = isSame(proved.outcome.winner, outcome.winner) && hasSameScores && hasSamePlaces;
  if (!isSame(proved.players, players) || !isSameOutcome) {
    throw new Error("the proof holds, but shows another result than this page does");
  }
}

/**
 * Makes a button run a check, and report it in the element with another id. The engine is megabytes, so it is
 * fetched only then. The check resolves to the words that say what it found.
 */
export function offerCheck(buttonId, reportId, check) {
  const report = (state, words) => {
    byId(reportId).dataset.state = state;
    say(reportId, words);
  };
  const control = byId(buttonId);
  control.hidden = false;
  control.addEventListener("click", async () => {
    if (byId(reportId).dataset.state === "working") {
      return;
    }
    let engine;
    try {
      report("working", "Fetching the engine…");
      const { start } = await import("/js/turnfold.js");
      engine = await start();
      report("working", "Verifying…");
      report("verified", await check(engine, control.dataset));
    } catch (error) {
      report("failed", `Not verified. ${sentenceOf(error)}`);
    } finally {
      engine?.close();
    }
  });
}
