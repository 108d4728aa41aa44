// Going back, in a player's words: the questions before, the news after, and what was set aside.
import { formatCells, formatCount, formatGrid, formatNumber, formatTime } from '../model/format.js';
import { gridOf } from '../model/grids.js';
import { LIFE_RULE } from '../model/rule-text.js';
import { nameOfRule } from '../model/rules.js';

const MAX_NAMES = 3;

const listFormat = new Intl.ListFormat('en-GB');

/** @param {number} generation */
export const atGeneration = (generation) => `generation ${formatNumber(generation)}`;

/** @param {string} rule gives "HighLife", or "Life on a torus of 80 × 50" */
function describeGame(rule) {
  const grid = gridOf(rule);
  return grid ? `${nameOfRule(rule)} on ${formatGrid(grid)}` : nameOfRule(rule);
}

/**
 * Such as "3 edits by Bob", or "2 edits of yours and 1 by Bob". The player's own come first.
 * @type {(loss: Dropped, you: number) => string}
 */
export function describeDropped({ dropped, authors }, you) {
  const yours = authors.find(({ id }) => id === you)?.edits ?? 0;
  const named = authors.filter(({ id }) => id !== you).slice(0, MAX_NAMES);
  const names = named.map(({ name }) => name);
  const theirs = dropped - yours;
  if (named.reduce((sum, { edits }) => sum + edits, 0) < theirs) names.push('others');

  const by = `by ${listFormat.format(names)}`;
  if (yours === 0) return `${formatCount(theirs, 'edit')} ${by}`;
  const own = `${formatCount(yours, 'edit')} of yours`;
  return theirs > 0 ? `${own} and ${formatNumber(theirs)} ${by}` : own;
}

/** @type {(news: Replacement, you: number) => string} */
export function describeReplaced(news, you) {
  const { kind, player, name, generation, dropped } = news;
  const who = player === you ? 'You' : name;
  const edits = dropped > 0 ? describeDropped(news, you) : '';
  if (kind === 'revert') return `${who} reverted ${edits || 'no edits'}.`;
  const did = {
    clear: 'started a new game',
    load: 'loaded a new game',
    restore: `restored a board at ${atGeneration(generation)}`,
    rewind: `rewound to ${atGeneration(generation)}`,
  }[kind];
  return `${who} ${did}${edits && `, setting aside ${edits}`}.`;
}

/** @param {number} others how many are here besides the player, or -1 if that is not known */
function describeReach(others) {
  const who = others > 0 ? formatCount(others, 'other player') : 'anyone else';
  return `${others === 0 ? '' : `That goes for ${who} here too. `}The present is saved first.`;
}

/**
 * @param {'clear' | 'load' | 'restore'} type
 * @param {object} fields of that request
 * @param {number} others
 * @param {string} [title] of a save, unless it is the board from just before
 * @returns {Question}
 */
export function describeReplacement(type, fields, others, title) {
  const reach = describeReach(others);
  if (type === 'clear') {
    const { rule = '' } = /** @type {Fields<'clear'>} */ (fields);
    const text = `This empties the board, and starts a new game of ${describeGame(rule)}. ${reach}`;
    return { title: 'Start a new game?', text, label: 'New game' };
  }
  if (type === 'load') {
    const text = `This replaces the board with the file’s cells, rule and grid. ${reach}`;
    return { title: 'Load the file?', text, label: 'Load' };
  }
  const text = `This stops the board, and brings back ${title ? `“${title}”` : 'what it was'}.`;
  return { title: 'Restore?', text: `${text} ${reach}`, label: 'Restore' };
}

/**
 * @param {Moment} moment
 * @param {string | undefined} when the moment in words, unless this is a step back
 * @param {Dropped & {you: number, others: number}} stakes
 * @returns {Question}
 */
export function describeRewind(moment, when, stakes) {
  const to = 'generation' in moment ? atGeneration(moment.generation) : when;
  const loss = stakes.dropped > 0 ? ` It sets aside ${describeDropped(stakes, stakes.you)}.` : '';
  const label = when ? 'Rewind' : 'Step back';
  const reach = describeReach(stakes.others);
  const text = `This stops the board, and goes back to ${to}.${loss} ${reach}`;
  return { title: `${label}?`, text, label };
}

/** @type {Record<string, string | undefined>} by the request that set the line aside */
const SAVE_TITLES = {
  clear: 'Before a new game',
  end_season: 'The end of a season',
  load: 'Before a file was loaded',
  restore: 'Before a restore',
  revert: 'Before a revert',
  rewind: 'Before a rewind',
};

/** @type {(save: Save) => {title: string, detail: string}} */
export function describeSave(save) {
  const { name, automatic, kind, player_name: by, dropped } = save;
  const lines = [
    [
      `Generation ${formatNumber(save.generation)}`,
      formatCells(save.population),
      save.rule !== LIFE_RULE && describeGame(save.rule),
    ],
    [
      dropped > 0 && `${formatCount(dropped, 'edit')} set aside`,
      kind !== 'save' && automatic && !save.history && 'cells only',
    ],
    [by, formatTime(save.time_ms)],
  ].map((parts) => parts.filter(Boolean).join(', '));
  return {
    title: (automatic && SAVE_TITLES[kind]) || name,
    detail: lines.filter(Boolean).join('\n'),
  };
}
