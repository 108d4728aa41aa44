// What Identify and a census found, in a player's words. The summary is the server's own.
import { capitalize, formatCount, formatNumber, formatSize } from '../model/format.js';
import { describeRule } from '../model/rules.js';

/** @param {Ack<'identify'>} identity */
function describeCells({ population, min_population: min = 0, max_population: max = 0 }) {
  return min < max ? `${formatNumber(min)} to ${formatNumber(max)}` : formatNumber(population);
}

/** @param {Ack<'identify'>} identity */
function describeMove({ dx = 0, dy = 0 }) {
  const across = dx !== 0 && `${Math.abs(dx)} ${dx > 0 ? 'right' : 'left'}`;
  const down = dy !== 0 && `${Math.abs(dy)} ${dy > 0 ? 'down' : 'up'}`;
  return [across, down].filter(Boolean).join(', ');
}

/**
 * @param {Ack<'identify'>} identity
 * @param {Game} game whose own rule goes without saying
 * @returns {[name: string, value: string][]}
 */
export function listFacts(identity, game) {
  const { period = 1, speed, bounds, population, apgcode, rule } = identity;
  if (population === 0) return [];
  const isAtHome = rule === game.rule || rule === game.status?.rule;
  const facts = {
    Period: period > 1 && formatNumber(period),
    Speed: speed,
    'Each period': describeMove(identity),
    Cells: describeCells(identity),
    Size: bounds && formatSize(bounds),
    Rule: !isAtHome && describeRule(rule),
    apgcode,
  };
  return Object.entries(facts).flatMap(([name, value]) => (value ? [[name, value]] : []));
}

/** @type {(row: CensusRow) => {title: string, detail: string}} */
export function describeRow({ name, kind, period = 1, speed, population, apgcode }) {
  const traits = [
    name && kind,
    kind === 'oscillator' && `period ${formatNumber(period)}`,
    speed,
    kind === 'still life' && formatCount(population, 'cell'),
    !name && apgcode,
  ];
  const detail = traits.filter(Boolean).join(', ');
  // A speed begins with a small c.
  return { title: capitalize(name ?? kind), detail: !name && speed ? detail : capitalize(detail) };
}

/** @param {Ack<'census'>} census */
export function describeCensus(census) {
  const { objects, unlisted = 0, unidentified, population, generations, settled, limit } = census;
  if (population === 0) {
    const span = formatCount(generations, 'generation');
    return generations > 0 ? `Nothing is left after ${span}.` : 'There are no live cells.';
  }
  const count = objects.reduce((sum, row) => sum + row.count, unlisted + unidentified.count);
  const after = generations > 0 ? `, after ${formatCount(generations, 'generation')}` : '';
  const sentences = [
    `${formatCount(count, 'object')} among ${formatCount(population, 'cell')}${after}.`,
    limit ? 'The count was cut short.' : !settled && 'They may yet change.',
  ];
  return sentences.filter(Boolean).join(' ');
}
