// `lifeboard run` beside Golly's bgolly: the same evolution, and files that each can read.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';

import { lifeboard, temporaryFolder } from '../support/process.js';
import { seeded } from '../support/random.js';

const LETTERS = ['', 'ce', 'aceikn', 'aceijknqry', 'aceijknqrtwyz'];
const lettersOf = (count) => [...LETTERS[Math.min(count, 8 - count)]];

function randomHalf(random, lowest, isotropic) {
  let half = '';
  for (let count = lowest; count <= 8; count++) {
    if (random(2)) continue;
    const letters = isotropic ? lettersOf(count).filter(() => random(2)) : [];
    const negated = letters.length > 0 && letters.length < lettersOf(count).length && random(2);
    half += count + (negated ? '-' : '') + letters.join('');
  }
  return half;
}

/** Birth and survival by counts alone, for a neighbourhood of that many cells. */
function randomCounts(random, neighbors) {
  const half = (lowest) =>
    Array.from({ length: neighbors + 1 }, (_, count) => count)
      .filter((count) => count >= lowest && random(2))
      .join('');
  return `B${half(1)}/S${half(0)}`;
}

/** The first bit of its table is B0. */
function randomMap(random, states, b0) {
  // Golly 3.3 reads a hexagonal table, of 16 bytes, in reading order only in a Generations rule.
  const length = [64, 4, 16][random(states ? 3 : 2)];
  const table = Buffer.from(Array.from({ length }, () => random(256)));
  table[0] = (table[0] & 127) | (b0 ? 128 : 0);
  return `MAP${table.toString('base64')}${states}`;
}

const randomIsotropic = (random) =>
  `B${randomHalf(random, 1, true)}/S${randomHalf(random, 0, true)}`;

/** Each makes the spelling of a rule. `states` is like "/3", or empty. */
const FAMILIES = {
  'Life-like': (random, states) => randomCounts(random, 8) + states,
  isotropic: (random, states) => randomIsotropic(random) + states,
  hexagonal: (random, states) => `${randomCounts(random, 6)}${states}H`,
  'von Neumann': (random, states) => `${randomCounts(random, 4)}${states}V`,
  MAP: randomMap,
};

/** Each makes a grid with room for w by h cells. */
const GRIDS = [
  () => '',
  (random, w, h) => `:P${[w, h].map((side) => (random(4) ? side : 0))}`,
  (random, w, h) => `:T${[w, h].map((side) => (random(4) ? side : 0))}`,
  (random, w, h) => {
    const shift = '+-'[random(2)] + random(90);
    return random(2) ? `:T${w}${shift},${h}` : `:T${w},${h}${shift}`;
  },
  (random, w, h) => {
    const twist = ['*', '*+1'][random(2)];
    return random(2) ? `:K${w}${twist},${h}` : `:K${w},${h}${twist}`;
  },
  (_, w, h) => `:C${w},${h}`,
  (_, w, h) => `:S${Math.max(w, h)}`,
];

function stateTag(state) {
  const prefix = ['', ...'pqrstuvwxy'][Math.floor((state - 1) / 24)];
  return prefix + String.fromCharCode(65 + ((state - 1) % 24));
}

function soup(random, w, h, rule, { comments = '', states = 2 } = {}) {
  const dyingOrDead = () => (random(4) ? '.' : stateTag(1 + random(states - 1)));
  const cell = () => (states === 2 ? 'bo'[random(2)] : random(2) ? 'A' : dyingOrDead());
  const row = () => Array.from({ length: w }, cell).join('');
  const rows = Array.from({ length: h }, row).join('$\n');
  return `${comments}x = ${w}, y = ${h}, rule = ${rule}\n${rows}!\n`;
}

async function run(path, ...flags) {
  const { status, stdout, stderr } = await lifeboard(['run', path, ...flags]);
  assert.equal(status, 0, stderr);
  return stdout;
}

/** Has Golly advance the file to a generation, and returns the path of what it wrote. */
function golly(path, generation, extension, algorithm) {
  const result = `${path}.golly.${extension}`;
  const flags = ['-q', '-q', '-a', algorithm, '-m', String(generation), '-o', result];
  execFileSync('bgolly', [...flags, path], { stdio: 'ignore' });
  return result;
}

/** Golly's RLE has no position, and its lines break elsewhere. */
const withoutPosition = (rle) => rle.replace(/^#.*\n/, '').replaceAll('\n', '');

/** Golly's RLE checks the cells and the rule's spelling, and its macrocell their place. */
async function assertEvolvesAsInGolly(text, generations, algorithm = 'HashLife') {
  const path = join(temporaryFolder(), 'soup.rle');
  writeFileSync(path, text);
  const ours = await run(path, '--generations', generations);
  const theirs = readFileSync(golly(path, generations, 'rle', algorithm), 'utf8');
  assert.equal(withoutPosition(ours), withoutPosition(theirs));
  // Only QuickLife runs every B0 rule, and it writes no macrocell.
  if (algorithm !== 'QuickLife') {
    assert.equal(ours, await run(golly(path, generations, 'mc', algorithm)));
  }
}

/** Tries each family on each grid. */
async function compareFamilies(t, algorithm, { pickStates = () => 2, b0 = false } = {}) {
  let seed = 0;
  for (const [family, makeRule] of Object.entries(FAMILIES)) {
    for (const makeGrid of GRIDS) {
      const random = seeded(++seed);
      const states = pickStates(random);
      const [w, h] = [1 + random(70), 1 + random(70)];
      const grid = makeGrid(random, ...[w, h].map((side) => side + random(3) * random(9)));
      const plain = makeRule(random, states > 2 ? `/${states}` : '', b0);
      const rule = (b0 ? plain.replace(/^B/, 'B0') : plain) + grid;
      await t.test(`seed ${seed}, ${family}: ${rule}`, () =>
        assertEvolvesAsInGolly(soup(random, w, h, rule, { states }), 1 + random(30), algorithm),
      );
    }
  }
}

test('random rules on random grids evolve as in Golly', (t) => compareFamilies(t, 'HashLife'));

test('random B0 rules on random grids evolve as in Golly', (t) =>
  compareFamilies(t, 'QuickLife', { b0: true }));

test('random Generations rules on random grids evolve as in Golly', (t) =>
  compareFamilies(t, 'Generations', {
    pickStates: (random) => 3 + random([3, 14, 254][random(3)]),
  }));

test("each of Hensel's letters means what it does in Golly", async (t) => {
  // A rule for each bit of a letter's place, so that any two letters differ in one of them.
  for (let bit = 0; bit < 4; bit++) {
    const half = [1, 2, 3, 4, 5, 6, 7]
      .map((count) => [count, lettersOf(count).filter((_, place) => (place >> bit) & 1)])
      .map(([count, letters]) => (letters.length ? count + letters.join('') : ''))
      .join('');
    const rule = `B${half}/S${half}`;
    await t.test(rule, () => assertEvolvesAsInGolly(soup(seeded(bit + 1), 90, 90, rule), 1));
  }
});

test('Golly reads back every format that we write', async (t) => {
  const random = seeded(1);
  const sources = {
    'a soup': soup(random, 150, 70, 'B3/S23', { comments: '#CXRLE Pos=-77,1000\n' }),
    'a torus': soup(random, 30, 20, 'B2-a3/S23:T30,20'),
    'a Klein bottle': soup(random, 30, 20, 'B2/S34H:K30*+1,20'),
    'empty rows': 'x = 0, y = 0, rule = B36/S23\n2bo3$o200bo70$o!',
  };
  for (const [name, text] of Object.entries(sources)) {
    const source = join(temporaryFolder(), 'source.rle');
    writeFileSync(source, text);
    const expected = await run(source);
    for (const format of ['rle', 'cells', 'life105', 'life106', 'mc']) {
      await t.test(`${name} as ${format}`, async () => {
        const path = `${source}.${format}${name === 'a soup' ? '.gz' : ''}`;
        await run(source, '--format', format, '--output', path);
        const found = await run(golly(path, 0, 'mc', 'HashLife'));
        const kept = (rle) => (format === 'cells' ? rle.split('\n').slice(2).join('') : rle);
        assert.equal(kept(found), kept(expected));
      });
    }
  }
});

test('Golly reads back dying cells, and places MCell files as we do', async (t) => {
  const comments = '#CXRLE Pos=-77,1000\n';
  const sources = {
    'a soup': soup(seeded(1), 150, 70, '345/2/256', { comments, states: 256 }),
    'nothing at all': 'x = 0, y = 0, rule = /2/3\n!',
    MCell: '#MCell 4.20\n#GAME Generations\n#RULE 2/2/40\n#BOARD 21x10\n#WRAP 1\n#L .A2B$$aC.3A\n',
  };
  for (const [name, text] of Object.entries(sources)) {
    await t.test(name, async () => {
      const source = join(temporaryFolder(), 'source');
      writeFileSync(source, text);
      const expected = await run(source);
      const copies = [`${source}.rle`, `${source}.mc`];
      for (const copy of copies) await run(source, '--output', copy);
      for (const path of [source, ...copies]) {
        assert.equal(await run(golly(path, 0, 'mc', 'Generations')), expected, path);
      }
    });
  }
});
