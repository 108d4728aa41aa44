// The commands of operators, moderators and owners, which run the board.
import { faster, slower } from '../../model/speeds.js';
import { generationSeeker } from '../../session/pace.js';
import { accessPanel, moderationPanel } from '../panels/access.js';
import { historyPanel } from '../panels/history.js';
import { newGamePanel } from '../panels/new-game.js';
import { publicBoardPanel } from '../panels/public-board.js';
import { generationPanel, speedPanel } from '../panels/speed.js';

/** @type {(label: string, run: () => unknown, keys?: string[]) => Command} */
function forOperators(label, run, keys) {
  return { label, role: 'operator', run, keys };
}

/**
 * @param {Deps<'session' | 'camera' | 'panels' | 'accelerator' | 'commands'> & InSandbox} deps
 * @returns {Commands}
 */
export function operatorCommands({ session, camera, panels, accelerator, commands, sandbox }) {
  const { game } = session;
  const isRunning = () => Boolean(game.status?.running);

  /** @param {typeof faster} next gives nothing at the end of the range */
  async function changeSpeed(next) {
    const speed = game.status && next(game.status);
    if (speed) await session.request('speed', speed);
  }

  async function resetToLastEdit() {
    const { last_edit: edit, oldest_generation: generation } = await session.request('history', {});
    await session.history.rewind(edit ? { seq: edit.seq } : { generation }, 'the last edit');
  }

  const start = forOperators('Start', () => session.request('start', {}), ['Enter']);
  const stop = forOperators('Stop', () => session.request('stop', {}), ['Enter']);
  const accelerate = () => (game.accelerating ? accelerator.hold() : accelerator.start());
  const seek = generationSeeker({ session });
  const repeats = true;
  return {
    start: { ...start, when: () => !isRunning() },
    stop: { ...stop, when: isRunning },
    step: { ...forOperators('Step', () => session.request('step', {}), ['Space']), repeats },
    back: {
      ...forOperators('Step back', () => session.history.stepBack(), ['Shift+Space']),
      repeats,
    },
    reset: sandbox
      ? forOperators('Reset', () => sandbox.reset(), ['Z'])
      : forOperators('Reset to the last edit', resetToLastEdit),
    faster: { ...forOperators('Faster', () => changeSpeed(faster), ['+', '=']), repeats },
    slower: { ...forOperators('Slower', () => changeSpeed(slower), ['-']), repeats },
    accelerate: forOperators('Keep speeding up', accelerate, ['A']),
    speed: panels.commandFor(speedPanel({ session, commands, seek })),
    generation: panels.commandFor(generationPanel({ seek }), 'J'),
    history: panels.commandFor(historyPanel({ session })),
    summon: forOperators('Bring everyone here', () => session.request('summon', camera.view)),
  };
}

/**
 * @param {Deps<'site' | 'session' | 'camera' | 'panels' | 'importer' | 'notifier' | 'films'
 *   | 'settings' | 'editor'> & {showEdits: () => void}} deps
 * @returns {Commands}
 */
export function ownerCommands(deps) {
  const { site, session, camera, editor, panels, importer, notifier, films, settings } = deps;
  const { showEdits } = deps;
  return {
    newGame: panels.commandFor(newGamePanel({ session, camera, importer, films, settings })),
    access: panels.commandFor(accessPanel({ site, session, camera, notifier, showEdits })),
    moderation: {
      ...panels.commandFor(moderationPanel({ session, showEdits })),
      when: () => !session.game.may('owner'),
    },
    publicBoard: panels.commandFor(publicBoardPanel({ session, camera, editor, notifier })),
  };
}
