// Steps through a replay in place, with the arrow keys too, and keeps the page of a running match or job up to date.
// The server still draws everything: this fetches the page that a link leads to, and swaps its parts in.

import { byId, get, pause } from "./dom.js";

const refreshMilliseconds = 1500;
const buttonByKey = { ArrowLeft: "previous", ArrowRight: "next" };

/** The visitor's own choice to open or shut a part, by its id. It outlasts what the server would show. */
const chosenOpen = new Map();
/** Swaps run one at a time, so that each press of a key counts from the step before it. */
let queue = Promise.resolve();
let lastPage = "";

function enqueue(task) {
  const done = queue.then(task);
  queue = done.catch(() => {});
  return done;
}

async function swapIn(query) {
  const html = await (await get(query)).text();
  if (html === lastPage) {
    return;
  }
  lastPage = html;
  const page = new DOMParser().parseFromString(html, "text/html");
  if (!page.querySelector("[data-swap]")) {
    throw new Error("the page has become another");
  }
  const focused = document.activeElement.id;
  const scrolled = byId("actions")?.scrollTop;
  for (const part of document.querySelectorAll("[data-swap]")) {
    part.replaceWith(page.getElementById(part.id));
  }
  for (const [id, isOpen] of chosenOpen) {
    byId(id)?.toggleAttribute("open", isOpen);
  }
  byId("actions")?.scrollTo(0, scrolled);
  byId(focused)?.focus({ preventScroll: true });
  byId("announcer").textContent = byId("narration")?.textContent ?? "";
}

/** Scrolls the list of actions, and not the page, to the current one. */
function revealCurrent() {
  const list = byId("actions");
  const current = list?.querySelector("[aria-current]");
  if (current) {
    current.closest("details").open = true;
    const offset = current.getBoundingClientRect().top - list.getBoundingClientRect().top;
    if (offset < 0 || offset > list.clientHeight - current.offsetHeight) {
      list.scrollBy(0, offset - list.clientHeight / 2);
    }
  }
}

function follow(id) {
  enqueue(async () => {
    const query = byId(id)?.search;
    if (!query || byId(id).ariaDisabled) {
      return;
    }
    try {
      await swapIn(query);
      history.replaceState(null, "", query);
      revealCurrent();
    } catch {
      location.assign(query); // The page that the link leads to says what is wrong.
    }
  });
}

const isPlain = (event) => !(event.altKey || event.ctrlKey || event.metaKey || event.shiftKey);

document.addEventListener("click", (event) => {
  const details = event.target.closest("summary")?.parentElement;
  if (details?.id) {
    chosenOpen.set(details.id, !details.open);
  }
  const link = event.target.closest('#replay a[href^="?step="]');
  if (link && isPlain(event)) {
    event.preventDefault();
    follow(link.id);
  }
});

document.addEventListener("keydown", (event) => {
  const id = buttonByKey[event.key];
  if (id && isPlain(event) && !event.target.closest("pre")) {
    event.preventDefault();
    follow(id);
  }
});

/** The server gives the query to ask again with, for as long as the page can change. */
const refreshQuery = () => document.querySelector("[data-refresh]")?.dataset.refresh;

async function refresh() {
  const query = refreshQuery();
  const step = byId("step")?.textContent;
  if (query && !document.hidden) {
    await swapIn(query);
  }
  if (byId("step")?.textContent !== step) {
    revealCurrent();
  }
}

revealCurrent();
while (refreshQuery()) {
  await pause(refreshMilliseconds);
  // A server that is restarting answers the next time.
  await enqueue(refresh).catch(() => {});
}
