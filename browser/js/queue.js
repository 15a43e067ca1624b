// @ts-check

/** A lock within one page, whose callers are served in order. */
export class Queue {
  /** @type {Promise<void>} */
  #last = Promise.resolve();

  /**
   * Waits for every earlier caller, and returns what lets the next one in.
   * @returns {Promise<() => void>}
   */
  enter() {
    const earlier = this.#last;
    return new Promise((entered) => {
      this.#last = new Promise((leave) => earlier.then(() => entered(leave)));
    });
  }

  /**
   * @template T
   * @param {() => Promise<T>} task
   */
  async run(task) {
    const leave = await this.enter();
    try {
      return await task();
    } finally {
      leave();
    }
  }
}
