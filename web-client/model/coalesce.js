// Keeps one run of a slow action going at a time.

/**
 * Calls during a run merge into one more run after it. The promise settles when no run is left.
 * @param {() => Promise<unknown>} action
 * @returns {() => Promise<void>}
 */
export function coalesce(action) {
  /** @type {Promise<void> | null} */
  let running = null;
  let wanted = false;

  async function run() {
    try {
      while (wanted) {
        wanted = false;
        await action();
      }
    } finally {
      running = null;
    }
  }

  return () => {
    wanted = true;
    return (running ??= run());
  };
}
