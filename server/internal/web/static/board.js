// Shows a game's picture, and turns the pointer and the keyboard into choices of its shapes and points.

import { byId, make, say } from "./dom.js";

const directions = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
/** The cursor crosses the field in so many presses of a key, and with Shift goes one unit at a time. */
const cursorSteps = 60;

const clickOf = (shape) => JSON.parse(shape.dataset.click);

function centreOf(shape) {
  const box = (shape.querySelector(".disc") ?? shape).getBoundingClientRect();
  return new DOMPoint(box.x + box.width / 2, box.y + box.height / 2);
}

export class Board {
  /** What is done with a choice: `onShape(click)`, `onPoint(x, y)` and `onCancel()`. */
  listener = {};

  /** `named` puts players' names in a caption. */
  constructor(named) {
    this.named = named;
    this.element = byId("board");
    this.element.addEventListener("click", (event) => this.onPointer(event));
    this.element.addEventListener("keydown", (event) => this.onKey(event));
  }

  get svg() {
    return this.element.querySelector("svg");
  }

  get shapes() {
    return [...this.element.querySelectorAll("[data-click]")];
  }

  /** Returns the names of all the parameters that shapes give. */
  get params() {
    return this.shapes.flatMap((shape) => clickOf(shape).params ?? []).flatMap(Object.keys);
  }

  /** Shows a board from the engine, on which nothing can be chosen until `offer` is called. */
  show({ scene, text }) {
    this.holdFocus();
    this.listener = {};
    if (scene.svg) {
      this.element.innerHTML = scene.svg; // The engine has escaped all of its text.
    } else {
      this.element.replaceChildren(make("pre", {}, text));
    }
    say("caption", ...this.named(scene.caption ?? ""));
  }

  /** Keeps the keyboard's focus on the board while the shape that has it goes away. */
  holdFocus() {
    if (this.element.contains(document.activeElement)) {
      this.element.focus({ preventScroll: true });
    }
  }

  /**
   * Lets the player choose. `classesOf(click)` gives each shape's classes, of which "choosable" makes it a button.
   * With `listener.onPoint`, any point can be chosen too.
   */
  offer(classesOf, listener) {
    const hadFocus = this.element.contains(document.activeElement);
    this.listener = listener;
    for (const shape of this.shapes) {
      const classes = classesOf(clickOf(shape));
      for (const name of ["choosable", "hinted", "chosen"]) {
        shape.classList.toggle(name, Boolean(classes[name]));
      }
      shape.setAttribute("role", classes.choosable ? "button" : "img");
      shape.setAttribute("tabindex", -1);
      shape.ariaPressed = classes.chosen ? "true" : null;
    }
    this.element.classList.toggle("pointing", Boolean(listener.onPoint));
    const cursor = this.placeCursor();
    const shape = this.nearest(this.element.querySelector(".hinted") ? ".hinted" : ".choosable");
    shape?.setAttribute("tabindex", 0);
    if (hadFocus) {
      (cursor ?? shape)?.focus({ preventScroll: true });
    }
  }

  /** Returns the shape that is closest to where the player last chose. */
  nearest(selector) {
    const shapes = [...this.element.querySelectorAll(selector)];
    if (!this.lastChosen) {
      return shapes[0];
    }
    const distance = (shape) => {
      const { x, y } = this.onField(centreOf(shape));
      return Math.hypot(x - this.lastChosen.x, y - this.lastChosen.y);
    };
    return shapes.sort((a, b) => distance(a) - distance(b))[0];
  }

  /** Converts a point of the window to whole units of the picture. */
  onField(point) {
    const { x, y } = point.matrixTransform(this.svg.getScreenCTM().inverse());
    return { x: Math.round(x), y: Math.round(y) };
  }

  get fieldSize() {
    return this.svg.querySelector(".field").getBBox();
  }

  /** The cursor is how a keyboard chooses a point. It starts at the shape that was chosen last. */
  placeCursor() {
    this.element.querySelector(".cursor")?.remove();
    if (!this.listener.onPoint) {
      return undefined;
    }
    const { width, height } = this.fieldSize;
    const cursor = document.createElementNS(this.svg.namespaceURI, "circle");
    cursor.classList.add("cursor");
    cursor.setAttribute("r", Math.max(width, height) / cursorSteps);
    cursor.setAttribute("role", "button");
    cursor.setAttribute("tabindex", 0);
    this.svg.querySelector(".field").after(cursor);
    this.moveCursor(cursor, this.lastChosen ?? { x: Math.round(width / 2), y: Math.round(height / 2) });
    return cursor;
  }

  moveCursor(cursor, { x, y }) {
    const { width, height } = this.fieldSize;
    this.point = { x: Math.min(Math.max(x, 0), width), y: Math.min(Math.max(y, 0), height) };
    cursor.setAttribute("cx", this.point.x);
    cursor.setAttribute("cy", this.point.y);
    cursor.ariaLabel = `The point (${this.point.x}, ${this.point.y})`;
  }

  chooseShape(shape) {
    this.lastChosen = this.onField(centreOf(shape));
    this.listener.onShape?.(clickOf(shape));
  }

  onPointer(event) {
    // A shape that gives nothing, such as a piece on a square, lets the click through to what is under it.
    const under = [event.target, ...document.elementsFromPoint(event.clientX, event.clientY)];
    const shape = under.map((element) => element.closest("[data-click]")).find(Boolean);
    if (shape) {
      this.chooseShape(shape);
    } else if (this.listener.onPoint) {
      const { x, y } = this.onField(new DOMPoint(event.clientX, event.clientY));
      this.listener.onPoint(x, y);
    } else {
      this.listener.onCancel?.();
    }
  }

  onKey(event) {
    const { target, key } = event;
    const isCursor = target.classList.contains("cursor");
    const isPress = key === "Enter" || key === " ";
    const direction = directions[key];
    if (key === "Escape") {
      this.listener.onCancel?.();
    } else if (isCursor && direction) {
      const { width, height } = this.fieldSize;
      const step = event.shiftKey ? 1 : Math.ceil(Math.max(width, height) / cursorSteps);
      this.moveCursor(target, { x: this.point.x + direction[0] * step, y: this.point.y + direction[1] * step });
    } else if (isCursor && isPress) {
      this.listener.onPoint?.(this.point.x, this.point.y);
    } else if (target.dataset.click && direction) {
      this.moveFocus(target, direction);
    } else if (target.dataset.click && isPress) {
      this.chooseShape(target);
    } else {
      return;
    }
    event.preventDefault();
  }

  /** Moves the focus to the closest choosable shape in a direction. Tab stops at only that one of them all. */
  moveFocus(from, [right, down]) {
    const sidewaysCost = 2;
    const origin = centreOf(from);
    const ahead = [...this.element.querySelectorAll(".choosable")].flatMap((shape) => {
      const { x, y } = centreOf(shape);
      const along = (x - origin.x) * right + (y - origin.y) * down;
      const across = Math.abs((x - origin.x) * down + (y - origin.y) * right);
      return along > 1 ? [{ shape, cost: along + sidewaysCost * across }] : [];
    });
    const next = ahead.sort((a, b) => a.cost - b.cost)[0]?.shape;
    if (next) {
      from.setAttribute("tabindex", -1);
      next.setAttribute("tabindex", 0);
      next.focus();
    }
  }
}
