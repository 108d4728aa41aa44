// Merges requests to repaint into one animation frame.

/**
 * @param {Scope} scope
 * @param {(elapsedMs: number) => void} paint is given the time since the first of the requests
 * @returns {() => void} a function that requests a repaint
 */
export function repaintScheduler(scope, paint) {
  let request = 0;
  scope.defer(() => cancelAnimationFrame(request));
  return () => {
    if (request) return;
    const requestedMs = performance.now();
    request = requestAnimationFrame(() => {
      request = 0;
      paint(performance.now() - requestedMs);
    });
  };
}
