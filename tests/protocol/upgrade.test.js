// Who gets a WebSocket: paths, origins, proxies, and the limits on connections.
import assert from 'node:assert/strict';
import { test } from 'node:test';

import { connect } from '../support/client.js';
import { directOnly } from '../support/front.js';
import { until } from '../support/process.js';
import { UPGRADE, exchange, head, openRaw } from '../support/raw.js';
import { startServer } from '../support/server.js';

const refusedWith = (statusCode, connecting) => assert.rejects(connecting, { statusCode });
const via = (forwardedFor) => ({ headers: { 'X-Forwarded-For': forwardedFor } });

/** Opens connections that begin a request and never end it. */
async function holdOpen(t, server, count, options) {
  const held = [];
  while (held.length < count) {
    held.push(await openRaw(t, server, options));
    held.at(-1).write('G');
  }
  return held;
}

async function addressOf(admin, client) {
  const { players } = await admin.request('players');
  return players.find(({ id }) => id === client.you.id).address;
}

test('only /ws upgrades, and without compression', async (t) => {
  const server = await startServer(t);
  for (const path of ['', 'healthz', 'ws/more', 'wsx']) {
    await refusedWith(404, connect(server.socketUrl.replace(/ws$/, path)));
  }
  assert.match(await exchange(t, server, head('POST /ws', ...UPGRADE)), /^HTTP\/1.1 404/);
  const client = await connect(`${server.socketUrl}?cache=1`, { perMessageDeflate: true });
  assert.equal(client.socket.extensions, '');
  await client.close();
});

test('a page of another site gets 403 unless allowed, and the log says how', async (t) => {
  const server = await startServer(t, { args: ['--allow-origin', 'https://friend.test'] });
  const from = (origin, host) => server.connect({ origin, headers: host && { Host: host } });
  await from(`http://127.0.0.1:${server.port}`);
  await from('https://friend.test');
  await from('https://board.test', 'Board.Test');
  await from('https://board.test', 'board.test:443');

  const strangers = [
    'https://stranger.test',
    'http://friend.test',
    'https://friend.test.stranger.test',
    `http://127.0.0.1:${server.port + 1}`,
    `http://127.0.0.1:${server.port}@stranger.test`,
    'null',
    `https://${'long'.repeat(500)}.test`,
  ];
  for (const origin of strangers) await refusedWith(403, from(origin));
  await until(() => server.log.includes('--allow-origin https://stranger.test'));

  await server.restart(['--allow-origin', '*']);
  await from('null');
});

test('strangers cannot flood the log', async (t) => {
  const server = await startServer(t);
  for (let i = 0; i < 40; i++) await refusedWith(403, server.connect({ origin: 'null' }));
  await server.stop();
  assert.ok(server.log.match(/--allow-origin/g).length < 20);
});

test('X-Forwarded-For counts only from a trusted proxy', async (t) => {
  const server = await startServer(t, { args: ['--trusted-proxy', '127.0.0.0/31,10.0.0.0/8'] });
  const admin = await server.admin();
  const cases = [
    [via('198.51.100.7'), '198.51.100.7'],
    [via(['203.0.113.1', '2001:db8::7', '10.1.1.1']), '2001:db8::7'],
    [via(`${'203.0.113.1, '.repeat(1500)}198.51.100.8`), '198.51.100.8'],
    [{ ...via('198.51.100.7'), localAddress: '127.0.0.2' }, '127.0.0.2'],
  ];
  for (const [options, address] of cases) {
    assert.equal(await addressOf(admin, await server.connect(options)), address);
  }

  await server.restart([]);
  const client = await server.connect(via('198.51.100.7'));
  assert.equal(await addressOf(await server.admin(), client), '127.0.0.1');
  await until(() => server.log.includes('--trusted-proxy'));
});

test('past the limits an upgrade gets 429 or 503, until someone leaves', async (t) => {
  const server = await startServer(t, {
    args: ['--max-clients', 3, '--max-per-address', 2, '--trusted-proxy', '127.0.0.1'],
  });
  const first = await server.connect(via('2001:db8::1'));
  await server.connect(via('2001:db8::2'));
  await refusedWith(429, server.connect(via('2001:db8::3')));
  await server.connect(via('2001:db8:0:1::1'));
  await refusedWith(503, server.connect());
  assert.equal((await server.fetch('healthz')).status, 200);

  first.drop();
  await until(() => server.connect(via('2001:db8::3')).catch(() => false));
});

test(
  'with few descriptors the board fills up, and still answers',
  directOnly("it limits the server's descriptors"),
  async (t) => {
    const server = await startServer(t, { wrapper: ['prlimit', '--nofile=80:80'] });
    const room = Number((await until(() => /room for (\d+) clients/.exec(server.log)))[1]);
    const results = await Promise.allSettled(Array.from({ length: 100 }, () => server.connect()));
    const refusals = results.filter(({ status }) => status === 'rejected');
    assert.equal(results.length - refusals.length, room);
    assert.ok(refusals.every(({ reason }) => reason.statusCode === 503));
    assert.equal((await server.fetch('healthz')).status, 200);
  },
);

test('silent, dribbling and idle HTTP connections time out, but WebSockets do not', async (t) => {
  const server = await startServer(t, { args: ['--http-timeout-ms', 500] });
  const client = await server.connect();
  const [silent, dribbling, idle] = await Promise.all([1, 2, 3].map(() => openRaw(t, server)));
  idle.write(head('GET /healthz'));
  dribbling.write('GET /ws HTTP/1.1\r\nCookie: ');
  await until(() => {
    dribbling.write('c');
    return silent.isClosed && dribbling.isClosed && idle.isClosed;
  });
  assert.match(idle.received, /200 OK/);
  await client.request('sync');
});

test('one address cannot hold every HTTP connection', async (t) => {
  const server = await startServer(t, {
    args: ['--max-per-address', 20, '--http-timeout-ms', 600_000],
  });
  const held = await holdOpen(t, server, 45, { localAddress: '127.0.0.2' });
  await held.at(-1).waitForClose();
  assert.equal(await server.metric('lifeboard_http_dropped_total'), 5);
  assert.ok(held.slice(0, 40).every(({ isClosed }) => !isClosed));
});

test(
  'those who hold HTTP connections open make way for a newcomer',
  directOnly("it limits the server's descriptors"),
  async (t) => {
    const server = await startServer(t, {
      args: ['--http-timeout-ms', 600_000],
      wrapper: ['prlimit', '--nofile=128:128'],
    });
    const held = await holdOpen(t, server, 15);
    await server.connect();
    await held[0].waitForClose();
  },
);
