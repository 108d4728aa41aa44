// The Compose profile's Caddyfile, in a real Caddy in front of real relays.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';

import { connect } from '../support/client.js';
import { startNats } from '../support/nats.js';
import { freePort } from '../support/port.js';
import { fileWith, finish, launch, ROOT, temporaryFolder, until } from '../support/process.js';
import { startRelay } from '../support/relay.js';
import { startServer } from '../support/server.js';

async function startBalancer(t, relays) {
  const port = await freePort();
  const site = readFileSync(join(ROOT, 'docker/Caddyfile'), 'utf8').replace(
    /relay-(\d):8080/g,
    (_, number) => `127.0.0.1:${relays[number - 1].port}`,
  );
  const file = fileWith(`{\n\tadmin off\n\tdefault_bind 127.0.0.1\n}\n${site}`);
  const home = temporaryFolder();
  const caddy = launch(['run', '--adapter', 'caddyfile', '--config', file], {
    binary: 'caddy',
    env: { SITE_ADDRESS: `:${port}`, HOME: home, XDG_CONFIG_HOME: home },
  });
  t.after(() => caddy.child.kill('SIGKILL') && finish(caddy));
  await until(() => /serving initial configuration/.test(caddy.stderr));
  const visit = () => connect(`ws://127.0.0.1:${port}/ws`);
  return { caddy, visit };
}

test('visitors are spread over the relays, and kept from one that has no server', async (t) => {
  const nats = await startNats(t);
  await startServer(t, { args: nats.args });
  const relays = [await startRelay(t, nats), await startRelay(t, nats)];
  const { caddy, visit } = await startBalancer(t, relays);
  for (let i = 0; i < 4; i++) await visit();
  for (const relay of relays) assert.equal(await relay.metric('lifeboard_clients'), 2);

  await relays[0].kill();
  await visit();
  await relays[0].start([...nats.args, '--nats-site', 'other']);
  await until(() => /status code out of tolerances/.test(caddy.stderr));
  for (let i = 0; i < 4; i++) await visit();
});
