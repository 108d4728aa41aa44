// The HTTP routes, and requests that no browser would send.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';

import { boardCells, cellsOfRle } from '../support/cells.js';
import { ROOT, until } from '../support/process.js';
import { exchange, head, openRaw } from '../support/raw.js';
import { ADMIN_TOKEN, startServer } from '../support/server.js';
import { filesUnder } from '../support/tree.js';

const CLOSE = 'Connection: close';

test('every file of the page is served as written, plain or gzipped', async (t) => {
  const server = await startServer(t);
  const types = { html: 'text/html', css: 'text/css', js: 'text/javascript', svg: 'image/svg+xml' };
  const names = filesUnder('web-client', /\.(html|css|js|svg)$/);
  assert.ok(names.includes('index.html'));
  for (const name of names) {
    for (const encoding of ['gzip', 'identity']) {
      const response = await server.fetch(name === 'index.html' ? '' : name, {
        headers: { 'Accept-Encoding': encoding },
      });
      assert.equal(await response.text(), readFileSync(join(ROOT, 'web-client', name), 'utf8'));
      assert.equal(response.headers.get('Content-Encoding') ?? 'identity', encoding);
      assert.ok(response.headers.get('Content-Type').startsWith(types[name.split('.').pop()]));
    }
  }
});

test('the page has a strict policy, and a tag that saves fetching it again', async (t) => {
  const server = await startServer(t);
  const get = (path, ...headers) => exchange(t, server, head(`GET ${path}`, CLOSE, ...headers));
  const page = await get('/?from=link', 'Accept-Encoding: br, gzip;q=0');
  assert.match(page, /^Content-Security-Policy: default-src 'none'; script-src 'self';/m);
  assert.match(page, /^X-Content-Type-Options: nosniff/m);
  assert.doesNotMatch(page, /^Content-Encoding/m);

  const known = `If-None-Match: "other", ${/^ETag: (.*)\r/m.exec(page)[1]}`;
  assert.match(await get('/', known), /^HTTP\/1.1 304 [^]*\r\n\r\n$/);
  assert.match(await get('/icon.svg', known), /^HTTP\/1.1 200/);
});

test('HEAD has the status of GET, and no body', async (t) => {
  const server = await startServer(t);
  const routes = { '/': 200, '/healthz': 200, '/metrics': 200, '/pattern.rle': 200, '/no': 404 };
  for (const [path, status] of Object.entries(routes)) {
    const reply = await exchange(t, server, head(`HEAD ${path}`, CLOSE));
    assert.match(reply, new RegExp(`^HTTP/1.1 ${status} `));
    assert.equal(reply.indexOf('\r\n\r\n'), reply.length - 4, path);
  }
});

test('odd requests get a status or a hang-up, and the server lives', async (t) => {
  const server = await startServer(t);
  const cases = [
    [head('GET /../CMakeLists.txt', CLOSE), /^HTTP\/1.\d 40[34]/],
    [head('GET /types.d.ts', CLOSE), /^HTTP\/1.1 404/],
    [head('GET /ws', CLOSE), /^HTTP\/1.1 426/],
    [head('POST /', 'Content-Length: 9'), /^HTTP\/1.1 405 [^]*Allow: GET, HEAD/],
    [head('PUT /', 'Transfer-Encoding: chunked'), /^HTTP\/1.1 405/],
    [head('GET /', 'Content-Length: 3') + 'abc', /^HTTP\/1.1 400/],
    [head('GET /', 'Transfer-Encoding: chunked'), /^HTTP\/1.1 400/],
    [head('GET /ws', 'Connection: Upgrade', 'Upgrade: other'), /^HTTP\/1.\d 403/],
    [head('GET /healthz', CLOSE, `Cookie: ${'c'.repeat(20_000)}`), /^HTTP\/1.1 200/],
    [head('GET /healthz', `Cookie: ${'c'.repeat(40_000)}`), /^($|HTTP\/1.\d 4)/],
    ['GET /healthz HTTP/1.0\r\n\r\n', /^HTTP\/1.1 200/],
    ['\x16\x03\x01\x00\x01 no HTTP\r\n\r\n', /^($|HTTP\/1.\d 4)/],
  ];
  for (const [request, pattern] of cases) {
    assert.match(await exchange(t, server, request), pattern, request.slice(0, 60));
  }
  assert.equal((await server.fetch('healthz')).status, 200);
});

test('an offer of HTTP/2 is answered in HTTP/1.1, on a connection that stays open', async (t) => {
  const raw = await openRaw(t, await startServer(t));
  const offer = ['Connection: Upgrade, HTTP2-Settings', 'Upgrade: h2c', 'HTTP2-Settings: AAMAAABk'];
  const replies = {
    'GET /healthz': /^HTTP\/1.1 200 [^]*\r\nok\n$/,
    'GET /pattern.rle': /^HTTP\/1.1 200 [^]*!\n$/,
    'HEAD /': /^HTTP\/1.1 200 [^]*\r\n\r\n$/,
    'GET /ws': /^HTTP\/1.1 426 [^]*upgrade on\n$/,
    'POST /': /^HTTP\/1.1 405 /,
  };
  for (const [line, reply] of Object.entries(replies)) {
    raw.received = '';
    raw.write(head(line, ...offer));
    await raw.waitFor(reply);
  }
});

test('one connection serves request after request, and never out of turn', async (t) => {
  const raw = await openRaw(t, await startServer(t));
  for (let i = 0; i < 50; i++) {
    raw.write(head('GET /healthz'));
    await once(raw.socket, 'data');
  }
  assert.equal(raw.received.match(/200 OK/g).length, 50);

  raw.received = '';
  raw.write(head('GET /pattern.rle') + head('GET /no') + head('GET /ws', CLOSE));
  await raw.waitForClose();
  const statuses = raw.received.match(/(?<=HTTP\/1.1 )\d+/g) ?? [];
  assert.deepEqual(statuses, ['200', '404', '426']);
});

test('/pattern.rle is the whole board, and a download that is given up is freed', async (t) => {
  const server = await startServer(t);
  const admin = await server.admin();
  await admin.request('fill', { x: -300, y: -300, w: 600, h: 600 });
  const text = await (await server.fetch('pattern.rle')).text();
  assert.ok(text.length > 3 * 65536);
  assert.deepEqual(cellsOfRle(text), await boardCells(admin));

  const before = await server.metric('process_open_fds');
  for (let i = 0; i < 6; i++) {
    const raw = await openRaw(t, server);
    raw.write(head('GET /pattern.rle', `Authorization: Bearer ${ADMIN_TOKEN}`));
    if (i % 2) await raw.waitFor(/200 OK/);
    raw.socket.destroy();
  }
  // fetch() may keep a second connection.
  await until(async () => (await server.metric('process_open_fds')) <= before + 1);
});

test('a download that is not read is given up', async (t) => {
  const server = await startServer(t, { args: ['--http-timeout-ms', 300] });
  await (await server.admin()).request('fill', { x: 0, y: 0, w: 1500, h: 1500 });
  const raw = await openRaw(t, server);
  raw.socket.once('data', () => raw.socket.pause());
  raw.write(head('GET /pattern.rle', `Authorization: Bearer ${ADMIN_TOKEN}`));
  const [, length] = await raw.waitFor(/Content-Length: (\d+)/);
  const metrics = () => exchange(t, server, head('GET /metrics', CLOSE));
  await until(async () => /^lifeboard_http_connections 1$/m.test(await metrics()));
  raw.socket.resume();
  await raw.waitForClose();
  assert.ok(raw.received.length < Number(length));
});

test('/metrics passes promtool, and follows the board', async (t) => {
  const server = await startServer(t);
  const admin = await server.admin();
  await admin.request('paste', { pattern: '3o!', x: 0, y: 0 });
  await admin.request('step', { generations: 7 });
  await admin.refused('unknown_type', 'dance');

  const input = await (await server.fetch('metrics')).text();
  const check = spawnSync('promtool', ['check', 'metrics'], { input, encoding: 'utf8' });
  assert.ifError(check.error);
  assert.equal(check.status, 0, check.stdout + check.stderr);
  assert.match(input, /^lifeboard_generation 7$/m);
  assert.match(input, /^lifeboard_population\w* 3$/m);
  assert.match(input, /code="unknown_type"} 1$/m);
  assert.ok((await server.metric('process_resident_memory_bytes')) > 1 << 20);
});
