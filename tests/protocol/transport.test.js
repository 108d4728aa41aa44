// Messages on the wire: fragments, sizes, pings, and clients that stall.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';

import { boardCells } from '../support/cells.js';
import { until } from '../support/process.js';
import { UNLIMITED, startServer } from '../support/server.js';

const MIB = 1 << 20;

const syncOfSize = (bytes) => '{"type":"sync","id":"big"}'.padEnd(bytes);
const ackOf = (id) => (message) => message.type === 'ack' && message.id === id;

test('a message may come in any fragments, with pings between them', async (t) => {
  const client = await (await startServer(t)).connect();
  const bytes = Buffer.from('{"type":"hello","id":"split","name":"Zoë 🙂"}');
  for (const byte of bytes) {
    client.socket.send(Buffer.of(byte), { binary: false, fin: false });
    client.socket.ping();
  }
  client.socket.send('', { fin: true });
  assert.equal((await client.next(ackOf('split'))).you.name, 'Zoë 🙂');
});

test('bytes that are not UTF-8 are refused, and reach no one else', async (t) => {
  const server = await startServer(t);
  const [client, other] = [await server.connect(), await server.connect()];
  for (const bad of ['\xff', '\xe2\x82', '\0', '\xed\xa0\x80', '\\u0000', '\\ud800']) {
    const text = Buffer.from(`{"type":"chat","text":"a${bad}"}`, 'latin1');
    client.socket.send(text, { binary: false });
    assert.match((await client.next('error')).code, /^bad_(json|request)$/);
  }
  await other.request('sync');
  assert.deepEqual(other.all('chat'), []);
});

test('a message may be as large as the limit for its role, and no larger', async (t) => {
  const server = await startServer(t);
  for (const [client, limit] of [
    [await server.connect(), MIB],
    [await server.admin(), 32 * MIB],
  ]) {
    client.send(syncOfSize(limit));
    await client.next(ackOf('big'));
    client.send(syncOfSize(limit + 1));
    const { code, reason } = await client.closed;
    assert.equal(code, 1009);
    assert.match(reason, new RegExp(`${limit / MIB} MiB`));
  }
});

test('a client is pinged, and dropped only if it never answers', async (t) => {
  const server = await startServer(t, { args: ['--ping-interval-ms', 400] });
  const [alive, gone] = [await server.connect(), await server.connect({ autoPong: false })];
  let pings = 0;
  alive.socket.on('ping', () => pings++);
  assert.equal((await gone.closed).code, 1006);
  await until(() => pings >= 7);
  await alive.request('sync');
});

test('a burst of requests is all answered, to a client that is slow to read', async (t) => {
  const client = await (await startServer(t, { args: UNLIMITED })).connect();
  const count = 5000;
  client.stall();
  for (let id = 0; id < count; id++) client.send({ type: 'toggle', id: `${id}`, x: id, y: 0 });
  client.resume();
  await client.next(ackOf(`${count - 1}`));
  assert.equal(client.all('ack').length, count);
  assert.equal((await boardCells(client)).length, count);
});

/** The most that the kernel holds for sending on one of the server's sockets. */
function largestSendQueue({ port }) {
  const rows = readFileSync('/proc/net/tcp', 'utf8').trim().split('\n').slice(1);
  const queues = rows
    .map((row) => row.trim().split(/[\s:]+/))
    .filter((fields) => parseInt(fields[2], 16) === port)
    .map((fields) => parseInt(fields[6], 16));
  return Math.max(...queues);
}

test('a stalled viewer piles up little, holds no one up, and ends up right', async (t) => {
  const server = await startServer(t, { args: ['--rule', 'B3/S23:T256,256'] });
  const view = { x: -128, y: -128, w: 256, h: 256 };
  const [admin, stalled] = [await server.admin(), await server.connect({ view })];
  await admin.request('pan', { ...view, encoding: 'packed' });
  stalled.stall();
  const rounds = 30;
  for (let i = 0; i < rounds; i++) await admin.request('fill', view);
  const queued = largestSendQueue(server);
  assert.ok(queued > 0 && queued < 256 * 1024, `${queued} bytes are queued`);

  stalled.resume();
  await stalled.request('sync');
  assert.deepEqual(stalled.live, await boardCells(admin));
  assert.ok(stalled.all('diff').length < rounds / 2);
});
