// Well-known rules by name, and the soups that show them off.
import { LIFE_RULE, withoutGrid } from './rule-text.js';
import { cellsOf } from './geometry.js';
import { shapeOf } from './shapes.js';

/**
 * A soup is a square with that share of its cells alive.
 * @typedef {{side: number, density: number}} Soup
 * @typedef {{name: string, rule: string, about: string, soup?: Soup}} NamedRule
 */

const PATCH = { side: 16, density: 0.4 };
const SPECK = { side: 5, density: 0.5 };
const FIELD = { side: 32, density: 0.5 };
const THIN_FIELD = { side: 32, density: 0.15 };
const ONE_CELL = { side: 1, density: 1 };

/** @type {Record<string, NamedRule[]>} by family, each spelt as the server spells it */
export const RULE_FAMILIES = {
  'Like Life': [
    { name: 'Life', rule: LIFE_RULE, about: 'Conway’s own, poised between order and chaos.' },
    {
      name: 'HighLife',
      rule: 'B36/S23',
      about: 'Much like Life, with a shape that copies itself.',
    },
    {
      name: 'Day & Night',
      rule: 'B3678/S34678',
      about: 'Holes in a solid act just as cells do in a void.',
      soup: FIELD,
    },
    {
      name: 'Seeds',
      rule: 'B2/S',
      about: 'No cell survives, yet most specks explode.',
      soup: SPECK,
    },
    {
      name: 'Life without Death',
      rule: 'B3/S012345678',
      about: 'A blot of ink that sends out ladders.',
      soup: SPECK,
    },
    { name: 'Maze', rule: 'B3/S12345', about: 'Spreads, and sets into corridors.', soup: SPECK },
    {
      name: 'Coral',
      rule: 'B3/S45678',
      about: 'A reef that creeps outward.',
      soup: { side: 12, density: 0.6 },
    },
    {
      name: 'Diamoeba',
      rule: 'B35678/S5678',
      about: 'Solid diamonds with restless shores.',
      soup: { side: 20, density: 0.55 },
    },
    { name: '2x2', rule: 'B36/S125', about: 'What is made of blocks stays made of blocks.' },
    {
      name: 'Morley',
      rule: 'B368/S245',
      about: 'Settles fast, and leaves slow ships.',
      soup: FIELD,
    },
    { name: 'Anneal', rule: 'B4678/S35678', about: 'Noise melts into smooth lakes.', soup: FIELD },
    {
      name: 'Replicator',
      rule: 'B1357/S1357',
      about: 'Whatever you draw becomes eight of itself.',
      soup: { side: 3, density: 0.6 },
    },
    {
      name: 'AntiLife',
      rule: 'B0123478/S01234678',
      about: 'Life in negative. Its dead cells are the ones shown.',
    },
  ],
  'With dying cells': [
    { name: 'Brian’s Brain', rule: '/2/3', about: 'Cells fire once and rest. All is traffic.' },
    { name: 'Star Wars', rule: '345/2/4', about: 'Fleets stream between fixed stations.' },
    { name: 'Frogs', rule: '12/34/3', about: 'Small things that hop across a pond.', soup: FIELD },
    { name: 'Sticks', rule: '3456/2/6', about: 'Ships with long tails lay down rods.' },
    {
      name: 'Fireworks',
      rule: '2/13/21',
      about: 'Bursts that leave a slow glow.',
      soup: SPECK,
    },
    {
      name: 'Bloomerang',
      rule: '234/34678/24',
      about: 'Soft blooms that curl back on themselves.',
    },
  ],
  'By the neighbours’ places': [
    {
      name: 'Just Friends',
      rule: 'B2-a/S12',
      about: 'Two cells give birth, unless they are side by side.',
      soup: THIN_FIELD,
    },
    { name: 'tlife', rule: 'B3/S2-i34q', about: 'Life, but a T of four cells flies.', soup: FIELD },
  ],
  'Other neighbourhoods': [
    {
      name: 'Hexagonal Life',
      rule: 'B2/S34H',
      about: 'Six neighbours, and many small spinners.',
      soup: FIELD,
    },
    {
      name: 'Snowflake',
      rule: 'B1/S0123456H',
      about: 'One hexagon freezes into a six-armed flake.',
      soup: ONE_CELL,
    },
    {
      name: 'Parity',
      rule: 'B13/S13V',
      about: 'An odd count of four neighbours weaves a carpet.',
      soup: ONE_CELL,
    },
    {
      name: 'Greenberg–Hastings',
      rule: '/1234/3V',
      about: 'Waves that spread, and cancel where they meet.',
      soup: { side: 24, density: 0.01 },
    },
  ],
};

export const NAMED_RULES = Object.values(RULE_FAMILIES).flat();

/** @param {string} rule with or without a grid */
export function findRule(rule) {
  return NAMED_RULES.find((each) => each.rule === withoutGrid(rule));
}

/** @param {string} text gives the rule of this name, however it is cased and punctuated */
export function ruleNamed(text) {
  /** @param {string} name */
  const plain = (name) => name.toLowerCase().replace(/[^a-z\d]/g, '');
  return NAMED_RULES.find(({ name }) => plain(name) === plain(text))?.rule;
}

/** @param {string} rule which stands for itself, without its grid, if it has no name */
export function nameOfRule(rule) {
  return findRule(rule)?.name ?? withoutGrid(rule);
}

/** @param {string} rule gives "HighLife (B36/S23)", or the notation alone */
export function describeRule(rule) {
  const named = findRule(rule);
  return named ? `${named.name} (${named.rule})` : withoutGrid(rule);
}

/**
 * Random cells of the sort that suits a rule.
 * @param {string} rule
 * @param {() => number} random gives a number from 0 up to 1
 */
export function soupFor(rule, random = Math.random) {
  const { side, density } = findRule(rule)?.soup ?? PATCH;
  const cells = cellsOf({ x: 0, y: 0, w: side, h: side }).filter(() => random() < density);
  return cells.length > 0 ? shapeOf(cells).cells : [[0, 0]];
}
