// Sandboxes and aiming, in a player's words.
import { formatCount, formatNumber } from '../model/format.js';
import { atGeneration } from './history-wording.js';

export const REMADE_TEXT =
  'The server no longer had your sandbox, so it was made again from its start, with your edits.';
export const OTHER_TAB_TEXT = 'This is the sandbox that you have started in another tab.';
export const LOST_TEXT =
  'The server no longer has your sandbox, and this browser has no copy of it.';
export const UNKEPT_TEXT =
  'This browser cannot keep a copy of this sandbox. To be safe, download it or keep it.';

/** @type {(edits: number, start: number) => string} */
export function describeReset(edits, start) {
  const [were, them] = edits === 1 ? ['was', 'it'] : ['were', 'them'];
  const what = `${formatCount(edits, 'later edit')} ${were} made again at ${atGeneration(start)}`;
  return `${what}. Undo takes ${them} back.`;
}

/**
 * For a rule in which cells run differently from odd and from even generations.
 * @param {Game} game the shared board's
 */
export function describeParity({ status, generation }) {
  const fact = 'In this rule, cells run differently from odd and even generations.';
  if (status?.running) return `${fact} The shared board is running, so they may land on either.`;
  return `${fact} The shared board is at an ${generation % 2 ? 'odd' : 'even'} one.`;
}

/**
 * What a pattern would do.
 * @param {Forecast} forecast
 */
export function describeOutcome({ meets, generations, gained, lost }) {
  const span = formatCount(generations, 'generation');
  if (meets === null) {
    return gained.population > 0 ? `Meets nothing in ${span}.` : `Dies out within ${span}.`;
  }
  const when = meets === 0 ? 'at once' : `after ${formatCount(meets, 'generation')}`;
  const change = `${formatNumber(gained.population)} new, ${formatNumber(lost.population)} lost`;
  return `Meets cells ${when}. By ${formatNumber(generations)}: ${change}.`;
}

/**
 * When Place would put it down, if the board is running.
 * @param {Forecast} forecast
 */
export function describeTiming({ timing, period }) {
  if (!timing) return period === null ? 'The board is too fast to time this.' : '';
  const { at_generation: generation } = timing;
  if (!timing.period) return `Lands at ${atGeneration(generation)}.`;
  if (timing.period === 1) return '';
  return `Place waits for phase ${(generation % timing.period) + 1} of ${timing.period}.`;
}

/** @param {WaitingPaste[]} pastes */
export function describeWaiting(pastes) {
  if (pastes.length > 1) return `${pastes.length} patterns are waiting to land.`;
  const [{ name, timing }] = pastes;
  const moment = timing.period ? 'its phase' : atGeneration(timing.at_generation);
  return `${name} is waiting for ${moment}.`;
}
