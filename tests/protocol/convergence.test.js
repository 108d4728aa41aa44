// Clients that join, pan, stall, edit and leave at random all end with the server's board.
import assert from 'node:assert/strict';
import { test } from 'node:test';

import { GLIDER, R_PENTOMINO, boardCells } from '../support/cells.js';
import { SEED, seeded } from '../support/random.js';
import { UNLIMITED, startServer } from '../support/server.js';

const ACTS = 400;

async function play(t, seed) {
  const below = seeded(seed);
  const between = (low, high) => low + below(high - low + 1);
  const pick = (items) => items[below(items.length)];
  const point = () => ({ x: between(-120, 120), y: between(-120, 120) });
  const area = (side) => ({ ...point(), w: between(1, side), h: between(1, side) });
  const points = () => Array.from({ length: between(1, 20) }, () => Object.values(point()));

  const server = await startServer(t, { args: [...UNLIMITED, '--interval-ms', 10, '--start'] });
  const admin = await server.admin();
  const clients = [];
  const join = async () => clients.push(await server.connect({ view: area(200) }));
  const acts = [
    (client) => client.send({ type: 'pan', ...area(200) }),
    (client) => client.send({ type: 'pan', ...area(200) }),
    (client) => client.send({ type: 'toggle', ...point() }),
    (client) => client.send({ type: 'set', alive: points(), dead: points() }),
    (client) => client.send({ type: 'paste', pattern: pick([GLIDER, R_PENTOMINO]), ...point() }),
    (client) => client.send({ type: 'fill', ...area(50) }),
    (client) => client.send({ type: 'erase', ...area(50) }),
    (client) => client.send({ type: 'move', ...area(50), dx: between(-70, 70), dy: 3 }),
    (client) => client.stall(),
    (client) => client.resume(),
    (client) =>
      clients.length > 5 ? clients.splice(clients.indexOf(client), 1)[0].drop() : join(),
    () => admin.request(pick(['start', 'start', 'stop', 'step', 'sync'])),
    () => between(0, 9) === 0 && admin.request('load', { pattern: R_PENTOMINO }),
  ];

  await join();
  for (let i = 0; i < ACTS; i++) {
    await pick(acts)(pick(clients));
    if (i % 20 === 0) await pick(clients.filter((each) => !each.socket.isPaused))?.request('sync');
  }

  const syncAll = () => Promise.all(clients.map((client) => client.request('sync')));
  for (const client of clients) client.resume();
  await syncAll();
  const { generation } = await admin.request('stop');
  await syncAll();

  const board = await boardCells(admin);
  assert.ok(generation > 0 || board.length > 0);
  for (const client of clients) {
    const { x, y, w, h } = client.view;
    const inView = board.filter(([cx, cy]) => cx >= x && cx < x + w && cy >= y && cy < y + h);
    assert.deepEqual(client.all('error'), []);
    assert.deepEqual(client.live, inView);
    assert.deepEqual(
      [client.frame.generation, client.frame.population],
      [generation, board.length],
    );
    const newcomer = await server.connect({ view: client.view });
    assert.deepEqual(client.cells, newcomer.cells, 'the colours differ');
  }
}

for (let seed = SEED; seed < SEED + 3; seed++) {
  test(`a random crowd ends with the server's board (SEED=${seed})`, (t) => play(t, seed));
}
