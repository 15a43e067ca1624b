import assert from "node:assert/strict";
import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { after, test } from "node:test";

import { memoryStorage, sample, start, startFor, TurnfoldError } from "./fixture.js";

const inWork = (name) => join(process.env.TURNFOLD_WORK, name);
const released = (name) => sample(`cmd/turnfold/testdata/v1/${name}`);
const duel = JSON.parse(await sample("examples/duel.json"));

// Most tests share an engine, whose storage can be made to fail. Each player has a journal of their own in it.
const memory = memoryStorage();
let isDiskFull = false;
const write = (name, data) => (isDiskFull ? Promise.reject(new Error("the disk is full")) : memory.write(name, data));
const progress = [];
const engine = await start({ storage: { ...memory, write }, onProgress: (each) => progress.push(each) });
after(() => engine.close());
const red = await engine.player("Red");
const blue = await engine.player("Blue");

async function begin(game, options) {
  const offer = await engine.offer("red", { game, options });
  return (await engine.join("blue", offer.file)).file;
}

const step = { kind: "move", piece: 1, x: 300, y: 200 };

test("a player's key is made once, and travels in a file", async (t) => {
  assert.deepEqual(await engine.player(" RED "), red);
  assert.deepEqual(await engine.players(), [blue, red]);
  const file = await engine.exportPlayer("red");
  await writeFile(inWork("red.key.json"), file);

  const other = await startFor(t);
  assert.deepEqual(await other.importPlayer(`\ufeff${file.replaceAll("\n", "\r\n")}`), red);
  assert.deepEqual(await other.importPlayer(file), red);
  await other.player("blue");
  await assert.rejects(other.importPlayer(await engine.exportPlayer("blue")), { code: "player_exists" });
  await assert.rejects(other.importPlayer(file.slice(0, 60)), { code: "bad_file" });
  await assert.rejects(other.exportPlayer("nobody"), { code: "unknown_player" });
  await assert.rejects(other.player(" "), { code: "usage" });

  const fromTerminal = await readFile(join(process.env.TURNFOLD_HOME, "players", "terminal.json"), "utf8");
  assert.equal((await other.importPlayer(fromTerminal)).name, "Terminal");
});

test("two players sign a whole match", async () => {
  let { file } = await engine.act("red", await begin("arena", duel), step);
  const attack = await engine.act("red", file, { kind: "ranged", piece: 1, target: 2, end_turn: true });
  assert.deepEqual(attack.awaited, { seat: 1, for: "countersign" });
  ({ file } = await engine.act("blue", attack.file, { kind: "pass" }));

  const view = await engine.replay(file);
  assert.deepEqual(view.players, [red.key, blue.key]);
  assert.deepEqual(view.log.map(({ number, seat }) => [number, seat]), [[1, 0], [2, 0], [3, 1]]);
  assert.equal(view.board.outcome.finished, true);
  assert.match(view.board.scene.svg, /^<svg/);
  assert.equal(view.seat, -1);
});

test("the legal actions are the awaited player's, and an illegal one names its rule", async () => {
  const file = await begin("arena", duel);
  const { choices } = await engine.replay(file, "red");
  assert.ok(choices.some(({ action }) => action.kind === "pass"));
  assert.deepEqual((await engine.replay(file, "blue")).choices, []);
  const refusal = await engine.act("red", file, { ...step, piece: 2 }).catch((error) => error);
  assert.ok(refusal instanceof TurnfoldError);
  assert.equal(refusal.code, "not_your_piece");
  assert.equal((await engine.act("red", file, choices[0].action)).actions, 1);
});

test("a player never signs two histories", async () => {
  const file = await begin("arena", duel);
  const both = await Promise.allSettled([engine.act("red", file, step), engine.act("red", file, { kind: "pass" })]);
  assert.deepEqual(both.map(({ reason }) => reason?.code), [undefined, "forked_history"]);
});

test("no signature leaves unless it is stored", async () => {
  const file = await begin("arena", duel);
  isDiskFull = true;
  await assert.rejects(engine.act("red", file, step), /the disk is full/);
  isDiskFull = false;
  assert.equal((await engine.act("red", file, { kind: "pass" })).actions, 1);
});

test("a replay refuses an action that was altered", async () => {
  const match = JSON.parse(await released("arena.json"));
  assert.equal((await engine.replay(JSON.stringify(match))).actions, match.actions.length);
  match.actions[0].signature = match.actions[1].signature;
  await assert.rejects(engine.replay(JSON.stringify(match)), { code: "bad_signature" });
  await assert.rejects(engine.replay("{}"), { code: "bad_file" });
});

test("a secret action is proved, with progress, and only its owner sees the secret", async () => {
  const verifyingKeys = await readFile(inWork("keys.json"), "utf8");
  const provingKey = await readFile(inWork("proving.key"));
  await assert.rejects(begin("wolf"), /needs a server/);
  await engine.useKeys(verifyingKeys, provingKey.subarray(1));
  const file = await begin("wolf");
  const hide = { kind: "hide", sheep: 5 };
  await assert.rejects(engine.act("red", file, hide), { code: "key_mismatch" });

  await engine.useKeys(verifyingKeys, provingKey);
  const hidden = await engine.act("red", file, hide);
  await writeFile(inWork("wolf.json"), hidden.file);
  assert.match(hidden.secret, /5/);
  assert.equal((await engine.replay(hidden.file, "blue")).secret, undefined);

  const done = progress.filter(({ task }) => task === "proof").map((each) => each.done);
  assert.deepEqual(done, done.toSorted());
  assert.ok(done[0] === 0 && done.at(-1) === 1 && done.length > 4, `the progress was ${done}`);
});

test("a proof is verified, and a false claim or other keys are refused", async () => {
  const proof = await released("game.json");
  await engine.useKeys(await released("keys.json"));
  const { level, matches } = await engine.verify(proof);
  const [claimed] = JSON.parse(proof).claim.matches;
  assert.equal(level, "game");
  assert.deepEqual(matches.map(({ match, outcome }) => [match, outcome.winner]), [[claimed.match, claimed.winner]]);

  const forged = JSON.parse(proof);
  forged.claim.matches[0].winner = claimed.winner === 0 ? 1 : 0;
  await assert.rejects(engine.verify(JSON.stringify(forged)), { code: "invalid_proof" });
  const swapped = JSON.parse(proof);
  swapped.proofs = JSON.parse(await released("tournament.json")).proofs.slice(0, 1);
  await assert.rejects(engine.verify(JSON.stringify(swapped)), { code: "invalid_proof" });
  await assert.rejects(engine.verify(await released("action.json")), { code: "wrong_level" });

  await engine.useKeys(await readFile(inWork("keys.json"), "utf8"));
  await assert.rejects(engine.verify(proof), { code: "missing_keys" });
});

test("a season proof and its receipt are verified, and a changed table is refused", async () => {
  const file = await sample("rollup/testdata/season.json");
  await engine.useKeys(await sample("rollup/testdata/keys.json"));
  const { claim } = JSON.parse(file);
  const season = await engine.verifySeason(file);
  assert.equal(season.context, claim.terms.context);
  assert.deepEqual(season.standings.map(({ key }) => key).sort(), claim.players.map(({ key }) => key).sort());
  assert.equal((await engine.verifyReceipt(await sample("rollup/testdata/receipt.json"))).season, season.season);

  const forged = JSON.parse(file);
  forged.claim.players[0].played++;
  await assert.rejects(engine.verifySeason(JSON.stringify(forged)), { code: "invalid_proof" });
  await assert.rejects(engine.verify(file), { code: "bad_file" });
});

test("an engine that is closed refuses calls, and one with no storage does not start", async () => {
  await assert.rejects(start(), /needs a storage/);
  engine.close();
  await assert.rejects(engine.players(), { code: "closed" });
});
