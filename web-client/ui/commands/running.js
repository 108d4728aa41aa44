// The commands of operators and admins, which run the board.
import { INTERVALS_MS } from '../../model/game.js';
import { accessPanel } from '../panels/access.js';
import { historyPanel } from '../panels/history.js';
import { newGamePanel } from '../panels/new-game.js';
import { speedPanel } from '../panels/speed.js';

/** @type {(label: string, run: () => unknown, keys?: string[]) => Command} */
function forOperators(label, run, keys) {
  return { label, role: 'operator', run, keys };
}

/** @type {(deps: Deps<'session' | 'camera' | 'panels'>) => Commands} */
export function operatorCommands({ session, camera, panels }) {
  const { game } = session;
  const isRunning = () => Boolean(game.status?.running);
  const intervalMs = () => game.status?.interval_ms ?? 0;

  /** @param {number | undefined} ms is missing at either end of the range */
  async function setIntervalMs(ms) {
    if (ms !== undefined) await session.request('speed', { interval_ms: ms });
  }

  async function resetToLastEdit() {
    const { last_edit: edit, oldest_generation: generation } = await session.request('history', {});
    await session.history.rewind(edit ? { seq: edit.seq } : { generation }, 'the last edit');
  }

  const start = forOperators('Start', () => session.request('start', {}), ['Enter']);
  const stop = forOperators('Stop', () => session.request('stop', {}), ['Enter']);
  const faster = () => setIntervalMs(INTERVALS_MS.find((ms) => ms < intervalMs()));
  const slower = () => setIntervalMs(INTERVALS_MS.findLast((ms) => ms > intervalMs()));
  const repeats = true;
  return {
    start: { ...start, when: () => !isRunning() },
    stop: { ...stop, when: isRunning },
    step: { ...forOperators('Step', () => session.request('step', {}), ['Space']), repeats },
    back: {
      ...forOperators('Step back', () => session.history.stepBack(), ['Shift+Space']),
      repeats,
    },
    reset: forOperators('Reset to the last edit', resetToLastEdit),
    faster: { ...forOperators('Faster', faster, ['+', '=']), repeats },
    slower: { ...forOperators('Slower', slower, ['-']), repeats },
    speed: panels.commandFor(speedPanel({ session })),
    history: panels.commandFor(historyPanel({ session })),
    summon: forOperators('Bring everyone here', () => session.request('summon', camera.visible)),
  };
}

/**
 * @param {Deps<'session' | 'camera' | 'panels' | 'importer' | 'notifier'>
 *   & {showEdits: () => void}} deps
 * @returns {Commands}
 */
export function adminCommands({ session, camera, panels, importer, notifier, showEdits }) {
  return {
    board: panels.commandFor(newGamePanel({ session, camera, importer })),
    access: panels.commandFor(accessPanel({ session, camera, notifier, showEdits })),
  };
}
