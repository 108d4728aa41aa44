// Generations rules and Golly's grids, as a client meets them.
import assert from 'node:assert/strict';
import { test } from 'node:test';

import { outputOf } from '../support/outcome.js';
import { lifeboard } from '../support/process.js';
import { startServer } from '../support/server.js';

const VIEW = { x: -64, y: -64, w: 128, h: 128 };
const PACKED = { ...VIEW, encoding: 'packed' };
// In Brian's Brain it flies north, a cell each generation.
const SHIP = '2A$2B!';

const body = (rle) => rle.replace(/^[#x].*\n/gm, '').replaceAll('\n', '');

async function brain(t) {
  const server = await startServer(t);
  const admin = await server.admin({ hello: { color: 5 } });
  await admin.request('clear', { rule: "Brian's Brain" });
  await admin.request('paste', { pattern: SHIP, x: 10, y: 10 });
  return { server, admin };
}

test('dying cells have their state and their colour in the cells encoding', async (t) => {
  const { admin } = await brain(t);
  assert.deepEqual([admin.status.rule, admin.status.states], ['/2/3', 3]);
  await admin.request('pan', VIEW);
  assert.deepEqual(admin.frame.cells, [
    [10, 10, 5],
    [11, 10, 5],
    [10, 11, 5, 2],
    [11, 11, 5, 2],
  ]);
  await admin.request('step');
  const { born, died, population } = admin.frame;
  assert.deepEqual(born, [
    [10, 9, 5],
    [11, 9, 5],
    [10, 10, 5, 2],
    [11, 10, 5, 2],
  ]);
  assert.deepEqual(died, [
    [10, 11],
    [11, 11],
  ]);
  assert.equal(population, 4);
  await admin.request('toggle', { x: 10, y: 10 });
  assert.deepEqual(admin.frame.died, [[10, 10]]);
  await admin.request('set', { dying: [[10, 9, 2]] });
  assert.deepEqual(admin.frame.born, [[10, 9, 5, 2]]);
  await admin.refused('out_of_range', 'set', { dying: [[0, 0, 3]] });
  await admin.refused('bad_request', 'set', { dying: [[0, 0]] });
});

test('a packed client that knows of no states gets what two states would give', async (t) => {
  const { server, admin } = await brain(t);
  const chunksAt = async (level, more) =>
    (await server.connect({ view: { ...PACKED, level, ...more } })).frame.chunks;
  const seen = [await chunksAt(0), await chunksAt(1), (await admin.request('overview')).map.chunks];
  assert.notDeepEqual(await chunksAt(0, { states: true }), seen[0]);

  await admin.request('clear', { rule: 'B3/S23' });
  await admin.request('paste', { pattern: '2o!', x: 10, y: 10 });
  const { map } = await admin.request('overview');
  assert.deepEqual(seen, [await chunksAt(0), await chunksAt(1), map.chunks]);
  assert.deepEqual(await chunksAt(0, { states: true }), seen[0]);
});

test('dying cells are cut, parsed, copied, exported and loaded', async (t) => {
  const { server, admin } = await brain(t);
  const cut = await admin.request('erase', { ...VIEW, copy: true });
  assert.equal(body(cut.pattern), SHIP);
  await admin.request('undo');
  const { cells } = await admin.request('parse', { pattern: cut.pattern, generations: 3 });
  assert.deepEqual(cells.slice(1, 3), [
    [1, 0],
    [0, 1, 2],
  ]);

  const { board } = await admin.request('create_board', { copy: true });
  assert.equal(body(await (await server.fetch(`b/${board}/pattern.rle`)).text()), SHIP);
  const { pattern } = await admin.request('export', { format: 'mc' });
  await admin.request('clear', { rule: 'B3/S23' });
  await admin.request('load', { pattern });
  assert.equal(body(outputOf(await server.ctl(['export']))), SHIP);
  assert.match(await admin.refused('unsupported', 'export', { format: 'cells' }), /dying/);
});

test('nothing leaves a cell in a state that the rule lacks', async (t) => {
  const { admin } = await brain(t);
  const { pattern } = await admin.request('export');
  const life = { rule: 'B3/S23' };
  assert.match(await admin.refused('out_of_range', 'rule', life), /dying/);
  await admin.refused('out_of_range', 'create_board', { copy: true, ...life });
  await admin.refused('out_of_range', 'create_board', { pattern, ...life });
  await admin.request('rule', { rule: '345/2/4' });
  await admin.request('erase', { x: 0, y: 11, w: 20, h: 1 });
  await admin.request('rule', life);
  await admin.refused('out_of_range', 'paste', { pattern, x: 0, y: 0 });
  await admin.refused('out_of_range', 'aim', { pattern, x: 0, y: 0 });
  assert.equal((await admin.request('overview')).population, 2);
});

test('each family runs on a board as it does in run, across a kill', async (t) => {
  const server = await startServer(t);
  const rules = ['345/2/4:K40*+1,30', 'B2/S34H:T40+7,30', 'B013/S2V:C40,30', 'B0123478/S01234678'];
  for (const rule of [...rules, '23/3/256:S40']) {
    let admin = await server.admin();
    await admin.request('clear', { rule });
    await admin.request('fill', { x: -15, y: -15, w: 30, h: 30, density: 35 });
    await admin.request('step', { generations: 7 });
    const { pattern } = await admin.request('export');
    await admin.request('step', { generations: 60 });
    await server.kill();
    admin = await (await server.start()).admin();
    const expected = outputOf(
      await lifeboard(['run', '-', '--generations', '60'], { input: pattern }),
    );
    assert.equal((await admin.request('export')).pattern, expected, rule);
  }
});

test('status says how the edges join', async (t) => {
  const admin = await (await startServer(t)).admin();
  const twist = { twisted: true, shift: 0 };
  const grids = {
    'T30+5,20': { kind: 'torus', w: 30, h: 20, horizontal: { twisted: false, shift: 5 } },
    'K30,20*': { kind: 'klein', w: 30, h: 20, vertical: twist },
    'C30,20': { kind: 'cross', w: 30, h: 20, horizontal: twist, vertical: twist },
    S30: { kind: 'sphere', w: 30, h: 30 },
  };
  for (const [text, grid] of Object.entries(grids)) {
    await admin.request('rule', { rule: `B2/S34H:${text}` });
    assert.deepEqual([admin.status.grid, admin.status.neighborhood], [grid, 'hexagonal']);
  }
});

test('a film has the frames that a board would send', async (t) => {
  const { admin } = await brain(t);
  const { pattern } = await admin.request('export');
  const { film } = await admin.request('parse', { pattern, film: true, generations: 3 });
  await admin.request('load', { pattern });
  await admin.request('pan', { ...PACKED, states: true });
  assert.equal(film.length, 4);
  for (const chunks of film.slice(1)) {
    await admin.request('step');
    assert.deepEqual(chunks, admin.frame.chunks);
  }
  await admin.refused('out_of_range', 'parse', { pattern, film: true });
});
