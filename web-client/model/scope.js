// Owns listeners and timers, so that one call ends them all.

export class Scope {
  /** @type {Set<() => unknown>} */
  #cleanups = new Set();
  #disposed = false;

  get disposed() {
    return this.#disposed;
  }

  dispose() {
    this.#disposed = true;
    const cleanups = [...this.#cleanups].reverse();
    this.#cleanups.clear();
    for (const cleanup of cleanups) cleanup();
  }

  /**
   * Runs `cleanup` on disposal, or at once if that has happened.
   * @param {() => unknown} cleanup
   */
  defer(cleanup) {
    if (this.#disposed) cleanup();
    else this.#cleanups.add(cleanup);
  }

  /** A scope that ends with this one, if not before. */
  child() {
    const child = new Scope();
    const dispose = () => child.dispose();
    child.defer(() => this.#cleanups.delete(dispose));
    this.defer(dispose);
    return child;
  }

  /**
   * @template T
   * @param {Signal<T> | Signal<T>[]} signals
   * @param {(value: T) => unknown} listener
   */
  on(signals, listener) {
    for (const signal of [signals].flat()) this.defer(signal.on(listener));
  }

  /**
   * Runs `update` now, and again on each of the signals.
   * @param {AnySignal[]} signals
   * @param {() => unknown} update
   */
  watch(signals, update) {
    update();
    for (const signal of signals) this.defer(signal.on(() => update()));
  }

  /**
   * @template {keyof DomEvents} Type
   * @param {EventTarget} target
   * @param {Type} type
   * @param {(event: DomEvents[Type]) => unknown} listener
   * @param {AddEventListenerOptions} [options]
   */
  listen(target, type, listener, options) {
    const untyped = /** @type {EventListener} */ (listener);
    target.addEventListener(type, untyped, options);
    this.defer(() => target.removeEventListener(type, untyped, options));
  }

  /** @type {(element: Element, listener: () => unknown) => void} */
  observeSize(element, listener) {
    const observer = new ResizeObserver(listener);
    observer.observe(element);
    this.defer(() => observer.disconnect());
  }

  /**
   * @param {number} ms
   * @param {() => unknown} action
   * @returns {() => void} a function that cancels the timer
   */
  after(ms, action) {
    const timer = setTimeout(() => {
      this.#cleanups.delete(cancel);
      action();
    }, ms);
    const cancel = () => {
      this.#cleanups.delete(cancel);
      clearTimeout(timer);
    };
    this.defer(cancel);
    return cancel;
  }

  /**
   * @param {number} ms
   * @returns {Promise<void>} which never settles if the scope ends first
   */
  wait(ms) {
    return new Promise((resolve) => this.after(ms, resolve));
  }

  /**
   * Limits `action` to one run in `ms`. Calls during the wait merge into one run at its end.
   * @param {number | (() => number)} ms
   * @param {() => boolean} action returns false if it had nothing to do, which starts no wait
   * @returns {() => void}
   */
  throttle(ms, action) {
    let waiting = false;
    let calledMeanwhile = false;
    const throttled = () => {
      calledMeanwhile = waiting;
      if (waiting || this.#disposed || !action()) return;
      waiting = true;
      this.after(typeof ms === 'number' ? ms : ms(), () => {
        waiting = false;
        if (calledMeanwhile) throttled();
      });
    };
    return throttled;
  }
}
