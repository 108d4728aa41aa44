// `lifeboard relay`: its start, sites, a shared port, and NATS as the manual sets it up.
import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, test } from 'node:test';

import { makeCertificate } from '../support/certificate.js';
import { startNats } from '../support/nats.js';
import { assertFails } from '../support/outcome.js';
import { lifeboard, ROOT, temporaryFolder, until } from '../support/process.js';
import { startRelay } from '../support/relay.js';
import { startServer, UNLIMITED } from '../support/server.js';

const VIEW = { x: 0, y: 0, w: 64, h: 64 };

const health = async (relay) => (await relay.fetch('healthz')).status;

/** An edit through the relay is the only cell on the server. */
async function assertJoined(relay, server, x = 1) {
  await (await relay.connect()).request('toggle', { x, y: 2 });
  const viewer = await server.connect({ view: VIEW });
  await viewer.request('sync');
  assert.deepEqual([...viewer.cells.keys()], [`${x},2`]);
}

describe('relay', { concurrency: 4 }, () => {
  test('it needs --nats and the right password, and takes no flag about data', async (t) => {
    const nats = await startNats(t, { token: 'secret' });
    const relay = (...args) => lifeboard(['relay', '--port', 0, ...args]);
    assertFails(await relay(), 2, /relay needs --nats/);
    assertFails(await relay(...nats.args, '--data', 'here'), 2, /no flag --data/);
    assertFails(await relay(...nats.args, '--tls-key', 'key'), 2, /need each other/);
    assertFails(await relay('--nats', `nats://${nats.address}`), 1, /Authorization Violation/);
  });

  test('once it says that it listens it serves, and it keeps no data', async (t) => {
    const nats = await startNats(t, { user: 'life', password: 'secret' });
    const server = await startServer(t, { args: nats.args });
    const home = temporaryFolder();
    const relay = await startRelay(t, nats, { cwd: home, env: { XDG_DATA_HOME: home } });
    assert.equal(relay.stdout, `listening on http://127.0.0.1:${relay.port}/\n`);
    await assertJoined(relay, server);
    await relay.stop();
    assert.deepEqual(readdirSync(home), []);
  });

  test('it starts without NATS or a server, and is healthy once it has both', async (t) => {
    const nats = await startNats(t);
    await nats.kill();
    const relay = await startRelay(t, nats);
    assert.equal(await health(relay), 503);
    assert.match(relay.log, /cannot reach NATS.*no server has answered for the site "default"/s);
    const server = await startServer(t, { args: nats.args });
    await nats.start();
    await until(async () => (await health(relay)) === 200);
    await assertJoined(relay, server);
  });

  test('two sites on one NATS do not mix', async (t) => {
    const nats = await startNats(t);
    const sites = [];
    for (const site of ['life', 'life-2']) {
      const args = ['--nats-site', site];
      const server = await startServer(t, { args: [...nats.args, ...args] });
      sites.push({ server, relay: await startRelay(t, nats, { args }) });
    }
    await Promise.all(sites.map(({ relay, server }, x) => assertJoined(relay, server, x)));
  });

  test('over TLS and the smallest messages, a large pattern goes there and back', async (t) => {
    const nats = await startNats(t, { tls: makeCertificate(), config: 'max_payload: 1024' });
    const server = await startServer(t, { args: [...nats.args, ...UNLIMITED] });
    const relay = await startRelay(t, nats);
    const input = `${`${'ob'.repeat(150)}$\n`.repeat(300)}!`;
    assert.equal((await relay.ctl(['load', '-'], { input })).status, 0);
    const [there, back] = await Promise.all([server.ctl(['export']), relay.ctl(['export'])]);
    assert.ok(there.stdout.length > 80_000);
    assert.equal(back.stdout, there.stdout);
  });

  test('relays share a port only if all ask to, and one serves on when another stops', async (t) => {
    const nats = await startNats(t);
    const server = await startServer(t, { args: nats.args });
    const first = await startRelay(t, nats, { args: ['--share-port'] });
    const port = ['--port', first.port];
    assertFails(await lifeboard(['relay', ...nats.args, ...port]), 1, /Address already in use/);
    const second = await startRelay(t, nats, { args: [...port, '--share-port'] });

    // The odds that one relay gets them all are 1 in 2^39.
    const clients = await Promise.all(Array.from({ length: 40 }, () => second.connect()));
    assert.equal((await first.kill('SIGTERM')).status, 0);
    const answers = await Promise.allSettled(clients.map((client) => client.request('sync')));
    assert.equal(new Set(answers.map(({ status }) => status)).size, 2);
    await assertJoined(second, server);
  });

  test('the permissions in the manual are enough, and keep each user to its part', async (t) => {
    const page = readFileSync(join(ROOT, 'docs/relays.md'), 'utf8');
    const [, config] = /^```conf\n(.*?)^```/ms.exec(page);
    const nats = await startNats(t, { config });
    const as = (user) => [
      '--nats',
      `nats://${user}:${user.toUpperCase()}-PASSWORD@${nats.address}`,
    ];
    const server = await startServer(t, { args: as('server') });
    const relay = await startRelay(t, { args: as('relay') });
    await assertJoined(relay, server);
    assert.doesNotMatch(nats.log, /Violation/);

    for (const args of [
      ['serve', '--data', temporaryFolder(), ...as('relay')],
      ['relay', ...as('server')],
      ['relay', ...as('relay'), '--nats-site', 'other'],
    ]) {
      assertFails(await lifeboard([...args, '--port', 0]), 1, /this user's permissions in NATS/);
    }
  });

  test('a relay that may not publish says so', async (t) => {
    const user = '{ user: mute, password: secret, permissions: { publish: { deny: ">" } } }';
    const nats = await startNats(t, { config: `authorization { users: [${user}] }` });
    const relay = await startRelay(t, { args: ['--nats', `nats://mute:secret@${nats.address}`] });
    assert.equal(relay.log.match(/error .*this user's permissions in NATS/g).length, 1);
  });
});
