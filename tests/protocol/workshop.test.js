// Identify, the census and aiming, over the socket and from the command line.
import assert from 'node:assert/strict';
import { test } from 'node:test';

import { GLIDER, R_PENTOMINO } from '../support/cells.js';
import { outputOf } from '../support/outcome.js';
import { lifeboard } from '../support/process.js';
import { startServer } from '../support/server.js';

const pick = (object, ...names) => names.map((name) => object[name]);
const counts = ({ objects }) => Object.fromEntries(objects.map((row) => [row.name, row.count]));

async function run(input, ...flags) {
  return JSON.parse(outputOf(await lifeboard(['run', '-', ...flags], { input })));
}

test('a viewer identifies a pattern, a rectangle or the object at a cell', async (t) => {
  const server = await startServer(t);
  const admin = await server.admin();
  await admin.request('paste', { pattern: GLIDER, x: 100, y: 0 });
  await admin.request('paste', { pattern: '3o!', x: 0, y: 0 });
  await admin.request('access', { guests: 'viewer' });
  const viewer = await server.connect();
  const fields = ['kind', 'period', 'dx', 'dy', 'apgcode', 'name'];
  const glider = ['spaceship', 4, 1, 1, 'xq4_153', 'glider'];
  for (const subject of [{ pattern: GLIDER }, { x: 90, y: -9, w: 20, h: 20 }, { at: [101.5, 2] }]) {
    assert.deepEqual(pick(await viewer.request('identify', subject), ...fields), glider);
  }
  assert.deepEqual(pick(await run(GLIDER, '--identify'), ...fields), glider);
  assert.match(outputOf(await server.ctl(['identify', '0', '0', '3', '1'])), /^summary: Blinker/);

  assert.equal((await viewer.request('identify')).kind, 'other');
  await viewer.refused('not_found', 'identify', { at: [50, 50] });
  await viewer.refused('bad_request', 'identify', { pattern: GLIDER, at: [0, 0] });
  await viewer.refused('bad_pattern', 'identify', { pattern: '3 o!' });
});

test("text that names no rule is identified in the board's, and a part of a grid by itself", async (t) => {
  const admin = await (await startServer(t)).admin();
  await admin.request('clear', { rule: "Brian's Brain:T20,20" });
  await admin.request('paste', { pattern: '2A$2B!', x: 0, y: 0 });
  for (const subject of [{ pattern: '2A$2B!' }, { x: 0, y: 0, w: 2, h: 2 }]) {
    const ship = await admin.request('identify', subject);
    assert.deepEqual(pick(ship, 'kind', 'period', 'dy', 'rule'), ['spaceship', 1, -1, '/2/3']);
  }
  const named = await admin.request('identify', { pattern: 'x = 2, y = 2, rule = Life\n2o$2o!' });
  assert.equal(named.name, 'block');
});

test('a census counts what is there, or what it settles into', async (t) => {
  const server = await startServer(t);
  const admin = await server.admin();
  const ash = { block: 8, glider: 6, blinker: 4, beehive: 4, boat: 1, loaf: 1, ship: 1 };
  await admin.request('paste', { pattern: R_PENTOMINO, x: 0, y: 0 });
  await admin.request('step', { generations: 3 });
  const settled = await admin.request('census', { settle: true });
  assert.deepEqual(counts(settled), ash);
  assert.deepEqual(pick(settled, 'generation', 'generations'), [3, 1100]);

  await admin.request('step', { generations: 1100 });
  assert.deepEqual(counts(await admin.request('census')), ash);
  assert.deepEqual(counts(await run(R_PENTOMINO, '--generations', '1103', '--census')), ash);
  assert.match(outputOf(await server.ctl(['census'])), /^8 +block +xs4_33[^]*^unidentified: 0$/m);
});

test('two gliders meet as they were aimed, on a running board', async (t) => {
  const server = await startServer(t);
  const [admin, guest] = [await server.admin(), await server.connect()];
  await admin.request('paste', { pattern: GLIDER, x: 0, y: 0 });
  await admin.request('speed', { interval_ms: 100, generations_per_tick: 300 });
  const throwing = { pattern: '3o$o$bo!', x: 270, y: 270, at_generation: 1000 };
  const aim = await guest.request('aim', { ...throwing, generations: 100 });
  assert.ok(aim.meets > 0 && aim.period === null && aim.lost.population === 5);

  // Both come on one connection, so that the board cannot run past in between.
  const [, placed] = await Promise.all([admin.request('start'), admin.request('paste', throwing)]);
  assert.equal(placed.generation, 1000);
  await admin.request('stop');
  await admin.request('step', { generations: 100 });
  await admin.request('rewind', { generation: 1100 });
  assert.equal((await admin.request('overview')).population, aim.gained.population);
});

test('a paste waits only for as long as its sender may edit', async (t) => {
  const server = await startServer(t);
  const admin = await server.admin();
  await admin.request('speed', { interval_ms: 60_000 });
  await admin.request('start');
  const [kicked, demoted] = [await server.connect(), await server.connect()];
  const paste = { type: 'paste', id: 'late', pattern: '2o$2o!', x: 0, y: 0, at_generation: 2 };
  for (const guest of [kicked, demoted]) {
    guest.send(paste);
    await guest.request('sync');
  }
  const refusal = demoted.next(({ id }) => id === 'late');
  await admin.request('kick', { player: kicked.you.id });
  await admin.request('access', { guests: 'viewer' });
  assert.equal((await refusal).code, 'cancelled');

  const passing = admin.request('paste', { pattern: 'o!', x: 9, y: 9, at_generation: 3 });
  await admin.request('speed', { interval_ms: 1 });
  await passing;
  assert.deepEqual((await admin.request('edits')).edits.length, 1);
});

test('a long analysis keeps nobody from editing or from a short one', async (t) => {
  const server = await startServer(t);
  const [slow, quick] = [await server.connect(), await server.connect()];
  const seeds = { pattern: 'x = 3, y = 2, rule = B2/S\n2o$2bo!', settle: true };
  let isAnswered = false;
  const long = slow.request('census', seeds).finally(() => (isAnswered = true));
  await slow.request('toggle', { x: 0, y: 0 });
  await quick.request('census', { pattern: GLIDER });
  assert.equal(isAnswered, false);
  assert.equal((await long).settled, false);
  await slow.request('paste', { pattern: GLIDER, x: 9, y: 9 });
});
