// Asks for a competition's season proof, or verifies it and shows the table that the proof itself gives.

import { byId, get, make, say, sentenceOf } from "./dom.js";
import { offerCheck } from "./verify.js";

/** As many rows as the page's own table has at most. */
const maxRows = 100;
const shortKeyDigits = 10;

const headings = [...document.querySelectorAll("#standings th[data-column]")];
const count = (n, one, many) => `${n} ${n === 1 ? one : many}`;
const figuresOf = (row) => headings.map(({ dataset }) => String(row[dataset.column]));

function rowOf(row) {
  const key = make("span", { class: "key" }, row.key.slice(0, shortKeyDigits));
  const name = make("td", {}, make("bdi", {}, row.name), key);
  const figures = figuresOf(row).map((figure) => make("td", { class: "n" }, figure));
  return make("tr", {}, make("td", { class: "n" }, String(row.rank)), name, ...figures);
}

/** Reports whether each ranked row on this page has the rank and the figures that are proved for its key. */
function agreesWith(ranked) {
  const proved = new Map(ranked.map((row) => [row.key, [row.rank, ...figuresOf(row)].join()]));
  return [...document.querySelectorAll("#standings tbody tr")].every((row) => {
    const shown = [...row.querySelectorAll(".n")].map((cell) => cell.textContent);
    const isRanked = Number(shown[0]) > 0;
    return proved.get(row.dataset.key) === (isRanked ? shown.join() : undefined);
  });
}

async function check(engine, { proof, context }) {
  byId("proved-standings").hidden = true;
  const report = await engine.verifySeason(await (await get(proof)).text());
  if (report.context !== context) {
    throw new Error("the proof holds, but is not of this competition’s season");
  }
  const ranked = report.standings.filter((row) => row.played > 0);
  const head = document.querySelector("#standings thead").cloneNode(true);
  byId("proved-standings").replaceChildren(head, make("tbody", {}, ...ranked.slice(0, maxRows).map(rowOf)));
  byId("proved-standings").hidden = false;

  const amendments = `${count(report.voids, "void", "voids")} and ${count(report.rulings, "ruling", "rulings")}`;
  const comparison = agreesWith(ranked)
    ? "The standings on this page are the same."
    : "The standings on this page differ, as they do if they have results that the proof lacks.";
  const matches = count(report.counted, "match", "matches");
  return `Verified in this browser: this table of ${matches}, with ${amendments}. ${comparison}`;
}

/** The first request for a season proof starts it, and is refused in words that say what to expect. */
function ask(event) {
  event.preventDefault();
  get(event.target.pathname).then(
    () => location.reload(),
    (error) => say("season-verified", sentenceOf(error)),
  );
}

if (byId("verify-season")) {
  offerCheck("verify-season", "season-verified", check);
}
byId("ask-for-season")?.addEventListener("click", ask);
