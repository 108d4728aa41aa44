// Tells listeners that something happened.

/** @template [T=void] */
export class Signal {
  /** @type {Set<(value: T) => unknown>} */
  #listeners = new Set();

  /**
   * A listener that may end before the signal does should use `Scope.on` instead.
   * @param {(value: T) => unknown} listener
   * @returns {() => unknown} a function that removes the listener
   */
  on(listener) {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  /** @returns {Promise<T>} */
  next() {
    return new Promise((resolve) => {
      const remove = this.on((value) => {
        remove();
        resolve(value);
      });
    });
  }

  /** @param {T} value */
  emit(value) {
    // A listener may add or remove others. Neither kind is called this time.
    for (const listener of [...this.#listeners]) {
      if (this.#listeners.has(listener)) listener(value);
    }
  }
}
