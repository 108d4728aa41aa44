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

function soup(random, w, h, rule, comments = '') {
  const row = () => Array.from({ length: w }, () => 'bo'[random(2)]).join('');
  const rows = Array.from({ length: h }, row).join('$\n');
  return `${comments}x = ${w}, y = ${h}, rule = ${rule}\n${rows}!\n`;
}

async function run(path, ...flags) {
  const { status, stdout, stderr } = await lifeboard(['run', path, ...flags]);
  assert.equal(status, 0, stderr);
  return stdout;
}

/** Has Golly advance the file to a generation, and returns the path of what it wrote. */
function golly(path, generation, extension) {
  const result = `${path}.golly.${extension}`;
  const flags = ['-q', '-q', '-a', 'HashLife', '-m', String(generation), '-o', result];
  execFileSync('bgolly', [...flags, path], { stdio: 'ignore' });
  return result;
}

/** Golly's RLE has no position, and its lines break elsewhere. */
const withoutPosition = (rle) => rle.replace(/^#.*\n/, '').replaceAll('\n', '');

/** Golly's RLE checks the cells and the rule's spelling, and its macrocell their place. */
async function assertEvolvesAsInGolly(text, generations) {
  const path = join(temporaryFolder(), 'soup.rle');
  writeFileSync(path, text);
  const ours = await run(path, '--generations', generations);
  const theirs = readFileSync(golly(path, generations, 'rle'), 'utf8');
  assert.equal(withoutPosition(ours), withoutPosition(theirs));
  assert.equal(ours, await run(golly(path, generations, 'mc')));
}

test('random rules on random grids evolve as in Golly', async (t) => {
  for (let seed = 1; seed <= 36; seed++) {
    const random = seeded(seed);
    const isotropic = seed % 2 === 0;
    const [w, h] = [1 + random(70), 1 + random(70)];
    const sides = [w, h].map((side) => (random(4) ? side + random(3) * random(9) : 0));
    const grid = ['', `:T${sides}`, `:P${sides}`][seed % 3];
    const rule = `B${randomHalf(random, 1, isotropic)}/S${randomHalf(random, 0, isotropic)}${grid}`;
    await t.test(`seed ${seed}: ${rule}`, () =>
      assertEvolvesAsInGolly(soup(random, w, h, rule), 1 + random(30)),
    );
  }
});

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
    'a soup': soup(random, 150, 70, 'B3/S23', '#CXRLE Pos=-77,1000\n'),
    'a torus': soup(random, 30, 20, 'B2-a3/S23:T30,20'),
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
        const found = await run(golly(path, 0, 'mc'));
        const kept = (rle) => (format === 'cells' ? rle.split('\n').slice(2).join('') : rle);
        assert.equal(kept(found), kept(expected));
      });
    }
  }
});
