// `lifeboard run`, as a user calls it.
import assert from 'node:assert/strict';
import {
  chmodSync,
  lstatSync,
  readdirSync,
  readFileSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { gunzipSync, gzipSync, inflateSync } from 'node:zlib';

import { lifeboard, temporaryFolder } from '../support/process.js';

const GLIDER = 'x = 3, y = 3\nbo$2bo$3o!\n';
const ACORN = 'bo$3bo$2o2b3o!';
const GUN =
  '24bo$22bobo$12b2o6b2o12b2o$11bo3bo4b2o12b2o$2o8bo5bo3b2o$2o8bo3bob2o4bobo$10bo5bo7bo$11bo3bo$12b2o!';

/** Macrocell for a square of 2^level cells, with a block in every 8x8. */
function blocks(level) {
  const branch = (_, i) => `${i + 4}${` ${i + 1}`.repeat(4)}\n`;
  return `[M2]\n$.**$.**$\n${Array.from({ length: level - 3 }, branch).join('')}`;
}

async function run(input, ...flags) {
  const { status, stdout, stderr } = await lifeboard(['run', '-', ...flags], { input });
  assert.equal(stderr, '');
  assert.equal(status, 0);
  return stdout;
}

async function assertRefused(expectedStatus, message, args, options) {
  const { status, stdout, stderr } = await lifeboard(['run', ...args], options);
  assert.match(stderr, message);
  assert.equal(stdout, '');
  assert.equal(status, expectedStatus);
}

/** The contents of a PNG's chunks of one type. */
function chunksOf(png, type) {
  const parts = [];
  for (let at = 8; at < png.length; at += 12 + png.readUInt32BE(at)) {
    if (png.toString('latin1', at + 4, at + 8) !== type) continue;
    parts.push(png.subarray(at + 8, at + 8 + png.readUInt32BE(at)));
  }
  return Buffer.concat(parts);
}

/** The rows of a PNG of up to 8 colours, with a digit for each pixel's place in the palette. */
function pixelsOf(png) {
  const [width, height, depth] = [png.readUInt32BE(16), png.readUInt32BE(20), png[24]];
  const data = inflateSync(chunksOf(png, 'IDAT'));
  const stride = data.length / height;
  return Array.from({ length: height }, (_, y) =>
    [...data.subarray(y * stride + 1, (y + 1) * stride)]
      .map((byte) => byte.toString(2).padStart(8, '0'))
      .join('')
      .replace(new RegExp(`.{${depth}}`, 'g'), (bits) => parseInt(bits, 2))
      .slice(0, width),
  );
}

test("generations count from the file's own, and the result keeps its place", async () => {
  assert.equal(
    await run(`#CXRLE Pos=-5,7 Gen=5000000000\n${GLIDER}`, '--generations', 8),
    '#CXRLE Pos=-3,9 Gen=5000000008\nx = 3, y = 3, rule = B3/S23\nbo$2bo$3o!\n',
  );
});

test('a glider that flies far out, or into the end of the grid, is read back', async () => {
  for (const [start, end] of [
    [2n ** 60n - 3n, `${2n ** 60n + 7n}`],
    [2n ** 61n - 5n, `${2n ** 61n - 2n}`],
  ]) {
    const far = `#CXRLE Pos=${start},${start}\n${GLIDER}`;
    for (const format of ['rle', 'mc', 'life105', 'life106']) {
      const written = await lifeboard(['run', '-', '--generations=40', '--format', format], {
        input: far,
      });
      const { stdout } = await lifeboard(['run', '-'], { input: written.stdout });
      assert.ok(stdout.startsWith(`#CXRLE Pos=${end},${end} `), `${format}: ${stdout}`);
    }
  }
});

test('--stats prints one JSON object, the same on any kernel and thread count', async () => {
  const flags = ['--generations', 5206, '--stats'];
  const fastest = JSON.parse(await run(ACORN, ...flags));
  const portable = JSON.parse(await run(ACORN, ...flags, '--kernel', 'portable', '--threads', 1));
  assert.equal(fastest.generation, 5206);
  assert.equal(fastest.population, 633);
  assert.equal(fastest.rule, 'B3/S23');
  assert.ok(fastest.step_seconds > 0);
  assert.equal(portable.kernel, 'portable');
  assert.deepEqual(portable.bounds, fastest.bounds);

  assert.deepEqual(JSON.parse(await run(GLIDER, '--stats')).bounds, { x: 0, y: 0, w: 3, h: 3 });
  assert.equal(JSON.parse(await run('o!', '--stats', '--generations', 1)).bounds, null);
});

test('a long run leaps, and every engine gives the same cells', async () => {
  const far = JSON.parse(await run(GUN, '--generations', 2 ** 30, '--stats'));
  assert.equal(far.population, 178957021);
  assert.equal(far.engine, 'hash');

  const cells = await run(ACORN, '--generations', 7777);
  for (const engine of ['tiles', 'hash']) {
    const flags = ['--generations', 7777, '--engine', engine];
    assert.equal(await run(ACORN, ...flags), cells);
    assert.equal(JSON.parse(await run(ACORN, ...flags, '--stats')).engine, engine);
  }
  const torus = ['--generations', 9, '--rule', 'Life:T9', '--engine', 'hash', '--stats'];
  assert.equal(JSON.parse(await run(GLIDER, ...torus)).engine, 'tiles');
  await assertRefused(2, /auto.*tiles.*hash/, ['-', '--engine', 'steam']);
});

test('a huge pattern goes in and out as mc, and other formats point to it', async () => {
  const small = ['--max-memory', '4M'];
  const half = await run(GUN, '--generations', 2 ** 29, '--format', 'mc', ...small);
  const whole = JSON.parse(await run(half, '--generations', 2 ** 29, '--stats', ...small));
  assert.deepEqual([whole.generation, whole.population], [2 ** 30, 178957021]);

  const field = JSON.parse(await run(blocks(24), '--generations', 1e12, '--stats', ...small));
  assert.equal(field.population, 2 ** 44);
  for (const format of ['rle', 'cells', 'life106']) {
    await assertRefused(1, /format mc/, ['-', '--format', format], { input: blocks(24) });
  }
  await assertRefused(1, /population .* 2\^63/, ['-', '--stats'], { input: blocks(40) });
  await assertRefused(1, /memory limit/, ['-', '--generations', 1, '--engine', 'tiles'], {
    input: blocks(24),
  });
});

test('--rule stands in for the rule of the file, and centres it on a grid', async () => {
  const klein = 'x = 3, y = 3, rule = WireWorld:K9*,9\nbo$2bo$3o!';
  assert.equal(
    await run(klein, '--rule', 'highlife:T6', '--generations', 24),
    '#CXRLE Pos=-1,-1 Gen=24\nx = 3, y = 3, rule = B36/S23:T6,6\nbo$2bo$3o!\n',
  );
});

test("the output's name chooses its format and gzip, unless --format is given", async () => {
  const folder = temporaryFolder();
  const written = async (name, ...flags) => {
    assert.equal(await run(gzipSync(GLIDER), '--output', join(folder, name), ...flags), '');
    return readFileSync(join(folder, name));
  };
  assert.match(String(await written('a.cells')), /\n\.O\n\.\.O\nOOO\n$/);
  assert.match(String(await written('a.LIF')), /^#Life 1\.05\n/);
  assert.match(String(await written('b.lif', '--format', 'life106')), /^#Life 1\.06\n/);
  assert.match(String(gunzipSync(await written('a.mc.gz'))), /^\[M2\]/);
  assert.match(String(await written('plain')), /^#CXRLE/);
});

test('a PNG magnifies a small pattern, and shrinks a vast one without losing a cell', async () => {
  const path = join(temporaryFolder(), 'picture.png');
  await run(GLIDER, '--output', path);
  const middles = (row) => [...row].filter((_, i) => i % 16 === 8);
  assert.deepEqual(
    middles(pixelsOf(readFileSync(path))).map((row) => middles(row).join('')),
    ['00000', '00100', '00010', '01110', '00000'],
  );

  await run(`o${2 ** 40 - 2}bo!`, '--output', path);
  assert.equal(pixelsOf(readFileSync(path))[1], `01${'0'.repeat(4094)}10`);

  await run(blocks(24), '--output', path, '--max-memory', '4M');
  assert.equal(pixelsOf(readFileSync(path))[4096], `0${'1'.repeat(4096)}0`);
});

test('in a PNG dying cells fade with age, and a shrunken pixel shows its youngest cell', async () => {
  const path = join(temporaryFolder(), 'picture.png');
  await run('x = 4, y = 1, rule = /2/5\nABCD!', '--output', path);
  const png = readFileSync(path);
  assert.equal([...pixelsOf(png)[24]].filter((_, i) => i % 16 === 8).join(''), '012340');
  const greens = [1, 2, 3, 4, 0].map((state) => chunksOf(png, 'PLTE')[3 * state + 1]);
  greens.slice(1).forEach((green, i) => assert.ok(green < greens[i], String(greens)));

  await run('x = 0, y = 0, rule = /2/5\nDBBD8186.DC!', '--output', path);
  assert.match(pixelsOf(readFileSync(path))[1], /^0220+30$/);
});

test('a Generations rule runs, and its population counts dying cells', async () => {
  const ship = 'AB$AB!';
  const flags = ['--rule', "Brian's Brain", '--generations', 10];
  assert.equal(
    await run(ship, ...flags),
    '#CXRLE Pos=-10,0 Gen=10\nx = 2, y = 2, rule = /2/3\nAB$AB!\n',
  );
  const { population, rule } = JSON.parse(await run(ship, ...flags, '--stats'));
  assert.deepEqual([population, rule], [4, '/2/3']);
  for (const format of ['cells', 'life105', 'life106']) {
    await assertRefused(1, /cannot hold dying cells/, ['-', ...flags, '--format', format], {
      input: ship,
    });
  }
});

test('every engine runs every family, and a run may be stopped and resumed', async () => {
  for (const rule of ['345/2/4', 'B2/S34H', 'B13/S012V', 'B03/S23', 'AntiLife', 'Life:C20,9']) {
    const whole = await run(ACORN, '--rule', rule, '--generations', 40, '--engine', 'tiles');
    const part = await run(ACORN, '--rule', rule, '--generations', 13, '--format', 'mc');
    assert.equal(await run(part, '--generations', 27, '--engine', 'hash'), whole, rule);
  }
});

test('an output file is replaced whole, keeping its mode and the links to it', async () => {
  const folder = temporaryFolder();
  const [file, link] = [join(folder, 'file.rle'), join(folder, 'link.rle')];
  writeFileSync(file, GLIDER);
  chmodSync(file, 0o640);
  symlinkSync(file, link);
  assert.equal((await lifeboard(['run', link, '--generations', 4, '--output', link])).status, 0);
  assert.match(readFileSync(file, 'utf8'), /Pos=1,1 Gen=4/);
  assert.equal(statSync(file).mode & 0o777, 0o640);
  assert.ok(lstatSync(link).isSymbolicLink());
});

test('a write that fails half way leaves the old file and no draft', async () => {
  const folder = temporaryFolder();
  const file = join(folder, 'kept.cells');
  writeFileSync(file, 'old');
  await assertRefused(1, /cannot write .*kept\.cells: File too large/, ['-', '--output', file], {
    input: '9000o!',
    wrapper: ['prlimit', '--fsize=4096'],
  });
  assert.equal(readFileSync(file, 'utf8'), 'old');
  assert.deepEqual(readdirSync(folder), ['kept.cells']);
});

test('an output that cannot be written is found before a long run', async (t) => {
  const flags = ['--generations', 10 ** 15, '--output', join(temporaryFolder(), 'no/such.rle')];
  await assertRefused(1, /cannot write .*such\.rle/, ['-', ...flags], { input: GLIDER });

  // The file may be written, but not the draft beside it. Root must give up overriding that.
  const folder = temporaryFolder();
  const file = join(folder, 'kept.rle');
  writeFileSync(file, 'old');
  chmodSync(folder, 0o500);
  t.after(() => chmodSync(folder, 0o700));
  await assertRefused(1, /kept\.rle: Permission denied/, ['-', ...flags, '--output', file], {
    input: GLIDER,
    wrapper: process.getuid() === 0 ? ['setpriv', '--bounding-set=-dac_override'] : [],
  });
});

test('--max-memory refuses a pattern that is too large, and ends one that grows so', async () => {
  const flags = ['-', '--max-memory', '1M', '--generations', 100000];
  await assertRefused(1, /memory limit.*--max-memory/, flags, { input: '100000o!' });
  await assertRefused(1, /memory limit of 1 MiB .* at generation [1-9]/, flags, {
    input: 'x = 4, y = 3, rule = B2/S\n2o$bobo$o!',
  });
});

test('warnings go to standard error and leave the result clean', async () => {
  const { status, stdout, stderr } = await lifeboard(['run', '-', '--format', 'cells'], {
    input: 'x = 2, y = 1, rule = B36/S23History\nAF!',
  });
  assert.equal(status, 0);
  assert.match(stdout, /^!.*\nO\n$/);
  assert.match(stderr, /warning: .*state 6.*\n.*warning: .*does not keep the rule/);
});

test('bad input exits with 1 and wrong usage with 2, each naming the cause', async () => {
  await assertRefused(1, /missing\.rle: No such file/, ['missing.rle']);
  await assertRefused(1, /standard input: line 1, column 4/, ['-'], { input: 'bo$q$o!' });
  await assertRefused(1, /rule tables/, ['-'], { input: 'x = 1, y = 1, rule = WireWorld\nA!' });
  await assertRefused(2, /FILE/, []);
  await assertRefused(2, /at most 8 neighbours/, ['-', '--rule', 'B9/S']);
  await assertRefused(2, /"jpeg" is not a format/, ['-', '--format', 'jpeg']);
  await assertRefused(2, /JSON and a GIF/, ['-', '--format', 'gif', '--stats']);
  await assertRefused(2, /portable/, ['-', '--kernel', 'abacus']);
  await assertRefused(2, /--generations/, ['-', '--generations', -1]);
});
