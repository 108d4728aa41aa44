// What an ack promises, and the order in which things happen.
import assert from 'node:assert/strict';
import { test } from 'node:test';

import {
  GLIDER,
  R_PENTOMINO,
  SLOW_RULE,
  boardCells,
  cellsOfRle,
  nextGeneration,
} from '../support/cells.js';
import { startServer } from '../support/server.js';

const view = { x: -64, y: -64, w: 128, h: 128 };
const FOREVER = { generations: 1e12 };

/** Sends a request, and gives what `look` sees at the very moment of its ack. */
async function atAck(client, request, look) {
  let seen;
  client.send({ ...request, id: 'watched' });
  const reply = await client.next(({ id, type }) => {
    seen = look();
    return id === 'watched' && type !== 'progress';
  });
  assert.equal(reply.type, 'ack', reply.message);
  return seen;
}

test('a newcomer is welcomed, told the status, and sent nothing until they pan', async (t) => {
  const server = await startServer(t, { args: ['--demo'] });
  const [quiet, viewer] = [await server.connect(), await server.connect({ view })];
  await viewer.next('diff');
  assert.deepEqual(
    quiet.messages.map(({ type }) => type),
    ['welcome', 'status'],
  );
  assert.equal(quiet.welcome.protocol, 1);

  await viewer.request('pan', { x: -1, y: 65, w: 2, h: 1 });
  assert.deepEqual(viewer.view, { x: -64, y: 64, w: 128, h: 64 });
  await viewer.request('pan', { x: 0, y: 0, w: 0, h: 0 });
  const frames = viewer.all('diff').length;
  await quiet.request('pan', view);
  await quiet.next('diff');
  await viewer.request('sync');
  assert.equal(viewer.all('diff').length, frames);
});

test('by its ack, a change is in the view and the status', async (t) => {
  const admin = await (await startServer(t)).admin({ view });
  const colorAt = (x) => () => admin.cells.get(`${x},0`);
  for (let x = 0; x < 5; x++) {
    assert.equal(await atAck(admin, { type: 'toggle', x, y: 0 }, colorAt(x)), admin.you.color);
  }
  assert.equal(await atAck(admin, { type: 'start' }, () => admin.status.running), true);
  const { epoch } = admin.status;
  const look = () => [admin.status.epoch, admin.status.running, admin.frame.type, admin.cells.size];
  assert.deepEqual(await atAck(admin, { type: 'clear' }, look), [epoch + 1, false, 'snapshot', 0]);
});

test('requests take effect in the order sent, each with one reply', async (t) => {
  const admin = await (await startServer(t)).admin();
  const acks = await Promise.all([
    admin.request('paste', { pattern: GLIDER, x: 0, y: 0 }),
    admin.request('step', { generations: 400 }),
    admin.request('erase', { x: 100, y: 100, w: 3, h: 1, if_generation: 400 }),
    admin.request('set', { dead: [[7, 7]], alive: [[7, 7]] }),
    admin.request('export'),
  ]);
  assert.deepEqual(
    acks.map(({ generation }) => generation),
    [0, 400, 400, 400, 400],
  );
  assert.ok(acks[0].seq < acks[2].seq && acks[2].seq < acks[3].seq);
  const rest = cellsOfRle('$2bo$3o!').map(([x, y]) => [x + 100, y + 100]);
  assert.deepEqual(cellsOfRle(acks[4].pattern), [[7, 7], ...rest]);
  await admin.request('sync');
  assert.equal(new Set(admin.all('ack').map(({ id }) => id)).size, admin.all('ack').length);
});

test('changes wait behind a long step, others pass it, and anyone may stop it', async (t) => {
  const server = await startServer(t);
  const [admin, other, guest] = [
    await server.admin(),
    await server.admin(),
    await server.connect(),
  ];
  await admin.request('rule', { rule: SLOW_RULE });
  await admin.request('paste', { pattern: GLIDER, x: 0, y: 0 });
  const stepping = admin.request('step', FOREVER);
  await admin.next('progress');
  const toggling = guest.request('toggle', { x: -50, y: -50 });
  await guest.request('chat', { text: 'still here' });
  await other.request('pan', view);
  assert.equal(guest.all('ack').length, 1);
  assert.equal((await server.fetch('healthz')).status, 200);

  await other.request('stop');
  const { generation } = await stepping;
  assert.ok(generation > 0 && generation < FOREVER.generations);
  assert.equal((await toggling).generation, generation);
});

test('each frame of a running board is what Life makes of the last', async (t) => {
  const server = await startServer(t, { args: ['--interval-ms', 10] });
  const [admin, viewer] = [await server.admin(), await server.connect({ view })];
  await admin.request('paste', { pattern: R_PENTOMINO, x: -1, y: -1 });
  await viewer.request('sync');
  let [cells, generation] = [await boardCells(admin), 0];
  const shown = [];
  const watching = viewer.until(() => {
    shown.push({ ...viewer.frame, live: viewer.live });
    return viewer.frame.generation >= 50;
  });
  await admin.request('start');
  await watching;
  for (const frame of shown) {
    for (; generation < frame.generation; generation++) cells = nextGeneration(cells);
    assert.deepEqual(frame.live, cells, `generation ${generation}`);
    assert.equal(frame.population, cells.length);
  }
  assert.deepEqual(new Set(viewer.cells.values()), new Set([admin.you.color]));
});

test('a stopped, untouched board sends nothing', async (t) => {
  const server = await startServer(t, { args: ['--ping-interval-ms', 400] });
  const client = await server.connect({ view });
  await client.request('toggle', { x: 0, y: 0 });
  const count = client.messages.length;
  for (let i = 0; i < 2; i++) await new Promise((resolve) => client.socket.once('ping', resolve));
  assert.equal(client.messages.length, count);
});

test('the R-pentomino has 116 cells at generation 1103', async (t) => {
  const admin = await (await startServer(t)).admin();
  await admin.request('load', { pattern: R_PENTOMINO });
  assert.equal((await admin.request('step', { generations: 1103 })).generation, 1103);
  assert.equal((await boardCells(admin)).length, 116);
});
