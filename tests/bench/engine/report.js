// Runs the engine's workloads through bench_engine and bgolly, and prints Markdown tables.
import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { parseArgs } from 'node:util';

import { temporaryFolder } from '../../support/process.js';
import { printHead, printRow } from '../table.js';

// Rounds go on until either is reached.
const MAX_ROUNDS = 9;
const RACE_MS = 2500;

/** @typedef {{scene: string, generations: number} & Record<string, string | number | boolean>} Workload */
/** @typedef {{seconds: number, population: number, longestSlice?: number, firstBytes?: number, lastBytes?: number}} Result */
/** @typedef {() => Result} Contender */

/** @type {Record<string, Workload>} */
const WORKLOADS = {
  soup2048: { scene: 'soup', size: 2048, generations: 1000 },
  soup512: { scene: 'soup', size: 512, generations: 20000 },
  acorn: { scene: 'acorn', generations: 50000 },
  gosper: { scene: 'gosper', generations: 30000 },
  gliders: { scene: 'gliders', size: 100, generations: 2000 },
};

/** @type {Record<string, Workload>} */
const LEAPS = {
  soup512: { ...WORKLOADS.soup512, generations: 2 ** 24 },
  'soup256, B3/S2-i34q': { scene: 'soup', size: 256, rule: 'B3/S2-i34q', generations: 2 ** 24 },
  gliders: { ...WORKLOADS.gliders, generations: 2 ** 24 },
  acorn: { scene: 'acorn', generations: 2 ** 30 },
  'guns firing into soups': { scene: 'guns', size: 8, generations: 2 ** 17 },
};

/** A name, the algorithm of Golly's that runs the rule, and the rule. */
const FAMILIES = [
  ["Brian's Brain", 'Generations', '/2/3'],
  ['Star Wars', 'Generations', '345/2/4'],
  ['Fireworks, 21 states', 'Generations', '2/13/21'],
  ['Hexagonal B2/S34H', 'QuickLife', 'B2/S34H'],
  ['Von Neumann B2/S013V', 'QuickLife', 'B2/S013V'],
  ['B0123478/S34678', 'QuickLife', 'B0123478/S34678'],
  ['B026/S1, which alternates', 'QuickLife', 'B026/S1'],
  [
    'MAP, Life but for two neighbourhoods',
    'QuickLife',
    'MAPARYXfhZofugWaH7oaIDqgBZofuhogOiAaIDogIAAgAAWaH7oaIDogGiA6ICAAIAAaIDowIAAgACAAIAAAAAAAA',
  ],
  [
    'MAP, at random',
    'QuickLife',
    'MAPAhTlbIh+slK6MiyfMQpCoBYcgoigiAgQDJf0qtQMFktESkp0FZMIDaJGYhRpfFGgp0tKzF3AHxB9+oKfNMGRxw',
  ],
];

const { values, positionals } = parseArgs({
  options: { peer: { type: 'string' }, leap: { type: 'string', multiple: true } },
  allowPositionals: true,
});
const [binary, ...asked] = positionals;
const folder = temporaryFolder();

/** @param {string} program @param {(string | number)[]} words */
function output(program, words) {
  return execFileSync(program, words.map(String), { encoding: 'utf8', maxBuffer: 1 << 28 });
}

/** @param {Workload} workload */
function runEngine({ scene, ...options }) {
  const flags = Object.entries(options).map(([name, value]) =>
    value === true ? `--${name}` : `--${name}=${value}`,
  );
  return output(binary, [scene, ...flags]);
}

/** @param {Workload} workload */
function writeRle(workload) {
  const path = join(folder, 'workload.rle');
  writeFileSync(path, runEngine({ ...workload, rle: true }));
  return path;
}

/** @param {Workload} workload @returns {Contender} */
function ours(workload) {
  return () => JSON.parse(runEngine(workload));
}

/** @param {string} algorithm @param {string} path @param {number} generations @returns {Contender} */
function bgolly(algorithm, path, generations) {
  return () => {
    const flags = ['-a', algorithm, '-M', 2000, '-b', '-m', generations, '-i', generations];
    const text = output('bgolly', [...flags, path]);
    const [loaded, done] = text.matchAll(/^(\S+) pop ([\d,]+)$/gm);
    return {
      seconds: Number(done[1]) - Number(loaded[1]),
      population: Number(done[2].replaceAll(',', '')),
    };
  };
}

/** @param {string} program @param {string} path @param {number} generations @returns {Contender} */
function peer(program, path, generations) {
  return () => {
    const [seconds, population] = output(program, [path, generations]).split(/\s+/).map(Number);
    return { seconds, population };
  };
}

/**
 * Runs the contenders in turn, and returns the best seconds of each.
 * @param {Contender[]} contenders
 * @param {{samePopulation?: boolean}} [options]
 */
function race(contenders, { samePopulation = true } = {}) {
  const times = contenders.map(() => /** @type {number[]} */ ([]));
  const populations = new Set();
  const deadline = performance.now() + RACE_MS;
  for (let round = 0; round < MAX_ROUNDS && performance.now() < deadline; round++) {
    contenders.forEach((contender, i) => {
      const { seconds, population } = contender();
      times[i].push(seconds);
      populations.add(population);
    });
  }
  if (samePopulation && populations.size > 1) {
    throw new Error(`the populations differ: ${[...populations].join(', ')}`);
  }
  return times.map((seconds) => Math.min(...seconds));
}

/** @param {number} seconds */
const asSeconds = (seconds) => `${seconds.toPrecision(3)} s`;
/** @param {number} ratio */
const asRatio = (ratio) => `${ratio.toFixed(ratio < 3 ? 2 : 1)}x`;

/** @param {number[]} ratios */
const geometricMean = (ratios) =>
  ratios.reduce((product, ratio) => product * ratio) ** (1 / ratios.length);

function life() {
  const peerHead = values.peer ? ['Peer', 'Against the peer'] : [];
  printHead('Workload', 'Lifeboard', 'QuickLife', 'Ratio', 'Portable ratio', ...peerHead);
  const ratios = Object.entries(WORKLOADS).map(([name, workload]) => {
    const path = writeRle(workload);
    const [fastest, portable, golly, other] = race([
      ours(workload),
      ours({ ...workload, kernel: 'portable' }),
      bgolly('QuickLife', path, workload.generations),
      ...(values.peer ? [peer(values.peer, path, workload.generations)] : []),
    ]);
    printRow(
      name,
      ...[fastest, golly].map(asSeconds),
      ...[golly / fastest, golly / portable].map(asRatio),
      ...(values.peer ? [asSeconds(other), asRatio(other / fastest)] : []),
    );
    return golly / fastest;
  });
  printRow('Geometric mean', '', '', asRatio(geometricMean(ratios)), '', ...peerHead.map(() => ''));
}

function variants() {
  const { soup2048 } = WORKLOADS;
  const brief = { ...soup2048, generations: 300 };
  printHead('soup2048', 'Lifeboard', 'QuickLife', 'Ratio');
  for (const [name, workload] of Object.entries({
    'All 16 colours mixed (QuickLife has none)': { ...soup2048, mixed: true },
    'B36/S23, 300 generations': { ...brief, rule: 'B36/S23' },
    'B3678/S34678, 300 generations': { ...brief, rule: 'B3678/S34678' },
    'B3/S2-i34q (isotropic), 300 generations': { ...brief, rule: 'B3/S2-i34q' },
    'B2-a/S12 (isotropic), 300 generations': { ...brief, rule: 'B2-a/S12' },
  })) {
    const [engine, golly] = race([
      ours(workload),
      bgolly('QuickLife', writeRle(workload), workload.generations),
    ]);
    printRow(name, asSeconds(engine), asSeconds(golly), asRatio(golly / engine));
  }
}

function families() {
  printHead('Soup', 'Lifeboard', 'Golly', 'Ratio', 'Portable ratio', 'Ratio with 16 colours');
  for (const [name, algorithm, rule] of FAMILIES) {
    // Golly's Generations algorithm would take minutes over the larger soup.
    const size = algorithm === 'Generations' ? 512 : 2048;
    const workload = { scene: 'soup', size, rule, generations: 300 };
    const [fastest, portable, mixed, golly] = race([
      ours(workload),
      ours({ ...workload, kernel: 'portable' }),
      ours({ ...workload, mixed: true }),
      bgolly(algorithm, writeRle(workload), workload.generations),
    ]);
    printRow(
      name,
      ...[fastest, golly].map(asSeconds),
      ...[fastest, portable, mixed].map((seconds) => asRatio(golly / seconds)),
    );
  }
}

/** @param {Workload} workload @returns {[Workload, Workload]} */
const onOneAndTwoThreads = (workload) => [workload, { ...workload, threads: 2 }];

function scaling() {
  const { soup2048 } = WORKLOADS;
  const glider = { scene: 'glider-and-ash', size: 0, generations: 2e6 };
  const soup = { scene: 'soup', generations: 200 };
  printHead('A', 'B', 'A takes', 'B takes', 'A / B');
  /** @type {[string, string, Workload, Workload][]} */
  const pairs = [
    ['4096x4096 soup, one thread', 'two', ...onOneAndTwoThreads({ ...soup, size: 4096 })],
    ['soup512, one thread', 'two', ...onOneAndTwoThreads(WORKLOADS.soup512)],
    ['acorn, one thread', 'two', ...onOneAndTwoThreads(WORKLOADS.acorn)],
    ['A glider beside 10 million settled cells', 'alone', { ...glider, size: 212 }, glider],
    ['3238x3238 soup', 'a tenth of the area', { ...soup, size: 3238 }, { ...soup, size: 1024 }],
    [
      'soup2048 on a torus that it fills',
      'unbounded',
      { ...soup2048, rule: 'B3/S23:T2048,2048' },
      soup2048,
    ],
  ];
  for (const [nameA, nameB, ...workloads] of pairs) {
    const samePopulation = 'threads' in workloads[1];
    const [a, b] = race(workloads.map(ours), { samePopulation });
    printRow(nameA, nameB, asSeconds(a), asSeconds(b), asRatio(a / b));
  }
}

function boundaries() {
  const { soup2048, soup512 } = WORKLOADS;
  printHead('Workload', 'With', 'Without', 'It takes');
  /** @type {[string, Workload, Record<string, number>][]} */
  const rows = [
    ['soup2048 in an arena that it never reaches', soup2048, { arena: 8192 }],
    ['soup2048 in an arena that it fills', soup2048, { arena: 2048 }],
    ['soup2048 with 16 walls of 250x250', soup2048, { walls: 250 }],
    ['the same in 16 colours', { ...soup2048, mixed: true }, { walls: 250 }],
    ['soup512 with 16 walls of 62x62', { ...soup512, generations: 1000 }, { walls: 62 }],
  ];
  for (const [name, workload, more] of rows) {
    const pair = race([{ ...workload, ...more }, workload].map(ours), { samePopulation: false });
    printRow(name, ...pair.map(asSeconds), asRatio(pair[0] / pair[1]));
  }
}

function memory() {
  const glider = ours({ scene: 'glider-and-ash', size: 0, generations: 1e7 })();
  const soup = ours({ scene: 'soup', size: 4096, generations: 20 })();
  const perCell = (Number(soup.lastBytes) / 4096 ** 2).toFixed(2);
  printHead('World', 'Memory');
  printRow('A lone glider, at first', `${glider.firstBytes} bytes`);
  printRow('After 10 million generations', `${glider.lastBytes} bytes`);
  printRow('4096x4096 soup of one colour', `${perCell} bytes a cell of area`);
}

function watched() {
  printHead('Workload', 'Speed kept at level 0', 'At level 4');
  for (const [name, workload] of Object.entries({
    soup2048: WORKLOADS.soup2048,
    gosper: WORKLOADS.gosper,
    'gliders, 500 generations': { ...WORKLOADS.gliders, generations: 500 },
  })) {
    const [alone, ...read] = race(
      [workload, { ...workload, watch: 0 }, { ...workload, watch: 4 }].map(ours),
    );
    printRow(name, ...read.map((seconds) => `${Math.round((100 * alone) / seconds)}%`));
  }
}

/** The files of --leap FILE:K, or else the generated workloads. */
function listLeaps() {
  if (!values.leap)
    return Object.entries(LEAPS).map(([name, workload]) => ({ name, workload, path: null }));
  return values.leap.map((argument) => {
    const [, path, exponent] = /^(.+):(\d+)$/.exec(argument) ?? [];
    if (!path) throw new Error(`--leap takes FILE:K, for 2^K generations, and not ${argument}`);
    return {
      name: basename(path),
      workload: { scene: path, generations: 2 ** Number(exponent) },
      path,
    };
  });
}

function leaps() {
  printHead('Workload', 'Lifeboard', 'HashLife', 'Ratio', '16 players take');
  const ratios = listLeaps().map(({ name, workload, path }) => {
    const [plain, players, golly] = race([
      ours({ ...workload, engine: 'auto' }),
      ours({ ...workload, engine: 'auto', players: true }),
      bgolly('HashLife', path ?? writeRle(workload), workload.generations),
    ]);
    printRow(
      name,
      ...[plain, golly].map(asSeconds),
      ...[golly / plain, players / plain].map(asRatio),
    );
    return golly / plain;
  });
  printRow('Geometric mean', '', '', asRatio(geometricMean(ratios)), '');
}

function choice() {
  printHead('Workload', 'Tiles', 'Left to choose', 'It takes');
  for (const [name, workload] of Object.entries(WORKLOADS)) {
    const [tiles, auto] = race([ours(workload), ours({ ...workload, engine: 'auto' })]);
    printRow(name, asSeconds(tiles), asSeconds(auto), asRatio(auto / tiles));
  }
}

/** @type {Record<string, () => void>} */
const TABLES = { life, variants, families, scaling, boundaries, memory, watched, leaps, choice };

for (const name of asked.length ? asked : Object.keys(TABLES)) {
  if (!Object.hasOwn(TABLES, name)) throw new Error(`there is no table called ${name}`);
  TABLES[name]();
}
