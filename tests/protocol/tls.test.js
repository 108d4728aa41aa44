// HTTPS and wss, from the server and from `ctl`.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { appendFileSync, copyFileSync } from 'node:fs';
import { test } from 'node:test';
import { connect } from 'node:tls';

import { boardCells, cellsOfRle } from '../support/cells.js';
import { makeCertificate } from '../support/certificate.js';
import { assertFails, outputOf } from '../support/outcome.js';
import { lifeboard, temporaryFolder, until } from '../support/process.js';
import { exchange, head, openRaw } from '../support/raw.js';
import { ADMIN_TOKEN, startServer } from '../support/server.js';

const own = makeCertificate('IP:127.0.0.1');
const named = makeCertificate('DNS:board.test');

test('the page and large messages go over TLS, and never over HTTP/2', async (t) => {
  const server = await startServer(t, { args: own.args });
  assert.match(server.url, /^https:/);
  const ALPNProtocols = ['h2', 'http/1.1'];
  const socket = connect({ host: '127.0.0.1', port: server.port, ca: own.ca, ALPNProtocols });
  await once(socket, 'secureConnect');
  assert.equal(socket.alpnProtocol, 'http/1.1');
  socket.write(head('GET /', 'Connection: close'));
  assert.match((await socket.toArray()).join(''), /^HTTP\/1.1 200[^]*<\/html>/);

  const view = { x: 0, y: 0, w: 300, h: 300 };
  const admin = await server.admin({ ca: own.ca, view, origin: server.url.slice(0, -1) });
  admin.stall();
  const filling = admin.request('fill', { ...view, padding: ' '.repeat(300_000) });
  await (await server.admin({ ca: own.ca, view })).request('sync');
  admin.resume();
  await filling;
  assert.deepEqual(admin.live, await boardCells(admin));
});

test('plain HTTP and a handshake that never ends are both hung up on', async (t) => {
  const server = await startServer(t, { args: [...own.args, '--http-timeout-ms', 500] });
  assert.doesNotMatch(await exchange(t, server, head('GET /healthz')), /200 OK/);
  const raw = await openRaw(t, server);
  raw.write('\x16\x03\x01');
  await raw.waitForClose();
});

test('a certificate or key that will not do is named', async () => {
  const serve = (cert, key) =>
    lifeboard([
      'serve',
      '--port',
      0,
      '--data',
      temporaryFolder(),
      '--tls-cert',
      cert,
      '--tls-key',
      key,
    ]);
  assertFails(await serve('absent.pem', own.key), 1, /absent.pem: No such file.*--tls-cert/);
  assertFails(await serve(own.key, own.key), 1, /key.pem.*--tls-cert takes/);
  assertFails(await serve(own.cert, named.key), 1, /mismatch.*--tls-key/);
});

test('a renewed certificate is served without a restart, once it is whole', async (t) => {
  const [old, renewed] = [makeCertificate('IP:127.0.0.1'), own];
  const server = await startServer(t, { args: old.args });
  copyFileSync(renewed.cert, old.cert);
  await server.connect({ ca: old.ca });
  await until(() => server.log.includes('keeping the old certificate'));
  copyFileSync(renewed.key, old.key);
  await server.connect({ ca: renewed.ca });
});

test('a renewal may change the type of key, and is served with its chain', async (t) => {
  const files = makeCertificate();
  const server = await startServer(t, { args: files.args });
  for (const renewed of [makeCertificate('IP:127.0.0.1', 'rsa'), own]) {
    copyFileSync(renewed.cert, files.cert);
    copyFileSync(renewed.key, files.key);
    appendFileSync(files.cert, named.ca);
    for (const maxVersion of ['TLSv1.2', 'TLSv1.3']) {
      await server.connect({ ca: renewed.ca, maxVersion });
    }
    const words = ['s_client', '-showcerts', '-connect', `127.0.0.1:${server.port}`];
    assert.ok(execFileSync('openssl', words, { stdio: 'pipe' }).includes(named.ca));
  }
});

test('ctl loads and exports a pattern of many TLS records', async (t) => {
  const server = await startServer(t, { args: own.args });
  const ctl = async (words, input) =>
    outputOf(await server.ctl(['--ca-file', own.cert, ...words], { input }));
  const pattern = `${`${'ob'.repeat(120)}$`.repeat(200)}!`;
  await ctl(['load', '-'], pattern);
  assert.equal(cellsOfRle(await ctl(['export'])).length, 120 * 200);
});

test('long headers and requests that do not wait are read over TLS', async (t) => {
  const raw = await openRaw(t, await startServer(t, { args: own.args }), { ca: own.ca });
  const cookie = `Cookie: ${'c'.repeat(10_000)}`;
  raw.write(head('GET /healthz', cookie) + head('GET /no', cookie, 'Connection: close'));
  await raw.waitForClose();
  assert.deepEqual(raw.received.match(/(?<=HTTP\/1.1 )\d+/g), ['200', '404']);
});

test('ctl checks who signed the certificate, and whom it is for', async (t) => {
  const server = await startServer(t, { args: own.args });
  outputOf(await server.ctl(['--ca-file', own.cert, 'stop']));
  assertFails(await server.ctl(['stop']), 1, /cannot trust.*self.signed.*--ca-file/);
  assertFails(await server.ctl(['--ca-file', 'absent.pem', 'stop']), 1, /absent.pem.*--ca-file/);
  const plain = server.url.replace('https', 'http');
  assertFails(await server.ctl(['--url', plain, 'stop']), 1, /may need https:/);

  await server.restart(named.args);
  assertFails(await server.ctl(['--ca-file', named.cert, 'stop']), 1, /cannot trust.*mismatch/);
});

test('beside the server, ctl accepts its very certificate and no other', async (t) => {
  const server = await startServer(t, { args: named.args });
  const env = { LIFEBOARD_PORT: server.port, LIFEBOARD_ADMIN_TOKEN: ADMIN_TOKEN };
  const ctl = (command, cert) =>
    lifeboard(['ctl', command], { env: { ...env, LIFEBOARD_TLS_CERT: cert } });
  outputOf(await ctl('stop', named.cert));
  outputOf(await ctl('health', named.cert));
  assertFails(await ctl('stop', own.cert), 1, /cannot trust/);
});
