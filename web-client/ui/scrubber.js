// The sandbox's slider along its generations. Dragging back previews them, and letting go rewinds.
import { formatShort } from '../model/format.js';
import { atGeneration } from '../session/history-wording.js';
import { find, setText } from './dom.js';

/** It reaches this far before the sandbox has run at all. */
const MIN_GENERATIONS = 100;

/** @type {(scope: Scope, deps: Deps<'session' | 'sandbox' | 'notifier'>) => void} */
export function showScrubber(scope, { session, sandbox, notifier }) {
  const { game, preview } = session;
  const input = /** @type {HTMLInputElement} */ (find('#scrubber input'));

  /** The board does not move the thumb from under the player, nor while it catches up with it. */
  let isHeld = false;
  let trips = 0;

  function show() {
    if (isHeld || trips > 0) return;
    const end = Math.max(sandbox.furthest, sandbox.start + MIN_GENERATIONS);
    Object.assign(input, { min: sandbox.start, max: end, valueAsNumber: game.generation });
    setText(find('#scrubber-start'), formatShort(sandbox.start));
    setText(find('#scrubber-end'), formatShort(end));
    // A screen reader would read out every tick.
    input.ariaValueText = game.status?.running ? 'Running' : atGeneration(game.generation);
  }

  /** @param {number} generation */
  async function travel(generation) {
    trips++;
    await notifier.attempt(() => sandbox.goTo(generation));
    if (--trips === 0 && !isHeld) preview.show(null);
    show();
  }

  scope.listen(input, 'pointerdown', () => {
    isHeld = true;
    if (game.status?.running) notifier.attempt(() => session.request('stop', {}));
  });
  scope.listen(input, 'input', () => {
    if (!isHeld) return;
    const generation = input.valueAsNumber;
    preview.show(generation < game.generation ? { generation } : null);
    if (generation > game.generation) travel(generation);
  });
  function release() {
    if (!isHeld) return;
    isHeld = false;
    // The keys go back to the board.
    input.blur();
    travel(input.valueAsNumber);
  }
  scope.listen(window, 'pointerup', release);
  scope.listen(window, 'pointercancel', release);
  // A key has moved it.
  scope.listen(
    input,
    'change',
    () => document.activeElement === input && !isHeld && travel(input.valueAsNumber),
  );
  scope.watch([sandbox.changed, game.changed], show);
}
