// Joining NATS: credentials, TLS, sites, and a NATS that is not there.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { describe, test } from 'node:test';
import { TLSSocket } from 'node:tls';

import { makeCertificate } from '../support/certificate.js';
import { makeNatsCredentials } from '../support/nats-credentials.js';
import { startNats } from '../support/nats.js';
import { assertFails } from '../support/outcome.js';
import { fileWith, lifeboard, temporaryFolder, until } from '../support/process.js';
import { Server, startServer } from '../support/server.js';

const PASSWORD = 'p@ss:/w0rd';
const CONNECTED = /info connected to NATS/g;
const SITE_TAKEN = /the site "default" already has a server .*--nats-site/;
const ONE_SERVER = ['lifeboard.default.claim', 'lifeboard.default.server'];

const count = (text, pattern) => text.match(pattern)?.length ?? 0;

async function assertRefused(args, status, pattern) {
  const data = temporaryFolder();
  const outcome = await lifeboard(['serve', '--port', 0, '--data', data, ...args]);
  assertFails(outcome, status, pattern);
  assert.doesNotMatch(outcome.stderr, /w0rd/);
  assert.deepEqual(readdirSync(data), []);
}

async function assertJoins(t, args, options) {
  const server = await startServer(t, { args, ...options });
  await until(() => count(server.log, CONNECTED));
  assert.doesNotMatch(server.log, /w0rd/);
  await server.stop();
}

async function assertServes(server) {
  const client = await server.connect();
  await client.request('toggle', { x: 1, y: 1 });
}

// Most of their time goes on waiting.
describe('NATS', { concurrency: 4 }, () => {
  test('wrong flags are wrong usage, and a wrong URL is not quoted', async (t) => {
    const { address, url } = await startNats(t);
    for (const wrong of [
      address,
      `http://${address}`,
      'nats://',
      `nats://${address}x`,
      `nats://${address}/path`,
      'nats://127.0.0.1:65536',
      'nats://user:w0rd',
      `nats://user:12,w0rd@${address}`,
    ]) {
      await assertRefused(['--nats', wrong], 2, /--nats must be like nats:\/\/HOST:PORT/);
    }
    await assertRefused(['--nats', `nats://u:"w0rd@${address}`], 2, /cannot carry a password/);
    for (const site of ['a.b', '*', '>', 'a b', 'x'.repeat(65)]) {
      await assertRefused(['--nats', url, '--nats-site', site], 2, /--nats-site must be/);
    }
    await assertRefused(['--nats', url, '--nats-cert', 'file'], 2, /need each other/);
  });

  test('a wrong file is named, even while NATS is down', async (t) => {
    const nats = await startNats(t);
    await nats.kill();
    const { cert, key } = makeCertificate();
    const missing = `${temporaryFolder()}/missing`;
    const broken = fileWith(readFileSync(cert, 'utf8').slice(0, 200));
    for (const [args, pattern] of [
      [['--nats-creds', missing], /missing.*check --nats-creds/],
      [['--nats-creds', key], /does not hold a NATS user's JWT/],
      [['--nats-ca-file', missing], /missing.*check --nats-ca-file/],
      [['--nats-ca-file', key], /does not hold a PEM certificate; check --nats-ca-file/],
      [['--nats-ca-file', broken], /cannot set up NATS.*--nats-ca-file/],
      [['--nats-cert', key, '--nats-key', key], /check --nats-cert\n/],
      [['--nats-cert', cert, '--nats-key', cert], /does not hold a PEM key/],
      [['--nats-cert', cert, '--nats-key', makeCertificate().key], /mismatch.*--nats-key/],
    ]) {
      await assertRefused([...nats.args, ...args], 1, pattern);
    }
  });

  for (const [what, options] of Object.entries({
    password: { user: 'life', password: PASSWORD },
    token: { token: 't0ken-w0rd' },
  })) {
    test(`the URL carries a ${what}, and a wrong one ends the start`, async (t) => {
      const nats = await startNats(t, options);
      await assertJoins(t, [], { env: { LIFEBOARD_NATS: nats.url } });
      for (const url of [nats.url.replace('w0rd', 'w0rd2'), `nats://${nats.address}`]) {
        await assertRefused(['--nats', url], 1, /Authorization Violation.*password or token/);
      }
    });
  }

  test('a credentials file lets it in, however its lines end, and a stranger’s does not', async (t) => {
    const { config, creds } = makeNatsCredentials();
    const { args } = await startNats(t, { config });
    const text = readFileSync(creds, 'utf8');
    for (const file of [creds, fileWith(text.replaceAll('\n', '\r\n'))]) {
      await assertJoins(t, [...args, '--nats-creds', file]);
    }
    const garbled = fileWith(text.replace(/^SU.*/m, `SU${'A'.repeat(56)}`));
    for (const file of [makeNatsCredentials().creds, garbled]) {
      await assertRefused([...args, '--nats-creds', file], 1, /cannot use NATS.*--nats-creds/);
    }
  });

  test('over TLS, NATS must have a trusted certificate with its own name', async (t) => {
    const nats = await startNats(t, { tls: makeCertificate() });
    await assertJoins(t, nats.args);
    await assertRefused(['--nats', nats.url], 1, /self.signed certificate.*--nats-ca-file/);
    const other = await startNats(t, { tls: makeCertificate('DNS:other.example') });
    await assertRefused(other.args, 1, /mismatch.*the host's name/);
  });

  test('where TLS is asked for, nothing is sent without it', async (t) => {
    const { address, url } = await startNats(t);
    await assertRefused(['--nats', `tls://${address}`], 1, /turn TLS on in NATS/);
    const args = ['--nats', url, '--nats-ca-file', makeCertificate().cert];
    await assertRefused(args, 1, /turn TLS on in NATS/);
  });

  test('it shows its certificate to a NATS that verifies clients', async (t) => {
    const [tls, known, stranger] = [makeCertificate(), makeCertificate(), makeCertificate()];
    const { args } = await startNats(t, { tls, clientCa: known.cert });
    const showing = ({ cert, key }) => [...args, '--nats-cert', cert, '--nats-key', key];
    await assertJoins(t, showing(known));
    await assertRefused(args, 1, /--nats-cert/);
    await assertRefused(showing(stranger), 1, /--nats-cert/);
  });

  // A real NATS is this quick only by chance. Reading credentials delays the client's first write.
  test('a reset right after the TLS handshake is a refusal too', async (t) => {
    const { cert, key, ca } = makeCertificate();
    const mock = createServer((socket) => {
      socket.write('INFO {"proto":1,"tls_required":true}\r\n');
      const tls = new TLSSocket(socket, { isServer: true, cert: ca, key: readFileSync(key) });
      tls.on('secure', () => socket.resetAndDestroy());
    });
    await once(mock.listen(0, '127.0.0.1'), 'listening');
    t.after(() => mock.close());
    const args = ['--nats', `tls://127.0.0.1:${mock.address().port}`, '--nats-ca-file', cert];
    await assertRefused([...args, '--nats-creds', makeNatsCredentials().creds], 1, /--nats-cert/);
  });

  test('a NATS whose messages are too small is refused', async (t) => {
    const { args } = await startNats(t, { config: 'max_payload: 1023' });
    await assertRefused(args, 1, /max_payload must be at least 1024/);
  });

  test('without NATS it serves, and joins when that comes; each change is logged once', async (t) => {
    const nats = await startNats(t, { user: 'life', password: PASSWORD });
    await nats.kill();
    const server = await startServer(t, { args: nats.args });
    await assertServes(server);
    await nats.start();
    await until(() => count(server.log, CONNECTED) === 1);

    nats.options.password = 'changed';
    await nats.restart();
    await until(() => /error cannot use NATS.*Authorization/.test(server.log));
    await assertServes(server);
    nats.options.password = PASSWORD;
    await nats.restart();
    await until(() => count(server.log, CONNECTED) === 2);
    assert.deepEqual(await nats.subjects(), ONE_SERVER);
    assert.match(server.log, /warning cannot reach NATS at 127.0.0.1:\d+ .*trying again/);
    assert.match(server.log, /warning lost NATS/);
    const levels = [...server.log.matchAll(/^\S+ (\w+) .*NATS/gm)].map(([, level]) => level);
    assert.doesNotMatch(levels.join(' '), /\b(\w+) \1\b/);
    assert.doesNotMatch(server.log, /w0rd/);
  });

  test('a paused NATS holds up neither the start, the clients nor the end', async (t) => {
    const nats = await startNats(t);
    const joined = await startServer(t, { args: nats.args });
    nats.pause();
    const late = await startServer(t, { args: [...nats.args, '--nats-site', 'late'] });
    for (const server of [joined, late]) {
      await assertServes(server);
      await server.stop();
    }
  });

  test('it leaves a silent NATS for another of its URLs', async (t) => {
    const both = [await startNats(t), await startNats(t)];
    const server = await startServer(t, { args: ['--nats', both.map(({ url }) => url).join()] });
    await until(() => count(server.log, CONNECTED));
    const [used, spare] = server.log.includes(`${both[0].address},`) ? both : both.reverse();
    used.pause();
    await until(() => count(server.log, CONNECTED) === 2);
    assert.deepEqual(await spare.subjects(), ONE_SERVER);
  });

  test('a second server for a site is refused, until the first is gone', async (t) => {
    const { args } = await startNats(t);
    const first = await startServer(t, { args });
    await assertRefused(args, 1, SITE_TAKEN);
    await assertJoins(t, [...args, '--nats-site', 'other']);
    assert.doesNotMatch(first.log, SITE_TAKEN);
    await first.kill();
    await assertJoins(t, args);
  });

  test('of several servers that start together, one is left', async (t) => {
    const nats = await startNats(t);
    const starts = [1, 2, 3, 4].map(() => new Server({ args: nats.args }).start());
    const results = await Promise.allSettled(starts);
    const servers = results.flatMap(({ value }) => value ?? []);
    for (const server of servers) t.after(() => server.stop());
    assert.equal(servers.length, 1);
    for (const { reason } of results) if (reason) assert.match(reason.message, SITE_TAKEN);
    assert.deepEqual(await nats.subjects(), ONE_SERVER);
  });

  async function assertLaterYields(nats, first, later) {
    await until(() => SITE_TAKEN.test(later.log));
    assert.match(later.log, /error the site .*relays no longer get these boards/);
    await until(async () => String(await nats.subjects()) === String(ONE_SERVER));
    assert.doesNotMatch(first.log, SITE_TAKEN);
    await assertServes(later);
  }

  test('if two started while NATS was down, the later one gives way', async (t) => {
    const nats = await startNats(t);
    await nats.kill();
    const first = await startServer(t, { args: nats.args });
    const later = await startServer(t, { args: nats.args });
    await nats.start();
    await assertLaterYields(nats, first, later);
  });

  test('a server that started while the first was paused gives way when that goes on', async (t) => {
    const nats = await startNats(t);
    const first = await startServer(t, { args: nats.args });
    process.kill(first.pid, 'SIGSTOP');
    const later = await startServer(t, { args: nats.args });
    await until(() => count(later.log, CONNECTED));
    process.kill(first.pid, 'SIGCONT');
    await assertLaterYields(nats, first, later);
  });
});
