// Runs every pattern of the library through `lifeboard run`, and checks what its description says.
import assert from 'node:assert/strict';
import test from 'node:test';

import { runsIn } from '../../../web-client/model/clip.js';
import { formatShort } from '../../../web-client/model/format.js';
import {
  LIBRARY,
  libraryFor,
  looksLikePattern,
  searchLibrary,
} from '../../../web-client/model/library.js';
import { NAMED_RULES } from '../../../web-client/model/rules.js';
import { toRle } from '../../../web-client/model/shapes.js';
import { lifeboard } from '../../support/process.js';

/** The pattern's cells after so many generations, as a set of "x,y,state". */
async function cellsAt({ cells, rule }, generations) {
  const input = `#CXRLE Pos=0,0\n${toRle(cells, rule)}`;
  const args = ['run', '-', '--generations', generations];
  const { status, stdout, stderr } = await lifeboard(args, { input });
  assert.equal(status, 0, stderr);
  const keys = [...runsIn(stdout)].flatMap(([x, y, length, state]) =>
    Array.from({ length }, (_, i) => `${x + i},${y},${state}`),
  );
  return new Set(keys);
}

const pointsOf = (cells) => [...cells].map((key) => key.split(',').map(Number));
const holds = (cells, points, dx, dy) =>
  points.every(([x, y, state = 1]) => cells.has(`${x + dx},${y + dy},${state}`));

/** Every offset at which `points` are all among `cells`. */
function copiesIn(cells, points) {
  const offsets = pointsOf(cells).map(([x, y]) => [x - points[0][0], y - points[0][1]]);
  return offsets.filter(([dx, dy]) => holds(cells, points, dx, dy));
}

/** The first generation at which the pattern is itself again, and how far it has gone. */
async function recurrence(pattern, most) {
  const points = pattern.cells;
  for (let period = 1; period <= most; period++) {
    const cells = await cellsAt(pattern, period);
    const [offset] = cells.size === points.length ? copiesIn(cells, points) : [];
    if (offset) return { period, distances: offset.map(Math.abs).sort() };
  }
  return null;
}

const figure = (about, expression) => Number(expression.exec(about)[1].replace(',', ''));

/** Cells a generation, as a numerator and a denominator. */
function speedOf(about) {
  const [, cells, generations] = /speed (\d*)c(?:\/(\d+))?/i.exec(about);
  return [Number(cells || 1), Number(generations ?? 1)];
}

const CHECKS = {
  async 'Still lifes'(pattern) {
    assert.deepEqual(await recurrence(pattern, 1), { period: 1, distances: [0, 0] });
  },

  async Oscillators(pattern) {
    const period = figure(pattern.about, /Period (\d+)/);
    assert.deepEqual(await recurrence(pattern, period), { period, distances: [0, 0] });
  },

  async Spaceships(pattern) {
    const period = figure(pattern.about, /Period (\d+)/);
    const [cells, generations] = speedOf(pattern.about);
    const far = (period * cells) / generations;
    const distances = [pattern.about.includes('diagonally') ? far : 0, far];
    assert.deepEqual(await recurrence(pattern, period), { period, distances });
  },

  async Guns(pattern) {
    const period = figure(pattern.about, /every (\d+)/);
    const points = pattern.cells;
    for (const shots of [1, 2, 10]) {
      const cells = await cellsAt(pattern, shots * period);
      assert.ok(holds(cells, points, 0, 0), 'the gun is whole');
      assert.equal(cells.size, points.length + 5 * shots);
    }
  },

  // Settled, these hold only still lifes, blinkers and gliders, so as many cells change in any two generations.
  async Methuselahs(pattern) {
    const lifespan = figure(pattern.about, /after ([\d,]+)/);
    async function stateAt(generation) {
      const [now, later] = [
        await cellsAt(pattern, generation),
        await cellsAt(pattern, generation + 2),
      ];
      return { population: now.size, changing: [...now].filter((cell) => !later.has(cell)).length };
    }
    const settled = await stateAt(lifespan);
    assert.deepEqual(settled, await stateAt(lifespan + 1000));
    assert.notDeepEqual(
      await stateAt(lifespan - 1),
      await stateAt(lifespan + 999),
      'it had settled sooner',
    );
    assert.equal(settled.population === 0, pattern.about.includes('Vanishes'));
  },

  async Puffers(pattern) {
    const [cells, generations] = speedOf(pattern.about);
    const [early, late] = [await cellsAt(pattern, 400), await cellsAt(pattern, 800)];
    const reach = (set) => Math.max(...pointsOf(set).map(([x]) => Math.abs(x)));
    assert.equal(reach(late) - reach(early), (400 * cells) / generations);
    assert.ok(late.size > 1.5 * early.size, 'it leaves a trail');
    if (/blinker every/.test(pattern.about)) {
      assert.equal(late.size - early.size, (3 * 400) / figure(pattern.about, /every (\d+)/));
    }
  },

  async Replicators(pattern) {
    const points = pattern.cells;
    const cells = await cellsAt(pattern, figure(pattern.about, /after (\d+)/));
    const copies = Number(/(\d+) copies/.exec(pattern.about)?.[1] ?? 2);
    assert.equal(cells.size, copies * points.length);
    assert.equal(copiesIn(cells, points).length, copies);
  },

  async 'Worth a leap'({ cells, rule, about }) {
    const [, power, population] = /Leap to 2\^(\d+) for (\S+) cells/.exec(about);
    const args = ['run', '-', '--generations', 2 ** power, '--stats'];
    const { status, stdout, stderr } = await lifeboard(args, { input: toRle(cells, rule) });
    assert.equal(status, 0, stderr);
    assert.equal(formatShort(JSON.parse(stdout).population), population);
  },
};

/** The patterns for other rules are listed by rule, and only their descriptions tell their kinds. */
function kindOf({ kind, about }) {
  if (kind in CHECKS) return kind;
  if (/copies/i.test(about)) return 'Replicators';
  if (/speed/.test(about)) return 'Spaceships';
  return /Period/.test(about) ? 'Oscillators' : 'Still lifes';
}

for (const pattern of LIBRARY) {
  test(`${pattern.name} is what it claims: ${pattern.about}`, async () => {
    const points = pattern.cells;
    assert.ok(points.some(([x]) => x === 0) && points[0][1] === 0, 'it starts at (0,0)');
    const count = 'four five six seven eight nine'.split(' ').findIndex((word) => {
      return pattern.about.toLowerCase().includes(`${word} cells`);
    });
    if (count >= 0) assert.equal(points.length, count + 4);
    // One small pattern is enough to show that AntiLife runs as Life.
    const rules = pattern.rules.filter(
      (rule) => !rule.startsWith('B0') || pattern.name === 'Glider',
    );
    for (const rule of rules) await CHECKS[kindOf(pattern)]({ ...pattern, rule });
  });
}

test('every rule has a soup, and what suits it comes first', () => {
  for (const rule of [...NAMED_RULES.map((each) => each.rule), 'B12/S8']) {
    const library = libraryFor(rule);
    const suits = library.map(({ rules }) => rules.includes(rule));
    assert.deepEqual(suits, suits.toSorted().reverse(), rule);
    assert.ok(library[suits.lastIndexOf(true)].cells.length > 0);
    assert.equal(library[suits.lastIndexOf(true)].name, 'Soup');
    assert.equal(library.length, LIBRARY.length + 1);
  }
  assert.equal(libraryFor('B36/S23')[0].name, 'Replicator');
});

test('the library has at least 30 patterns, of every kind, and finds them by any of their words', () => {
  assert.ok(LIBRARY.length >= 30);
  assert.deepEqual(new Set(LIBRARY.map(kindOf)), new Set(Object.keys(CHECKS)));
  const names = (query) => searchLibrary(query).map(({ name }) => name);
  assert.deepEqual(names(' GUN gosper'), ['Gosper glider gun']);
  assert.deepEqual(names('glider').slice(0, 4), [
    'Glider',
    'Gosper glider gun',
    'Simkin glider gun',
    'Eater',
  ]);
  for (const query of ['koks', "Kok's galaxy", 'kok’s'])
    assert.deepEqual(names(query), ['Kok’s galaxy']);
  assert.deepEqual(names('r pentomino'), ['R-pentomino']);
  for (const { name } of LIBRARY) {
    assert.equal(names(name)[0], name);
    assert.ok(!looksLikePattern(name), name);
  }
  for (const text of ['bo$2bo$3o!', '3o!', 'xq4_153', '.O\n..O\nOOO', 'x = 3, y = 1 3o!']) {
    assert.ok(looksLikePattern(text), text);
  }
  assert.deepEqual(names('lwss'), ['Lightweight spaceship']);
});
