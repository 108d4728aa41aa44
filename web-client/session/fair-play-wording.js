// A public board's rules in a player's words: the budget, the largest edit, colours and the arena.
import { formatCount, formatNumber, formatWait } from '../model/format.js';

/** @type {RequestType[]} their refusals may name a rule, but leave nothing to keep in hand */
const NOT_EDITS = ['configure', 'arena', 'home', 'lock', 'rewind', 'restore', 'load'];

/**
 * @type {(type: RequestType | undefined, error: Refusal, game: Game) => string} '' unless one of
 *   those rules refused an edit
 */
export function explainFairPlay(type, { code, message, retry_ms: retryMs = 0 }, game) {
  const settings = game.status?.settings;
  if (!settings || (type && NOT_EDITS.includes(type))) return '';

  if (code === 'rate_limited' && message.includes('budget')) {
    return `Your budget is too low for that. It will be enough in ${formatWait(retryMs)}.`;
  }
  if (code === 'too_large' && message.includes('largest edit')) {
    const most = formatCount(settings.max_edit_cells, 'cell');
    return `A guest may change at most ${most} at once here. Try it in smaller parts.`;
  }
  if (code === 'too_large' && message.includes('budget')) {
    const most = formatCount(settings.budget_cells, 'cell');
    return `That changes more than the ${most} that a full budget holds. Try it in smaller parts.`;
  }
  if (code === 'forbidden' && message.includes('at your address')) {
    return 'Your network has erased in too many colours today. You can still draw, and undo.';
  }
  if (code === 'forbidden' && message.includes('other colours')) {
    return 'Guests here may erase, move or cover only cells of their own colour.';
  }
  if (code === 'out_of_range' && message.includes('arena')) {
    return 'That reaches outside the arena, where no cell can live.';
  }
  return '';
}

/** @type {[RegExp, string][]} by what the server's message says, whose groups the text may use */
const RULE_REFUSALS = [
  [/seasons shorter than (\d+) minutes/, 'A season lasts at least $1 minutes.'],
  [/^season_ms /, 'A season lasts up to 366 days.'],
  [/^budget_cells /, 'That budget is too large. Leave it empty for no limit.'],
  [/^budget_refill_ms /, 'A budget takes from a second to 7 days to refill.'],
  [/^max_edit_cells /, 'That largest edit is too large. Leave it empty for no limit.'],
  [/^recent_chat /, 'Latecomers can see up to 100 lines of chat.'],
  [/^each season begins from/, 'Seasons begin from that save. Choose another under Public board.'],
  [
    /no room yet for the archives/,
    'The server has no room for more archives, so the season goes on.',
  ],
  [/square that fits is (\d+)x/, 'That arena is too large for this board. $1 × $1 would fit.'],
  [/too little memory .* for an arena/, 'The server has no room for so large an arena just now.'],
  [/^walls may touch/, 'Walls may touch, but not overlap.'],
  [/^with a wall or an arena/, 'The board has too many cells to have a wall or an arena.'],
  [/guests may not go back/, 'Guests here cannot go back, as that would undo others’ cells.'],
  [/^an archive is read-only/, 'An archive cannot be changed.'],
];

/** @param {string} message a refusal, which may not be about a public board */
export function explainRules(message) {
  for (const [pattern, text] of RULE_REFUSALS) {
    const found = pattern.exec(message);
    if (found) return found[0].replace(pattern, text);
  }
  return undefined;
}

/** @param {Dependencies['budget']} budget that binds */
export function describeBudget(budget) {
  const { cells, capacity } = budget;
  if (cells === capacity) return `Budget: ${formatCount(capacity, 'cell')}`;
  const wait = formatWait(budget.waitMsFor(capacity));
  return `${formatNumber(Math.floor(cells))} of ${formatCount(capacity, 'cell')}, full in ${wait}`;
}

/**
 * @param {number} cells that placing what is in hand would change
 * @param {Deps<'game' | 'account' | 'budget'>} deps
 * @returns {string} what stands in its way, or ''
 */
export function describeCost(cells, { game, account, budget }) {
  const largest = (account.isGuest && game.status?.settings.max_edit_cells) || Infinity;
  const most = Math.min(largest, budget.binds ? budget.capacity : Infinity);
  if (cells > most) return `One edit may change at most ${formatCount(most, 'cell')} here`;
  const waitMs = budget.waitMsFor(cells);
  return waitMs > 0 ? `Your budget covers it in ${formatWait(waitMs)}` : '';
}
