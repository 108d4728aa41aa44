// `lifeboard ctl` against a running server.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { test } from 'node:test';
import { gzipSync } from 'node:zlib';

import { GLIDER, boardCells, cellsOfRle, SLOW_RULE } from '../support/cells.js';
import { directOnly } from '../support/front.js';
import { assertFails, outputOf } from '../support/outcome.js';
import { finish, launch, lifeboard, temporaryFolder, until } from '../support/process.js';
import { openRaw } from '../support/raw.js';
import { ADMIN_TOKEN, startServer } from '../support/server.js';

/** A server, and a function that runs a line of ctl on it and gives the output. */
async function startWithCtl(t, options) {
  const server = await startServer(t, options);
  const ctl = async (line, input) => outputOf(await server.ctl(line.split(' '), { input }));
  return { server, ctl, status: async () => JSON.parse(await ctl('status')) };
}

test('it loads, steps, paces, rewinds and exports a game', async (t) => {
  const { ctl, status } = await startWithCtl(t, { args: ['--guests', 'none'] });
  const file = join(temporaryFolder(), 'glider.rle.gz');
  writeFileSync(file, gzipSync(`#CXRLE Pos=0,0\nx = 3, y = 3\n${GLIDER}`));
  assert.match(await ctl(`load ${file}`), /^done, at generation 0/);
  await ctl('step');
  assert.equal(await ctl('step 7'), 'done, at generation 8\n');
  assert.match(await ctl('overview'), /^population: 5\nbounds: 2 2 3 3$/m);
  assert.match(await ctl('history'), /^oldest_generation: 0$/m);
  assert.match(await ctl('rewind 0'), /saved as "/);
  assert.deepEqual(cellsOfRle(await ctl('export')), cellsOfRle(GLIDER));
  assert.match(await ctl('export 0 2 9 9 --format cells'), /^OOO$/m);

  for (const line of ['speed 40 3', 'rule HighLife', 'start']) await ctl(line);
  const { type, running, interval_ms, generations_per_tick, rule } = await status();
  assert.deepEqual(
    [type, running, interval_ms, generations_per_tick, rule],
    ['status', true, 40, 3, 'B36/S23'],
  );
  await ctl('stop');
  assert.equal((await status()).running, false);

  await ctl('save first');
  await ctl('clear B3/S23:T8,8');
  assert.match(
    await ctl('saves'),
    /^name +time +generation.*\n[^]*^first +\d{4}-.* 5 +B36\/S23 +no$/m,
  );
  await ctl('restore first');
  await ctl('delete-save first');
  assert.equal((await status()).population, 5);
  assert.doesNotMatch(await ctl('saves'), /^first/m);
});

test('it edits, and undoes what an earlier run did', async (t) => {
  const { server, ctl } = await startWithCtl(t);
  const witness = await server.connect();
  const steps = [
    ['paste - -5 -7', '-5,-7 -4,-7'],
    ['toggle -5 -7', '-4,-7'],
    ['set 1,1 -2,2 3,3', '-4,-7 1,1 -2,2 3,3'],
    ['set --dead 3,3', '-4,-7 1,1 -2,2'],
    ['erase -9 -9 9 9 --if-generation 0', '1,1 -2,2'],
    ['move 1 1 1 1 -1 -1', '0,0 -2,2'],
    ['undo', '1,1 -2,2'],
    ['redo', '0,0 -2,2'],
    ['fill 5 5 2 1 100', '0,0 -2,2 5,5 6,5'],
    ['crop 0 0 6 6', '0,0 5,5'],
  ];
  for (const [line, cells] of steps) {
    await ctl(line, '2o!');
    assert.equal((await boardCells(witness)).join(' '), cells, line);
  }
  const { seq } = JSON.parse(await ctl('toggle 9 9 --json'));
  await ctl(`rewind --seq ${seq - 1}`);
  assert.equal((await boardCells(witness)).length, 2);
});

test('a pattern of megabytes goes in and comes out whole', async (t) => {
  const { ctl } = await startWithCtl(t);
  await ctl('fill 0 0 1500 1500');
  const pattern = await ctl('export');
  assert.ok(pattern.length > 1 << 20);
  await ctl('load -', pattern);
  assert.equal(await ctl('export'), pattern);
});

test('it shows who edited an area, and bans and reverts them in one action', async (t) => {
  const { server, ctl, status } = await startWithCtl(t);
  const vandal = await server.connect({ hello: { name: 'Zoë' }, localAddress: '127.0.0.2' });
  const { id } = vandal.you;
  await vandal.request('toggle', { x: 3, y: 4 });
  assert.match(await ctl('players'), new RegExp(`^${id} +Zoë +editor +\\d+ +127.0.0.2$`, 'm'));
  assert.match(await ctl('edits 0 0 9 9 --limit 5'), / Zoë +toggle +1 +3 4 1 1\n\nid +name/);
  assert.doesNotMatch(await ctl('edits 50 50 9 9'), /Zoë/);

  await ctl(`ban ${id} --address --revert`);
  assert.equal((await vandal.closed).code, 4003);
  assert.equal((await status()).population, 0);
  assert.match(await ctl('bans'), /Zoë +127.0.0.2/);
  await ctl(`unban ${id}`);
  assert.doesNotMatch(await ctl('bans'), /Zoë/);

  const next = await server.connect();
  await next.request('toggle', { x: 0, y: 0 });
  await ctl(`revert ${next.you.id} ${id} --since 1`);
  await ctl(`kick ${next.you.id}`);
  assert.equal((await next.closed).code, 4001);
  assert.equal((await status()).population, 0);
});

test('it speaks to people, and sets who may do what', async (t) => {
  const { server, ctl, status } = await startWithCtl(t);
  const guest = await server.connect();
  await ctl('chat hello --name host');
  await ctl('summon 1 2 3 4');
  await guest.until(() => guest.all('summon').length && guest.all('chat').length);
  assert.equal(guest.all('chat')[0].name, 'host');

  await ctl('access viewer --chat off');
  const { guests, chat } = await status();
  assert.deepEqual([guests, chat], ['viewer', false]);

  const [page, token] = (await ctl('invite editor class')).trim().split('#token=');
  assert.equal(page, server.url);
  assert.equal((await guest.request('auth', { token })).you.role, 'editor');
  await ctl(`revoke ${/^(\d+) +editor .* class$/m.exec(await ctl('invites'))[1]}`);
  await guest.until(() => guest.you.role === 'viewer');

  const [, lock] = /^lock: (\d+)$/m.exec(await ctl('lock -1 -2 3 4'));
  assert.match(await ctl('locks'), new RegExp(`^${lock} +-1 +-2 +3 +4$`, 'm'));
  await ctl(`unlock ${lock}`);
  assert.deepEqual((await status()).locks, []);
});

test('it copies a rectangle to a board with no name given', async (t) => {
  const { ctl } = await startWithCtl(t);
  await ctl('set 0,0 1,0 9,9');
  const link = (await ctl('copy-board 0 0 5 5')).trim();
  assert.equal(
    JSON.parse(outputOf(await lifeboard(['ctl', '--url', link, 'status']))).population,
    2,
  );
});

test('the log of acts has its name', async (t) => {
  const { server, ctl } = await startWithCtl(t);
  await ctl('lock 1 2 3 4');
  await ctl('access viewer --name nightly');
  await until(() => /act: lock x=1 .*named ctl\n.*act: access .*named nightly\n/.test(server.log));
});

test('a link does for both the address and the token', async (t) => {
  const { server, ctl } = await startWithCtl(t, {
    token: 'a 100% &#token',
    args: ['--guests', 'none'],
  });
  const by = (link, ...words) => lifeboard(['ctl', '--url', link.trim(), ...words]);
  outputOf(await by(await ctl('link'), 'stop'));
  const invite = await ctl('invite viewer');
  outputOf(await by(invite, 'export'));
  assertFails(await by(invite, 'stop'), 1, /yours is viewer/);
  outputOf(await by(invite, 'stop', '--admin-token', server.token));
  assertFails(await by(server.url, 'chat', 'hello'), 1, /chat needs the role editor/);
});

test(
  'beside a server it needs only the same variables',
  directOnly('the server prints a link to its own port'),
  async (t) => {
    const server = await startServer(t, { token: null, args: ['--guests', 'none'] });
    const env = { LIFEBOARD_HOST: '0.0.0.0', LIFEBOARD_PORT: server.port };
    assert.equal(outputOf(await lifeboard(['ctl', 'health'], { env })), 'healthy\n');
    assertFails(await lifeboard(['ctl', 'stop'], { env }), 1, /forbidden.*--admin-token/);
    assertFails(await lifeboard(['ctl', 'link'], { env }), 1, /no admin token/);

    // A proxy must not get the token; this one would be the server itself, which refuses CONNECT.
    Object.assign(env, { LIFEBOARD_DATA: server.data, http_proxy: `127.0.0.1:${server.port}` });
    outputOf(await lifeboard(['ctl', 'stop'], { env }));
    assert.ok(server.stdout.includes(outputOf(await lifeboard(['ctl', 'link'], { env }))));
  },
);

test("the default folder's token goes only to this machine", async (t) => {
  const env = { XDG_DATA_HOME: temporaryFolder() };
  const server = await startServer(t, { token: null, data: join(env.XDG_DATA_HOME, 'lifeboard') });
  const stop = (host) =>
    lifeboard(['ctl', '--url', `http://${host}:${server.port}/`, 'stop'], { env });
  outputOf(await stop('127.0.0.1'));
  // To ctl this is some other name, though the resolver takes it for the same address.
  assertFails(await stop('127.1'), 1, /forbidden/);
});

test('a long step shows progress, and Ctrl+C stops it', async (t) => {
  const { server, ctl, status } = await startWithCtl(t);
  await ctl('load -', GLIDER);
  await ctl(`rule ${SLOW_RULE}`);
  const args = ['ctl', '--url', server.url, '--admin-token', ADMIN_TOKEN, 'step', 1e12];
  const stepping = launch(args);
  await until(() => /%: \d+ of 1000000000000/.test(stepping.stderr));
  stepping.child.kill('SIGINT');
  const result = await finish(stepping);
  assert.equal(result.status, 1);
  assert.match(result.stderr, /interrupted/);
  assert.equal(result.stdout, `done, at generation ${(await status()).generation}\n`);

  const orphan = launch(args);
  await until(() => orphan.stderr);
  await server.kill();
  assert.match((await finish(orphan)).stderr, /connection to the server was lost/);
});

test('a stop that waits for a full disk says so', async (t) => {
  const server = await startServer(t, { args: ['--start'] });
  const limitFiles = (size) => execFileSync('prlimit', ['--pid', server.pid, `--fsize=${size}:`]);
  limitFiles(1);
  const stopping = launch(['ctl', '--url', server.adminLink, 'stop']);
  await until(() => /warning: the board cannot be stored .*too large/.test(stopping.stderr));
  limitFiles('unlimited');
  assert.match(outputOf(await finish(stopping)), /^done/);
});

test('each failure is one line with its cause', async (t) => {
  const server = await startServer(t);
  const cases = [
    ['dance', 2, /no command "dance"/],
    ['step many', 2, /GENERATIONS must be a whole number/],
    ['export 1 2', 2, /usage: lifeboard ctl export \[X Y W H\]/],
    ['stop now', 2, /usage/],
    ['paste - 1', 2, /usage/],
    ['set 1', 2, /X,Y/],
    [`set${' 1,1'.repeat(64)}`, 2, /at most 64 words/],
    ['kick 1 --revert', 2, /--revert does not go with/],
    ['clear --if-generation 1', 2, /--if-generation does not go with/],
    ['stop --url localhost', 2, /--url/],
    ['copy-board 0 0 5', 2, /usage/],
    ['picture board.gif', 2, /`picture` writes a PNG/],
    ['timelapse - --json', 2, /cannot share standard output/],
    ['status --board absent', 1, /no board "absent"/],
    ['load absent.rle', 1, /absent.rle: No such file/],
    ['restore absent', 1, /absent.*not_found/],
    ['stop --admin-token guess', 1, /cannot sign in.*--admin-token/],
    [`stop --url https://127.0.0.1:${server.port}/`, 1, /may need http:/],
  ];
  for (const [line, status, pattern] of cases) {
    assertFails(await server.ctl(line.split(' ')), status, pattern);
  }
  // The near end of a connection is a port that is ours, and on which nothing listens.
  const { localPort } = (await openRaw(t, server)).socket;
  const url = `http://127.0.0.1:${localPort}/`;
  assertFails(await server.ctl(['--url', url, 'health']), 1, /Connection refused.*--url/);
});

test(
  'it gives up on a server that is stuck',
  directOnly('a relay answers in its place'),
  async (t) => {
    const server = await startServer(t);
    process.kill(server.pid, 'SIGSTOP');
    const results = await Promise.all([server.ctl(['health']), server.ctl(['stop'])]);
    process.kill(server.pid, 'SIGCONT');
    for (const result of results) assertFails(result, 1, /has not answered in 10 s/);
  },
);

test('it keeps to the path of the page, and reports what answers there', async (t) => {
  const paths = [];
  const other = createServer((request, response) => {
    paths.push(request.url);
    response.writeHead(request.url.endsWith('healthz') ? 503 : 404).end('the disk is full\n');
  }).listen(0, '127.0.0.1');
  t.after(() => other.close());
  await once(other, 'listening');
  const url = `http://127.0.0.1:${other.address().port}/life`;
  assertFails(await lifeboard(['ctl', '--url', url, 'status']), 1, /HTTP 404 for \/life\/ws/);
  assertFails(await lifeboard(['ctl', '--url', url, 'health']), 1, /503.*the disk is full/);
  assert.deepEqual(paths, ['/life/ws', '/life/healthz']);
});
