// Messages on the wire: fragments, sizes, pings, and clients that stall.
import assert from 'node:assert/strict';
import { test } from 'node:test';

import { boardCells } from '../support/cells.js';
import { makeCertificate } from '../support/certificate.js';
import { until } from '../support/process.js';
import { UPGRADE, frame, head, largestSendQueue, openRaw } from '../support/raw.js';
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

for (const [scheme, { args, ca }] of Object.entries({
  TCP: { args: [] },
  TLS: makeCertificate(),
})) {
  async function openWebSocket(t, server) {
    const raw = await openRaw(t, server, { ca });
    raw.write(head('GET /ws', ...UPGRADE));
    await raw.waitFor(/"welcome"/);
    return raw;
  }

  /** Sends the request, reads nothing, and half-closes once the reply has backed up. */
  async function askAndHalfClose(server, raw, request) {
    raw.socket.pause();
    raw.write(request);
    await until(() => largestSendQueue(server) > 16 * 1024);
    await new Promise((resolve) => raw.socket.end(resolve));
  }

  test(`over ${scheme}, a ping gets its pong, and either side can close cleanly`, async (t) => {
    const server = await startServer(t, { args });
    const [leaving, tooLong] = [await server.connect({ ca }), await server.connect({ ca })];
    let pong = '';
    leaving.socket.on('pong', (bytes) => (pong = String(bytes))).ping('there?');
    await until(() => pong === 'there?');
    leaving.socket.close(1000);
    assert.equal((await leaving.closed).code, 1000);
    tooLong.send(syncOfSize(2 * MIB));
    assert.equal((await tooLong.closed).code, 1009);
  });

  test(`over ${scheme}, a viewer that half-closes with a reply unread is dropped`, async (t) => {
    const server = await startServer(t, { args });
    const admin = await server.admin({ ca });
    const parse = { type: 'parse', id: 1, pattern: `${'400o$'.repeat(400)}!` };
    await askAndHalfClose(server, await openWebSocket(t, server), frame(parse));
    await until(async () => {
      const metrics = await openRaw(t, server, { ca });
      metrics.write(head('GET /metrics', 'Connection: close'));
      return (await metrics.waitFor(/^lifeboard_clients (\d+)$/m))[1] === '1';
    });
    await admin.request('sync');
  });

  test(`over ${scheme}, a download waits for a reader that has half-closed`, async (t) => {
    const server = await startServer(t, { args });
    const admin = await server.admin({ ca });
    await admin.request('fill', { x: 0, y: 0, w: 1500, h: 1500 });
    const raw = await openRaw(t, server, { ca });
    await askAndHalfClose(server, raw, head('GET /pattern.rle'));
    await admin.request('sync');
    raw.socket.resume();
    await raw.waitForClose();
    const [, length, body] = /Content-Length: (\d+)[^]*?\r\n\r\n([^]*)/.exec(raw.received);
    assert.equal(body.length, Number(length));
  });

  test(`over ${scheme}, requests in one write are all answered, though reading pauses`, async (t) => {
    const server = await startServer(t, { args: [...args, ...UNLIMITED] });
    const raw = await openWebSocket(t, server);
    const toggles = Array.from({ length: 5000 }, (_, x) =>
      frame({ type: 'toggle', id: x, x, y: 0 }),
    );
    raw.write(Buffer.concat(toggles));
    await raw.waitFor(/"id":4999\b/);
    assert.equal(raw.received.match(/"type":"ack"/g).length, toggles.length);
  });
}
