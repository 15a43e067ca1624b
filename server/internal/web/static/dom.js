// What the pages' scripts share. Users' text enters a page only as text nodes, through `make` and `say`.

export const byId = (id) => document.getElementById(id);

/** Returns a new element. Its children are elements, or strings that stay text. */
export function make(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    element.setAttribute(name, value);
  }
  element.append(...children);
  return element;
}

/** Returns a button that calls `onClick`. */
export function button(label, onClick, attributes = {}) {
  const element = make("button", { type: "button", ...attributes }, label);
  element.addEventListener("click", onClick);
  return element;
}

/** Puts words in an element. If they are there already it does nothing, so a screen reader does not repeat them. */
export function say(id, ...words) {
  const next = make("span", {}, ...words);
  const element = byId(id);
  if (element.textContent !== next.textContent) {
    element.replaceChildren(...next.childNodes);
  }
}

/** Turns a name from a game, such as "end_turn", or an error's message, into the start of a sentence. */
const capitalised = (words) => words.charAt(0).toUpperCase() + words.slice(1);

export const inWords = (name) => capitalised(name.replaceAll("_", " "));

export const sentenceOf = (error) => capitalised(error.message).replace(/\.?$/, ".");

/** Shows what went wrong, or with no error clears it. */
export function showProblem(error) {
  byId("problem").hidden = !error;
  say("problem", error ? sentenceOf(error) : "");
}

/** Wraps an event's handler, so that its failure is shown to the visitor. */
export function reporting(handle) {
  return async (event) => {
    event?.preventDefault();
    showProblem();
    try {
      await handle(event);
    } catch (error) {
      showProblem(error);
    }
  };
}

/** Fetches a path of this site. A refusal becomes an error with the server's message and code. */
export async function get(path) {
  // A page's own address may have a password in it, which fetch would refuse.
  const response = await fetch(new URL(path, location.origin + location.pathname));
  if (response.ok) {
    return response;
  }
  const body = await response.json().catch(() => ({}));
  const error = new Error(body.error?.message ?? `the server answered ${response.status}`);
  error.code = body.error?.code;
  throw error;
}

/** Has the browser save a file of JSON. */
export function download(name, text) {
  const file = new Blob([text], { type: "application/json" });
  make("a", { href: URL.createObjectURL(file), download: name }).click();
}

export const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));
