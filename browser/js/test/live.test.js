// The server has the open competitions "checkers", in which black wins with two jumps, and "wolf".

import assert from "node:assert/strict";
import { EventEmitter, once } from "node:events";
import { createServer } from "node:http";
import { test } from "node:test";

import { memoryStorage, startFor } from "./fixture.js";

const server = process.env.TURNFOLD_SERVER;
const firstJump = { kind: "move", from: 1, to: 10 };
const lastJump = { kind: "move", from: 10, to: 19 };

/** Follows a table. Its `until` resolves with the first view that passes a test, or rejects if the session fails. */
async function follow(engine, competition, table, as) {
  const news = new EventEmitter();
  let view, failure;
  const onView = (latest) => news.emit("change", (view = latest));
  const onError = (error) => news.emit("change", (failure = error));
  const session = await engine.open(table, { competition, as, onView, onError });
  async function until(holds) {
    while (!failure && !(view && holds(view))) await once(news, "change");
    if (failure) throw failure;
    return view;
  }
  return { engine, as, session, until };
}

let players = 0;

async function signUp(engine, competition) {
  const { name } = await engine.player(`Player ${++players}`);
  assert.equal(await engine.signUp(competition, name), name);
  return name;
}

/** Seats two new players by invitation, and returns the table with their sides of it, by seat. */
async function seatTwo(engine, competition) {
  const names = [await signUp(engine, competition), await signUp(engine, competition)];
  const { code, match } = await engine.invite(competition, names[0]);
  const table = await engine.accept(competition, names[1], code);
  assert.equal(await match, table);
  const sides = await Promise.all(names.map((name) => follow(engine, competition, table, name)));
  const views = await Promise.all(sides.map((side) => side.until((view) => view.awaited?.for === "act")));
  return [table, ...(views[0].seat === 0 ? sides : sides.toReversed())];
}

test("two strangers meet in the queue, play, and verify their result", async (t) => {
  const engines = [await startFor(t, { server }), await startFor(t, { server })];
  const sides = await Promise.all(
    engines.map(async (engine) => {
      const name = await signUp(engine, "checkers");
      return follow(engine, "checkers", await engine.find("checkers", name), name);
    }),
  );
  const black = await Promise.any(sides.map((side) => side.until((view) => view.choices.length > 0).then(() => side)));
  const white = sides.find((side) => side !== black);

  const first = await black.until((view) => view.deadline);
  assert.deepEqual(first.choices.map(({ action }) => action), [firstJump]);
  assert.deepEqual(first.names, [black.as, white.as]);
  await white.until((view) => view.awaited?.for === "act");
  await assert.rejects(white.session.act({ kind: "move", from: 6, to: 2 }), { code: "wrong_turn" });
  assert.notEqual((await black.session.preview(firstJump)).state.board, first.board.state.board);

  // A player need not wait for the server between two actions.
  await Promise.all([black.session.act(firstJump), black.session.act(lastJump)]);
  const last = await white.until((view) => view.result?.state === "counted");
  assert.equal(last.board.outcome.winner, 0);
  assert.equal(last.log.length, 2);

  const proof = await fetch(`${server}/v1/competitions/checkers/matches/${last.id}/proof`);
  const { matches } = await white.engine.verify(await proof.text());
  assert.deepEqual(matches.map(({ match, outcome }) => [match, outcome]), [[last.id, last.board.outcome]]);
  assert.equal((await white.engine.replay(await white.session.file())).id, last.id);
});

test("a player can leave the queue, and a refusal has the server's code", async (t) => {
  const engine = await startFor(t, { server });
  const name = await signUp(engine, "checkers");
  const leaving = new AbortController();
  const options = { signal: leaving.signal, onWaiting: () => leaving.abort() };
  await assert.rejects(engine.find("checkers", name, options), { name: "AbortError" });
  assert.equal((await (await fetch(`${server}/v1/competitions/checkers/tables`)).json()).waiting, 0);
  await assert.rejects(engine.signUp("nowhere", name), { code: "not_found", status: 404 });
});

test("a spectator follows a match, and cannot act", async (t) => {
  const engine = await startFor(t, { server });
  const [table, black, white] = await seatTwo(engine, "checkers");
  const spectator = await follow(engine, "checkers", table);
  await black.session.act(firstJump);
  assert.equal((await spectator.until((view) => view.actions === 1)).seat, -1);
  await assert.rejects(spectator.session.act(lastJump), { code: "no_seat" });
  await white.session.act({ kind: "resign" });
  const { board } = await spectator.until((view) => view.board.outcome.finished);
  assert.deepEqual([board.outcome.winner, board.outcome.ended_by], [0, "resign"]);
});

test("a match with a secret moves to another device", async (t) => {
  const engine = await startFor(t, { server });
  const [, wolf, shepherd] = await seatTwo(engine, "wolf");
  assert.match((await wolf.session.draft(await wolf.session.randomSecret())).scene.svg, /^<svg/);
  await assert.rejects(wolf.session.preview({ kind: "hide", sheep: 16 }));
  await wolf.session.act({ kind: "hide", sheep: 5 });

  const elsewhere = await startFor(t, { server });
  await elsewhere.importPlayer(await engine.exportPlayer(wolf.as));
  const { competition, table } = await elsewhere.takeOver(wolf.as, await wolf.session.handOver());
  const kill = { kind: "kill", sheep: 6 };
  await assert.rejects(wolf.session.act(kill), { code: "handed_over" });
  const moved = await follow(elsewhere, competition, table, wolf.as);
  await moved.until((view) => view.secret);
  await moved.session.act(kill);
  assert.equal((await shepherd.until((view) => view.actions === 2)).secret, undefined);
});

/** Starts a relay that tells its own version of a table's first update, and accepts every post only to drop it. */
async function startLiar(t, alter) {
  const liar = createServer(async (request, response) => {
    if (request.method === "POST") return void response.end(JSON.stringify({ last: 1 }));
    const [, table] = request.url.match(/^(.*)\/events\?after=0$/) ?? [];
    const body = await (await fetch(server + (table ?? request.url))).json();
    if (!table) return void response.end(JSON.stringify(body));
    alter(body);
    response.write(`data: ${JSON.stringify(body)}\n\n`);
  });
  await once(liar.listen(0, "127.0.0.1"), "listening");
  t.after(() => liar.close());
  return `http://127.0.0.1:${liar.address().port}`;
}

test("a relay that forges, reorders or rewinds is caught", async (t) => {
  const storage = memoryStorage();
  const [table, black, white] = await seatTwo(await startFor(t, { server, storage }), "checkers");
  await black.session.act(firstJump);
  await black.session.act(lastJump);
  await white.until((view) => view.result?.state === "counted");

  const moves = ({ events }) => events.filter((event) => event.action);
  const forge = (update) => (moves(update)[1].action.signature = moves(update)[0].action.signature);
  const replace = (update) => (moves(update)[1].action.to = 17);
  const reorder = (update) => update.events.push(...update.events.splice(-3).reverse());
  const rewind = (update) => (update.last -= update.events.splice(-2).length);
  let lie;
  const deceived = await startFor(t, { server: await startLiar(t, (update) => lie?.(update)), storage });
  const hear = async (as) => (await follow(deceived, "checkers", table, as)).until(() => true);
  assert.equal((await hear()).actions, 2);
  assert.equal((await hear(white.as)).actions, 2);
  // A spectator checks every signature. A player goes by its record, and so also knows what the relay has dropped.
  for (const [each, as] of [[forge], [reorder], [replace, white.as], [rewind, white.as]]) {
    lie = each;
    await assert.rejects(hear(as), { code: "bad_relay" }, lie.name);
  }
});

test("a relay that accepts an action and withholds it is caught", async (t) => {
  const storage = memoryStorage();
  const [table, black] = await seatTwo(await startFor(t, { server, storage }), "checkers");
  const deceived = await startFor(t, { server: await startLiar(t, () => {}), storage });
  const side = await follow(deceived, "checkers", table, black.as);
  await side.until((view) => view.choices.length > 0);
  await assert.rejects(side.session.act(firstJump), { code: "bad_relay" });
});
