// The Compose files, as `docker-compose config` reads them. That needs no Docker engine.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { cpSync } from 'node:fs';
import { isIPv6 } from 'node:net';
import { join } from 'node:path';
import { test } from 'node:test';

import { ROOT, temporaryFolder } from '../support/process.js';

// It reads a copy, which lacks the developer's own .env.
function configOf(...files) {
  const cwd = temporaryFolder();
  for (const file of files) cpSync(join(ROOT, 'docker', file), join(cwd, file));
  const words = [...files.flatMap((file) => ['-f', file]), '--profile', 'https', 'config'];
  const env = { PATH: process.env.PATH, HOME: cwd };
  const { services, networks } = JSON.parse(
    execFileSync('docker-compose', [...words, '--format', 'json'], { cwd, env }),
  );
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
