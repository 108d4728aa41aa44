// Walls and the arena in the real binary.
import assert from 'node:assert/strict';
import { test } from 'node:test';

import { SHOWPIECES } from '../../web-client/model/showpieces.js';
import { until } from '../support/process.js';
import { startServer, UNLIMITED } from '../support/server.js';

const ARENA = { x: -200, y: -200, w: 3200, h: 1200 };
const GARDEN = { x: 100, y: 100, w: 40, h: 40 };

const cellsOf = (name) => SHOWPIECES.find((each) => each.name === name).cells;
const generationOf = async (client) => (await client.request('sync')).generation;

test('breeders neither stop a board with an arena nor enter its walls, through a kill', async (t) => {
  const server = await startServer(t, { args: [...UNLIMITED, '--max-memory', '24M'] });
  let admin = await server.admin();
  await admin.request('arena', ARENA);
  const { lock } = await admin.request('lock', { ...GARDEN, wall: true });
  await admin.request('paste', { pattern: '2o$2o!', x: GARDEN.x, y: GARDEN.y });
  const garden = async () => (await admin.request('census', GARDEN)).population;

  const guest = await server.connect();
  await guest.request('set', { alive: cellsOf('Mosquito 4') });
  await guest.request('set', { alive: cellsOf('Max').map(([x, y]) => [x + 900, y + 100]) });
  await admin.request('speed', { interval_ms: 0 });
  await admin.request('start');
  await until(async () => (await generationOf(admin)) > 4000);
  const { generation } = await guest.request('toggle', { x: 0, y: 0 });

  await server.kill();
  await server.start();
  admin = await server.admin();
  await until(async () => (await generationOf(admin)) > generation + 1000);
  assert.deepEqual(admin.status.arena, ARENA);
  assert.deepEqual(admin.status.locks, [{ id: lock, ...GARDEN, wall: true }]);
  assert.equal(await garden(), 4);
  const { bounds, population } = await admin.request('overview');
  assert.ok(population > 1000 && bounds.y >= ARENA.y && bounds.y + bounds.h <= ARENA.y + ARENA.h);
});
