// The Compose files, as `docker-compose config` reads them. That needs no Docker engine.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { isIPv6 } from 'node:net';
import { join } from 'node:path';
import { test } from 'node:test';

import { startNats } from '../support/nats.js';
import { ROOT, temporaryFolder } from '../support/process.js';

// It reads a copy, which lacks the developer's own .env.
function read(profile, files, settings = '') {
  const cwd = temporaryFolder();
  for (const file of files) cpSync(join(ROOT, 'docker', file), join(cwd, file));
  writeFileSync(join(cwd, '.env'), settings);
  const words = [...files.flatMap((file) => ['-f', file]), '--profile', profile, 'config'];
  const env = { PATH: process.env.PATH, HOME: cwd };
  return JSON.parse(execFileSync('docker-compose', [...words, '--format', 'json'], { cwd, env }));
}

function configOf(...files) {
  const { services, networks } = read('https', files);
  return {
    settings: services.lifeboard.environment,
    caddy: services.caddy.networks.default,
    hasIpv6: Boolean(networks.default.enable_ipv6),
    families: networks.default.ipam.config.map(({ subnet }) =>
      isIPv6(subnet.split('/')[0]) ? 6 : 4,
    ),
  };
}

test('the network has IPv6, and only Caddy is trusted, at both its addresses', () => {
  const { settings, caddy, hasIpv6, families } = configOf('compose.yaml');
  assert.ok(hasIpv6);
  assert.deepEqual(families, [4, 6]);
  assert.equal(settings.LIFEBOARD_HOST, '0.0.0.0,::');
  assert.equal(settings.LIFEBOARD_TRUSTED_PROXY, `${caddy.ipv4_address},${caddy.ipv6_address}`);
});

test('with compose.ipv4.yaml nothing needs IPv6', () => {
  const { settings, caddy, hasIpv6, families } = configOf('compose.yaml', 'compose.ipv4.yaml');
  assert.ok(!hasIpv6);
  assert.deepEqual(families, [4]);
  assert.equal(settings.LIFEBOARD_HOST, '0.0.0.0');
  assert.equal(caddy.ipv6_address, undefined);
  assert.ok(settings.LIFEBOARD_TRUSTED_PROXY.split(',').includes(caddy.ipv4_address));
});

test('without a password for NATS the server does not look for it', () => {
  assert.equal(configOf('compose.yaml').settings.LIFEBOARD_NATS, '');
});

for (const files of [['compose.yaml'], ['compose.yaml', 'compose.ipv4.yaml']]) {
  test(`in ${files.at(-1)}, relays are reached through the balancer, and trust only it`, () => {
    const settings = 'LIFEBOARD_NATS_PASSWORD=12ab\nLIFEBOARD_TRUSTED_PROXY=10.0.0.0/8\n';
    const { services } = read('relays', files, settings);
    const published = Object.keys(services).filter((name) => services[name].ports);
    assert.deepEqual(published, ['balancer', 'lifeboard']);

    const { LIFEBOARD_NATS, LIFEBOARD_HOST } = services.lifeboard.environment;
    assert.equal(LIFEBOARD_NATS, 'nats://lifeboard:12ab@nats');
    const addresses = Object.values(services.balancer.networks.default);
    assert.equal(addresses.length, LIFEBOARD_HOST.split(',').length);
    const both = Object.values(read('relays', [files[0]]).services.balancer.networks.default);
    for (const { command, environment } of [services['relay-1'], services['relay-2']]) {
      assert.deepEqual(command, ['relay']);
      assert.equal(environment.LIFEBOARD_NATS, LIFEBOARD_NATS);
      assert.equal(environment.LIFEBOARD_HOST, LIFEBOARD_HOST);
      assert.equal(environment.LIFEBOARD_TRUSTED_PROXY, both.join());
    }
  });
}

test('NATS takes a password that looks like a number, and does not start without one', async (t) => {
  const config = readFileSync(join(ROOT, 'docker/nats.conf'), 'utf8');
  const start = (settings) => {
    const { environment } = read('relays', ['compose.yaml'], settings).services.nats;
    const env = Object.fromEntries(Object.entries(environment).filter(([, set]) => set !== null));
    return startNats(t, { config, env });
  };
  await start('LIFEBOARD_NATS_PASSWORD=12ab');
  for (const settings of ['', 'LIFEBOARD_NATS_PASSWORD=']) {
    await assert.rejects(start(settings), /did not start.*NATS_PASSWORD.*not be found/s);
  }
});
