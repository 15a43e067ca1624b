// Tests what clicks mean, for the shapes of play that games have. compose_test.go runs it.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";

// Node takes a file that ends in .js for a module only inside a package, and the pages' scripts are in none.
const source = readFileSync(new URL("../static/compose.js", import.meta.url));
const { Composer } = await import(`data:text/javascript;base64,${source.toString("base64")}`);

const kind = (...names) => ({ params: names.map((name) => ({ name })) });
const gives = (value, ...names) => names.map((name) => ({ [name]: value }));

test("a square is first from and then to, and another piece starts again", () => {
  const choices = [{ action: { kind: "move", from: 9, to: 13 } }, { action: { kind: "move", from: 10, to: 14 } }];
  const start = new Composer({ kinds: { move: kind("from", "to") } }, choices);
  const square = (n) => gives(n, "from", "to");
  const { more } = start.choose(square(9));
  assert.deepEqual(more.choose(square(13)).actions, [choices[0].action]);
  assert.deepEqual(more.choose(square(10)).more.picked, { from: 10 });
  assert.equal(start.choose(square(1)), undefined);
  assert.equal(start.choose(square(13)), undefined);
  assert.deepEqual(start.unclickable(["from", "to"]), []);
  // This is not legal, and is put to the engine only for its reason.
  assert.equal(more.listed(square(20)), undefined);
  assert.deepEqual(more.choose(square(20)).actions, [{ kind: "move", from: 9, to: 20 }]);
});

test("a piece goes to any point, or attacks in each way that is legal", () => {
  const ending = (own) => ({ ...own, may_end_turn: true });
  const attack = ending(kind("piece", "target"));
  const kinds = { move: ending(kind("piece", "x", "y")), ranged: attack, melee: attack, pass: kind() };
  const choices = [
    { action: { kind: "move", piece: 1, x: 5, y: 5 }, note: "or nearby" },
    { action: { kind: "ranged", piece: 1, target: 2 } },
    { action: { kind: "melee", piece: 1, target: 2, end_turn: true } },
    { action: { kind: "pass" } },
  ];
  const start = new Composer({ kinds, x_param: "x", y_param: "y" }, choices);
  const { more } = start.choose(gives(1, "piece", "target"));
  const [shot, blow] = more.choose(gives(2, "piece", "target")).actions;
  assert.equal(start.choosePoint(7, 8), undefined);
  assert.deepEqual(more.choosePoint(7, 8).actions, [{ kind: "move", piece: 1, x: 7, y: 8 }]);
  assert.deepEqual(more.ending(shot, false), choices[1].action);
  assert.equal(more.ending(shot, true).end_turn, true);
  assert.deepEqual(more.ending(blow, false), choices[2].action);
  assert.deepEqual(start.unclickable(["piece", "target"]), [choices[3]]);
});

test("a sample stands for every cell, and needs a form where there are no cells", () => {
  const choices = [{ action: { kind: "fire", row: 0, column: 0 }, note: "or any other" }];
  const start = new Composer({ kinds: { fire: kind("row", "column") } }, choices);
  assert.deepEqual(start.sampled([{ row: 2, column: 5 }]).actions, [{ kind: "fire", row: 2, column: 5 }]);
  assert.deepEqual(start.unclickable([]), choices);
});
