// Tells listeners that something happened, and paces their answers.

/** @template [T=void] */
export class Signal {
  /** @type {Set<(value: T) => unknown>} */
  #listeners = new Set();

  /**
   * @param {(value: T) => unknown} listener
   * @returns {() => unknown} what stops the listening
   */
  on(listener) {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  /** @param {T} value */
  emit(value) {
    for (const listener of [...this.#listeners]) listener(value);
  }
}

/**
 * Runs `update` now, and again on each of the signals.
 * @param {() => unknown} update
 * @param {AnySignal[]} signals
 */
export function watch(update, ...signals) {
  update();
  return signals.map((signal) => signal.on(update));
}

/**
 * @param {number} ms
 * @param {() => unknown} act returns whether it did anything; only then does the wait begin
 * @returns {() => void} runs `act` now, or else when the wait is over
 */
export function throttle(ms, act) {
  let waiting = false;
  let wanted = false;
  const poke = () => {
    wanted = waiting;
    if (waiting || !act()) return;
    waiting = true;
    setTimeout(() => {
      waiting = false;
      if (wanted) poke();
    }, ms);
  };
  return poke;
}
