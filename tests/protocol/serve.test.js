// Starting and stopping `lifeboard serve`: flags, the token, binding, signals and failures.
import assert from 'node:assert/strict';
import { existsSync, readFileSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';

import { GLIDER, boardCells, SLOW_RULE } from '../support/cells.js';
import { assertFails, outputOf } from '../support/outcome.js';
import { fileWith, lifeboard, temporaryFolder, until } from '../support/process.js';
import { openRaw } from '../support/raw.js';
import { startServer } from '../support/server.js';

const serve = (args, options) =>
  lifeboard(['serve', '--port', 0, '--data', temporaryFolder(), ...args], options);

/** The addresses that the kernel has listening on the server's port, in its own notation. */
function boundAddresses({ port }) {
  const tables = ['/proc/net/tcp', '/proc/net/tcp6'].filter(existsSync);
  const rows = tables.flatMap((table) => readFileSync(table, 'utf8').split('\n'));
  const suffix = `:${port.toString(16).toUpperCase().padStart(4, '0')}`;
  return rows
    .map((row) => row.trim().split(/\s+/))
    .filter(([, local, , state]) => state === '0A' && local.endsWith(suffix))
    .map(([, local]) => local.slice(0, -suffix.length));
}

const hasIpv6 = existsSync('/proc/net/if_inet6') && readFileSync('/proc/net/if_inet6').length > 0;

test('the program names its version and its commands', async () => {
  assert.match(outputOf(await lifeboard(['--version'])), /^lifeboard \d+\.\d+\.\d+\n$/);
  assert.match(outputOf(await lifeboard(['--help'])), /serve[^]*ctl/);
  assert.match(outputOf(await lifeboard(['help', 'serve'])), /--max-clients/);
  assert.equal((await lifeboard([])).status, 2);
  assertFails(await lifeboard(['sever']), 2, /no command "sever"/);
});

test('a wrong flag or variable is wrong usage, and is named', async () => {
  const cases = [
    [['--prot', '1'], /no flag --prot/],
    [['--port', '70000'], /--port must be .* 65535/],
    [['--guests', 'boss'], /--guests must be none, viewer/],
    [['--max-memory', 'lots'], /--max-memory must be a size/],
    [['--rule', 'B9'], /--rule/],
    [['--interval-ms'], /--interval-ms needs a value/],
    [['--trusted-proxy', 'nginx'], /--trusted-proxy: "nginx"/],
    [['--allow-origin', 'example.org'], /--allow-origin: "example.org"/],
    [['--public-url', 'example.org'], /--public-url/],
    [['--tls-cert', 'cert.pem'], /--tls-key/],
    [['stray'], /"stray"/],
  ];
  for (const [args, pattern] of cases) assertFails(await serve(args), 2, pattern);
  assertFails(await serve([], { env: { LIFEBOARD_RATE: 'fast' } }), 2, /LIFEBOARD_RATE .*"fast"/);
});

test('a file or folder that will not do is named, with the fix', async () => {
  const cases = [
    [['--pattern', 'absent.rle'], /absent.rle: No such file.*--pattern/],
    [['--pattern', fileWith('x = 1, y = 1\n3o?!')], /file: .*line 2/],
    [['--data', join(fileWith(''), 'board')], /Not a directory.*--data/],
    [['--admin-token-file', 'absent'], /absent: No such file.*--admin-token-file/],
    [['--admin-token-file', fileWith('\n')], /must hold a token/],
    [['--admin-token-file', fileWith('a'), '--admin-token', 'b'], /both set/],
    [['--host', '203.0.113.77'], /cannot listen on 203.0.113.77.*--host/],
  ];
  for (const [args, pattern] of cases) assertFails(await serve(args), 1, pattern);
});

test('a port in use fails before --fresh has touched the board', async (t) => {
  const server = await startServer(t, { args: ['--pattern', fileWith(GLIDER)] });
  await server.stop();
  const other = await startServer(t);
  const result = await serve(['--port', other.port, '--data', server.data, '--fresh']);
  assertFails(result, 1, /Address already in use.*--port/);
  await server.start([]);
  assert.equal((await server.connect()).status.population, 5);
});

test('flags and variables say how a new board begins, and a stored one ignores them', async (t) => {
  const server = await startServer(t, {
    args: ['--pattern', fileWith(GLIDER), '--interval-ms', '50'],
    env: { LIFEBOARD_RULE: 'B36/S23', LIFEBOARD_INTERVAL_MS: '99', LIFEBOARD_GUESTS: 'viewer' },
  });
  const { status, you } = await server.connect();
  assert.deepEqual(
    [status.population, status.rule, status.interval_ms, status.running, you.role],
    [5, 'B36/S23', 50, false, 'viewer'],
  );

  const block = ['--pattern', fileWith('2o$2o!')];
  await server.restart(block);
  assert.equal((await boardCells(await server.connect())).length, 5);
  assert.match(server.log, /warning .*--fresh/);
  await server.restart(['--interval-ms', 250]);
  await until(() => /warning .*--fresh/.test(server.log));
  await server.restart([...block, '--fresh', '--start']);
  const after = (await server.connect()).status;
  assert.deepEqual([after.population, after.running], [4, true]);
});

test('a generated token is private, lasts, and reaches a log only once', async (t) => {
  const server = await startServer(t, { token: null, args: ['--log-level', 'debug'] });
  const [link, token] = /\S+#token=(\w{32})$/m.exec(server.stdout);
  assert.equal(link, `${server.url}#token=${token}`);
  assert.equal(statSync(join(server.data, 'admin-token')).mode & 0o777, 0o600);
  assert.match(server.stdout, /let friends in.*--host 0.0.0.0/);

  await server.restart();
  assert.equal((await server.connect({ token })).you.role, 'admin');
  await server.stop();
  assert.ok(!(server.stdout + server.log).includes(token));
  for (const line of server.log.trimEnd().split('\n')) {
    assert.match(line, /^\d{4}-\d\d-\d\dT[\d:]{8}Z (debug|info|warning|error) \S/);
  }
});

test('a token may come from a file, and its flag wins over the other variable', async (t) => {
  const server = await startServer(t, {
    token: null,
    args: ['--admin-token-file', fileWith('from a file\n'), '--log-level', 'error'],
    env: { LIFEBOARD_ADMIN_TOKEN: 'from a variable' },
  });
  const client = await server.connect({ token: 'from a file' });
  await client.refused('forbidden', 'auth', { token: 'from a variable' });
  await server.stop();
  assert.doesNotMatch(server.stdout, /token=/);
  assert.equal(server.log, '');
});

test('--public-url is what the links are made from', async (t) => {
  const server = await startServer(t, {
    token: null,
    args: ['--public-url', 'https://example.org/life'],
  });
  assert.match(server.stdout, /https:\/\/example.org\/life\/#token=/);
  assert.match(server.stdout, /join at https:\/\/example.org\/life\/$/m);
});

test('it binds exactly the IPv4 address asked for', async (t) => {
  assert.deepEqual(boundAddresses(await startServer(t)), ['0100007F']);
  const open = await startServer(t, { args: ['--host', '0.0.0.0', '--guests', 'none'] });
  assert.deepEqual(boundAddresses(open), ['00000000']);
  assert.doesNotMatch(open.stdout, /Only this machine/);
});

test('it binds exactly the IPv6 address asked for, or several', { skip: !hasIpv6 }, async (t) => {
  const loopback = `${'0'.repeat(24)}01000000`;
  const server = await startServer(t, { args: ['--host', '::1'] });
  assert.deepEqual(boundAddresses(server), [loopback]);
  assert.equal(server.url, `http://[::1]:${server.port}/`);
  assert.match(outputOf(await server.ctl(['players'])), /admin .* ::1$/m);
  const both = await startServer(t, { args: ['--host', '127.0.0.1,[::1]'] });
  assert.deepEqual(boundAddresses(both), ['0100007F', loopback]);
});

test('it listens at a name too', async (t) => {
  const server = await startServer(t, { args: ['--host', 'localhost'] });
  assert.ok(boundAddresses(server).includes('0100007F'));
  assert.equal(outputOf(await server.ctl(['health'])), 'healthy\n');
});

for (const signal of ['SIGINT', 'SIGTERM']) {
  test(`${signal} closes cleanly, past a long step and clients that never answer`, async (t) => {
    const server = await startServer(t, {
      args: ['--pattern', fileWith(GLIDER), '--rule', SLOW_RULE],
    });
    const [admin, stalled] = [await server.admin(), await server.connect()];
    t.after(() => stalled.drop());
    stalled.stall();
    (await openRaw(t, server)).write('GET / HT');
    admin.send({ type: 'step', id: 'long', generations: 1e12 });
    await admin.next('progress');

    assert.equal((await server.kill(signal)).status, 0);
    assert.equal((await admin.closed).code, 1001);
    await server.start();
    assert.equal((await server.connect()).status.population, 5);
  });
}

test('a stopped board with no clients does not wake at all', async (t) => {
  const server = await startServer(t);
  await (await server.connect({ view: { x: 0, y: 0, w: 9, h: 9 } })).close();
  const tasks = `/proc/${server.pid}/task`;
  const wakings = () =>
    readdirSync(tasks)
      .map((task) => readFileSync(join(tasks, task, 'status'), 'utf8').match(/ctxt_switches.*/g))
      .join();
  let [seen, since] = ['', 0];
  await until(() => {
    if (wakings() !== seen) [seen, since] = [wakings(), Date.now()];
    return Date.now() - since > 1500;
  }, 'a stretch in which no thread is scheduled');
});
