// Classic patterns. A test runs each one, and checks the figures in its description.
import { RULE_PATTERNS } from './rule-patterns.js';
import { LIFE_RULE } from './rule-text.js';
import { nameOfRule, soupFor } from './rules.js';
import { fromRows } from './shapes.js';
import { GOSPER_GUN, PUFFER_TRAIN, SHOWPIECES } from './showpieces.js';

/** It is shown as Life, so all of Life's patterns suit it. */
const ANTI_LIFE = 'B0123478/S01234678';
const LIFE_RULES = [LIFE_RULE, ANTI_LIFE];

/** @type {Record<string, {name: string, about: string, rows: string, also?: string[]}[]>} */
const BY_KIND = {
  'Still lifes': [
    {
      name: 'Block',
      about: 'The smallest and commonest shape that never changes.',
      rows: 'oo oo',
      also: ['B36/S23', 'B3678/S34678', 'B3/S2-i34q', '234/34678/24'],
    },
    {
      name: 'Beehive',
      about: 'Six cells in a ring, often left in groups of four.',
      rows: '.oo o..o .oo',
    },
    { name: 'Loaf', about: 'Seven cells, common in the ash of a soup.', rows: '.oo o..o .o.o ..o' },
    { name: 'Boat', about: 'The only still life of five cells.', rows: 'oo o.o .o' },
    { name: 'Tub', about: 'Four cells around an empty one.', rows: '.o o.o .o' },
    { name: 'Pond', about: 'Eight cells around an empty square.', rows: '.oo o..o o..o .oo' },
    {
      name: 'Eater',
      about: 'Swallows a well-aimed glider and mends itself.',
      rows: 'oo o.o ..o ..oo',
    },
  ],
  Oscillators: [
    {
      name: 'Blinker',
      about: 'Period 2. The smallest oscillator.',
      rows: 'ooo',
      also: ['B36/S23', 'B368/S245'],
    },
    { name: 'Toad', about: 'Period 2. Two rows that seem to pant.', rows: '.ooo ooo' },
    { name: 'Beacon', about: 'Period 2. Two blocks whose corners flash.', rows: 'oo oo ..oo ..oo' },
    { name: 'Clock', about: 'Period 2. It ticks to and fro.', rows: '..o o.o .o.o .o' },
    {
      name: 'Pulsar',
      about: 'Period 3. Large, yet it often turns up by chance.',
      rows:
        '..ooo...ooo . o....o.o....o o....o.o....o o....o.o....o ..ooo...ooo . ' +
        '..ooo...ooo o....o.o....o o....o.o....o o....o.o....o . ..ooo...ooo',
    },
    {
      name: 'Mold',
      about: 'Period 4. A loaf with a growth on it.',
      rows: '...oo ..o..o o..o.o ....o o.oo .o',
    },
    {
      name: 'Octagon 2',
      about: 'Period 5. A ring that breathes.',
      rows: '...oo ..o..o .o....o o......o o......o .o....o ..o..o ...oo',
    },
    {
      name: 'Figure eight',
      about: 'Period 8. Throws sparks from its sides.',
      rows: 'oo oo.o ....o .o ..o.oo ....oo',
    },
    {
      name: 'Kok’s galaxy',
      about: 'Period 8. A whirl found by Jan Kok.',
      rows: 'oooooo.oo oooooo.oo .......oo oo.....oo oo.....oo oo.....oo oo oo.oooooo oo.oooooo',
    },
    {
      name: 'Tumbler',
      about: 'Period 14. Turns itself upside down.',
      rows: '.o.....o o.o...o.o o..o.o..o ..o...o ..oo.oo',
    },
    {
      name: 'Pentadecathlon',
      about: 'Period 15. A row of ten cells becomes one.',
      rows: '..o....o oo.oooo.oo ..o....o',
    },
    {
      name: 'Queen bee shuttle',
      about: 'Period 30. Flies between two blocks.',
      rows:
        '.........o .......o.o ......o.o oo...o..o...........oo oo....o.o...........oo ' +
        '.......o.o .........o',
    },
  ],
  Spaceships: [
    {
      name: 'Glider',
      about: 'Period 4, speed c/4 diagonally. Found by Richard Guy.',
      rows: '.o ..o ooo',
      also: ['B36/S23', 'B3/S2-i34q'],
    },
    {
      name: 'Lightweight spaceship',
      about: 'Period 4, speed c/2. The LWSS.',
      rows: '.o..o o o...o oooo',
    },
    {
      name: 'Middleweight spaceship',
      about: 'Period 4, speed c/2. The MWSS.',
      rows: '...o .o...o o o....o ooooo',
    },
    {
      name: 'Heavyweight spaceship',
      about: 'Period 4, speed c/2. The HWSS.',
      rows: '...oo .o....o o o.....o oooooo',
    },
    {
      name: 'Loafer',
      about: 'Period 7, speed c/7. Found by Josh Ball.',
      rows: '.oo..o.oo o..o..oo .o.o ..o ........o ......ooo .....o ......o .......oo',
    },
    {
      name: 'Weekender',
      about: 'Period 7, speed 2c/7. Found by David Eppstein.',
      rows:
        '.o............o .o............o o.o..........o.o .o............o .o............o ' +
        '..o...oooo...o ......oooo ..oooo....oooo . ....o......o .....oo..oo',
    },
    {
      name: 'Copperhead',
      about: 'Period 10, speed c/10. Unknown until 2016.',
      rows: '.oo..oo ...oo ...oo o.o..o.o o......o . o......o .oo..oo ..oooo . ...oo ...oo',
    },
  ],
  Guns: [
    {
      name: 'Gosper glider gun',
      about: 'A glider every 30 generations. Found by Bill Gosper.',
      rows: GOSPER_GUN,
    },
    {
      name: 'Simkin glider gun',
      about: 'A glider every 120 generations. Found by Michael Simkin.',
      rows:
        'oo.....oo oo.....oo . ....oo ....oo . . . . ......................oo.oo ' +
        '.....................o.....o .....................o......o..oo ' +
        '.....................ooo...o...oo ..........................o . . . ' +
        '....................oo ....................o .....................ooo ' +
        '.......................o',
    },
  ],
  Methuselahs: [
    {
      name: 'R-pentomino',
      about: 'Five cells that settle after 1,103 generations.',
      rows: '.oo oo .o',
    },
    {
      name: 'Acorn',
      about: 'Seven cells that settle after 5,206 generations.',
      rows: '.o ...o oo..ooo',
    },
    {
      name: 'Rabbits',
      about: 'Nine cells that settle after 17,331 generations.',
      rows: 'o...ooo ooo..o .o',
    },
    {
      name: 'Pi-heptomino',
      about: 'An arch that settles after 173 generations.',
      rows: 'ooo o.o o.o',
    },
    {
      name: 'Thunderbird',
      about: 'Two lines that settle after 243 generations.',
      rows: 'ooo . .o .o .o',
    },
    { name: 'Diehard', about: 'Vanishes after 130 generations.', rows: '......o oo .o...ooo' },
  ],
  Puffers: [
    {
      name: 'Puffer train',
      about: 'Speed c/2. Two ships escort a cloud of smoke.',
      rows: PUFFER_TRAIN,
    },
    {
      name: 'Blinker puffer',
      about: 'Speed c/2. Lays a blinker every 8 generations.',
      rows:
        '...o .o...o o o....o ooooo . . . .oo oo.ooo .oooo ..oo . .....oo ...o....o ..o ' +
        '..o.....o ..oooooo',
    },
  ],
};

/** @type {LibraryPattern[]} */
export const LIBRARY = [
  ...Object.entries(BY_KIND).flatMap(([kind, patterns]) =>
    patterns.map(({ rows, also = [], ...rest }) => ({
      kind,
      rules: [...LIFE_RULES, ...also],
      cells: fromRows(rows),
      ...rest,
    })),
  ),
  ...SHOWPIECES.map((pattern) => ({ kind: 'Worth a leap', rules: LIFE_RULES, ...pattern })),
  ...Object.entries(RULE_PATTERNS).flatMap(([rule, patterns]) =>
    patterns.map(({ rows, ...rest }) => ({
      kind: `For ${nameOfRule(rule)}`,
      rules: [rule],
      cells: fromRows(rows),
      ...rest,
    })),
  ),
];

/**
 * The library with a fresh soup, and with what suits a rule first.
 * @type {(rule: string) => LibraryPattern[]}
 */
export function libraryFor(rule) {
  const about = 'Random cells, new each time.';
  const soup = { name: 'Soup', kind: 'For any rule', about, rules: [rule], cells: soupFor(rule) };
  const suited = LIBRARY.filter(({ rules }) => rules.includes(rule));
  const [own, borrowed] = [true, false].map((isOwn) =>
    suited.filter(({ rules }) => (rules[0] === rule) === isOwn),
  );
  return [...own, ...borrowed, soup, ...LIBRARY.filter((each) => !suited.includes(each))];
}

/**
 * Lower case, with no apostrophes, and spaces for other punctuation.
 * @param {string} text
 */
function plain(text) {
  const joined = text.toLowerCase().replace(/['’‘`´ʼ]/g, '');
  return joined.replace(/[^\p{L}\p{N}/]+/gu, ' ').trim();
}

/**
 * The patterns whose name, kind or description holds every word of the query, names first.
 * @param {string} query
 */
export function searchLibrary(query, library = LIBRARY) {
  const phrase = plain(query);
  /** @param {string} text */
  const holdsAll = (text) => phrase.split(' ').every((word) => plain(text).includes(word));
  /** @param {LibraryPattern} pattern */
  const rankOf = ({ name, kind, about }) =>
    [
      plain(name) === phrase,
      plain(name).startsWith(phrase),
      holdsAll(name),
      holdsAll(`${name} ${kind}`),
      holdsAll(`${name} ${kind} ${about}`),
    ].indexOf(true);
  return library.filter((each) => rankOf(each) >= 0).sort((a, b) => rankOf(a) - rankOf(b));
}

/**
 * Whether text is a pattern rather than words to search for: several lines, RLE or an apgcode.
 * @param {string} text
 */
export function looksLikePattern(text) {
  return /\n|^x\s*=|^[\dbo$\s]*o[\dbo$\s]*!$|^[\dbo]*\$[\dbo$]+$|\bx[spq]\d+_\w/.test(text.trim());
}
