// Many boards in the real binary: routes, threads, files, kills, backups and `ctl`.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import {
  copyFileSync,
  cpSync,
  readdirSync,
  readFileSync,
  rmSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';

import WebSocket from 'ws';

import { Client } from '../support/client.js';
import { assertFails, outputOf } from '../support/outcome.js';
import { fileWith, lifeboard, ROOT, temporaryFolder, until } from '../support/process.js';
import { startServer, UNLIMITED } from '../support/server.js';

const GLIDER = 'bo$2bo$3o!';

const fileOf = (server, name) => join(server.data, 'boards', name, 'board.sqlite');
const create = async (server, fields) => (await server.connect()).request('create_board', fields);
const list = async (server) =>
  (await (await server.admin()).request('boards', { sort: 'name' })).boards;
const namesOf = (boards) => boards.map(({ name }) => name);

test('a board has the routes beneath its own path, asleep or awake', async (t) => {
  const server = await startServer(t, { args: ['--board-idle-ms', '0'] });
  const { board, token } = await create(server, { pattern: GLIDER, guests: 'none' });
  assert.match(board, /^[a-z0-9]{20,40}$/);
  const fetchAt = (route, options) => server.fetch(`b/${board}${route}`, options);

  assert.equal(await (await fetchAt('/')).text(), await (await server.fetch('')).text());
  const moved = await fetchAt('', { redirect: 'manual' });
  assert.deepEqual([moved.status, moved.headers.get('location')], [308, `${board}/`]);
  assert.equal((await fetchAt('/pattern.rle')).status, 401);
  const headers = { Authorization: `Bearer ${token}` };
  assert.match(await (await fetchAt('/pattern.rle', { headers })).text(), /bo\$2bo\$3o!/);
  assert.equal((await server.fetch('pattern.rle', { headers })).status, 401);
  assert.equal((await fetchAt('/healthz')).status, 200);
  const metrics = await (await server.fetch('metrics')).text();
  assert.ok(metrics.includes('\nlifeboard_boards 1\n') && !metrics.includes(board));

  for (const path of [
    'b/none/',
    'b/none',
    'b/none/pattern.rle',
    'b/',
    'b/UP/',
    `b/${'a'.repeat(99)}/`,
  ]) {
    assert.equal((await server.fetch(path)).status, 404, path);
  }
  assert.match(await (await server.fetch('b/none/')).text(), /href="\.\.\/\.\.\/"/);
  await assert.rejects(server.connect({ board: 'none' }), { statusCode: 404 });

  // What is sent while the board wakes is answered in order.
  await until(async () => (await server.metric('lifeboard_boards_loaded')) === 0);
  const eager = new Client(new WebSocket(server.socketUrl.replace(/ws$/, `b/${board}/ws`)));
  await once(eager.socket, 'open');
  eager.send({ type: 'auth', token });
  await eager.request('delete_board');
  assert.equal((await eager.closed).code, 4004);
  assert.equal((await fetchAt('/')).status, 404);
  await until(() => readdirSync(join(server.data, 'boards')).length === 0);
});

test('boards that come and go at once, on few threads, all keep what was acked', async (t) => {
  const server = await startServer(t, { args: [...UNLIMITED, '--board-idle-ms', '0'] });
  const names = Array.from({ length: 12 }, (_, i) => `board-${i + 10}`);
  await Promise.all(
    names.map(async (board) => {
      const { token } = await create(server, { name: board, pattern: '3o!' });
      for (let visit = 1; visit <= 3; visit++) {
        const owner = await server.connect({ board, token });
        await owner.request('paste', { pattern: '2o$2o!', x: 10 * visit, y: 0 });
        await owner.request('speed', { interval_ms: 1 });
        await owner.request('start');
        await owner.close();
      }
    }),
  );
  await server.kill();
  await server.start();
  for (const { name, population, running } of await list(server)) {
    assert.deepEqual({ population, running }, { population: 15, running: true });
    assert.equal((await server.connect({ board: name })).status.population, 15);
  }
  assert.deepEqual(namesOf(await list(server)), names);
});

test('a board that has used its processor time stops alone, and a step is cut short', async (t) => {
  const server = await startServer(t, { args: ['--board-cpu-ms', '400', '--start'] });
  const [runner, stepper] = await Promise.all(
    ['runner', 'stepper'].map(async (board) => {
      const { token } = await create(server, { name: board, rule: 'B2/S:T256,256' });
      const owner = await server.connect({ board, token });
      await owner.request('fill', { x: -64, y: -64, w: 128, h: 128, density: 20 });
      return owner;
    }),
  );
  await runner.request('speed', { interval_ms: 0 });
  await runner.request('start');
  assert.ok((await stepper.request('step', { generations: 1e12 })).generation < 1e12);
  for (const owner of [runner, stepper]) {
    await owner.until(() => /processor time/.test(owner.status.reason) && !owner.status.running);
    await owner.refused('rate_limited', 'start');
  }
  assert.ok((await server.connect()).status.running);
});

test('a kill while boards are created, copied and deleted leaves each whole or gone', async (t) => {
  const server = await startServer(t, { args: UNLIMITED });
  await (await server.admin()).request('paste', { pattern: GLIDER, x: 0, y: 0 });
  const [made, deleted, doomed] = [new Map(), new Set(), new Set()];
  for (let round = 0; round < 3; round++) {
    const admin = await server.admin();
    const note = (request, record) => request.then(record, () => {});
    const creations = Array.from({ length: 6 }, (_, i) =>
      note(admin.request('create_board', i % 2 ? { copy: true } : { pattern: GLIDER }), (ack) =>
        made.set(ack.board, ack.token),
      ),
    );
    await creations[round];
    const deletions = [...made.keys()]
      .filter((board) => !doomed.has(board))
      .slice(0, 2)
      .map((board) => {
        doomed.add(board);
        return note(admin.request('delete_board', { board }), () => deleted.add(board));
      });
    if (round > 0) await Promise.race(deletions);
    await server.kill();
    await Promise.all([...creations, ...deletions]);
    await server.start();

    const names = namesOf(await list(server));
    assert.deepEqual(readdirSync(join(server.data, 'boards')).sort(), names);
    for (const board of made.keys()) assert.ok(doomed.has(board) || names.includes(board));
    for (const board of names) {
      assert.ok(!deleted.has(board));
      assert.equal((await server.connect({ board, token: made.get(board) })).status.population, 5);
    }
  }
});

test('a damaged board is left alone, and the others serve and are backed up', async (t) => {
  const server = await startServer(t);
  for (const name of ['bad', 'good', 'missing']) await create(server, { name, listed: true });
  await server.stop();
  const damaged = readFileSync(fileOf(server, 'bad')).fill(0xaa, 4096, 3 * 4096);
  writeFileSync(fileOf(server, 'bad'), damaged);
  rmSync(fileOf(server, 'missing'));
  await server.start();

  for (const board of ['bad', 'missing']) {
    await assert.rejects(server.connect({ board }), /1011 this board cannot be opened/);
    assert.equal((await server.fetch(`b/${board}/pattern.rle`)).status, 503);
  }
  await (await server.connect({ board: 'good' })).request('toggle', { x: 0, y: 0 });
  assert.equal((await server.fetch('healthz')).status, 200);
  assert.deepEqual(namesOf((await (await server.connect()).request('boards')).boards), ['good']);
  assert.deepEqual(
    (await list(server)).map((each) => each.damaged),
    [true, false, true],
  );
  assert.match(server.log, /error board bad: .*damaged/);
  assert.deepEqual(readFileSync(fileOf(server, 'bad')), damaged);

  const data = temporaryFolder();
  assertFails(
    await lifeboard(['backup', '--data', server.data, join(data, 'board.sqlite')]),
    1,
    /has all boards but 2/,
  );
  assert.deepEqual(namesOf(await list(await startServer(t, { data }))), ['good']);
  outputOf(await server.ctl(['delete-board', 'bad']));
  assert.equal(await server.metric('lifeboard_boards_damaged'), 1);
});

test('one backup restores the site, and its makers can confirm their invites', async (t) => {
  const server = await startServer(t);
  const { token } = await create(server, { name: 'awake', title: 'Awake', pattern: GLIDER });
  await create(server, { name: 'asleep', pattern: '3o!' });
  const owner = await server.connect({ board: 'awake', token });
  const helper = await owner.request('invite', { role: 'owner' });
  await owner.request('step', { generations: 4 });
  const backups = temporaryFolder();
  const backup = join(backups, 'site.sqlite');
  outputOf(await lifeboard(['backup', '--data', server.data, backup]));
  assert.deepEqual(readdirSync(backups), ['site.sqlite']);

  const data = temporaryFolder();
  copyFileSync(backup, join(data, 'board.sqlite'));
  const restored = await startServer(t, { data });
  const maker = await restored.connect({ board: 'awake', token });
  assert.deepEqual([maker.status.title, maker.status.generation], ['Awake', 4]);
  await maker.request('rewind', { generation: 1 });
  await assert.rejects(restored.connect({ board: 'awake', token: helper.token }), {
    code: 'conflict',
  });
  await maker.request('confirm_invite', { invite: helper.invite });
  await restored.connect({ board: 'awake', token: helper.token });
  outputOf(await restored.ctl(['delete-board', 'asleep']));
  await restored.restart();
  assert.deepEqual(namesOf(await list(restored)), ['awake']);

  // Over a folder that is in use, it brings back only the boards that are missing.
  await restored.stop();
  copyFileSync(backup, join(data, 'board.sqlite'));
  await restored.start();
  assert.deepEqual(
    (await list(restored)).map(({ name, generation }) => [name, generation]),
    [
      ['asleep', 0],
      ['awake', 1],
    ],
  );
});

test('a released data folder is the main board, and the flags turn the others off or expire them', async (t) => {
  const data = temporaryFolder();
  cpSync(join(ROOT, 'tests/unit/store/version1.sqlite'), join(data, 'board.sqlite'));
  const server = await startServer(t, { data });
  const admin = await server.admin();
  await admin.request('create_board', { name: 'new', copy: true });
  await admin.request('create_board', { name: 'old' });
  const copy = await server.admin({ board: 'new' });
  assert.ok(admin.status.population > 0);
  assert.equal(copy.status.rule, admin.status.rule);

  await server.restart(['--max-boards', '0']);
  await (await server.admin()).refused('forbidden', 'create_board');
  assert.equal((await server.fetch('b/new/')).status, 404);
  utimesSync(fileOf(server, 'old'), new Date(0), new Date(0));
  await server.restart([]);
  await until(async () => (await server.fetch('b/old/')).status === 404);
  assert.deepEqual(namesOf(await list(server)), ['new']);
});

test('ctl unsets a title and a season save with an empty value', async (t) => {
  const server = await startServer(t);
  const ctl = async (...args) => outputOf(await server.ctl(args));
  const status = async () => JSON.parse(await ctl('status'));
  await ctl('save', 'opening');
  await ctl('configure', '--season-save', 'opening');
  await ctl('describe-board', '--title', 'Park');
  const before = await status();
  assert.deepEqual([before.title, before.settings.season_save], ['Park', 'opening']);

  await ctl('configure', '--season-save', '');
  await ctl('describe-board', '--title', '');
  const after = await status();
  assert.deepEqual([after.title, after.settings.season_save], [undefined, '']);
});

test('ctl makes, drives, lists and deletes boards', async (t) => {
  const server = await startServer(t);
  const ctl = async (...args) => outputOf(await server.ctl(args, { input: GLIDER })).trim();
  const asHolderOf = async (link, ...args) =>
    outputOf(await lifeboard(['ctl', '--url', link, ...args])).trim();

  const link = await ctl(
    'create-board',
    'lesson',
    '--from',
    '-',
    '--title',
    'Ships',
    '--listed',
    'on',
  );
  assert.ok(link.startsWith(`${server.url}b/lesson/#token=`));
  await asHolderOf(link, 'step', '4');
  await asHolderOf(link, 'describe-board', '--template', 'on');
  assert.ok(
    (await ctl('--board', 'lesson', 'invite', 'editor')).startsWith(`${server.url}b/lesson/#`),
  );
  const part = await asHolderOf(link, 'copy-board', 'part', '0', '0', '1', '1');
  assert.ok(part.startsWith(`${server.url}b/part/#token=`));

  const copy = await asHolderOf(`${server.url}b/lesson/`, 'take-copy', 'key', '--name', 'Pupil');
  const [, name] = /\/b\/(\w+)\//.exec(copy);
  assert.equal(JSON.parse(await asHolderOf(copy, 'status')).generation, 4);
  assert.match(await asHolderOf(link, 'copies'), new RegExp(`^${name} .* Pupil$`, 'm'));
  await asHolderOf(link, 'show-copy', name);
  await asHolderOf(part, 'delete-board');
  await ctl('delete-board', name);
  assert.match(
    await ctl('boards', '--sort', 'size'),
    /^name +online .* created +used .*\nlesson .* Ships$/,
  );
  assertFails(await server.ctl(['delete-board']), 1, /main board cannot be deleted/);
  assertFails(await server.ctl(['--board', 'part', 'status']), 1, /404/);
});

test('a pattern too large to expand is outlined, made a board, copied and served at the start', async (t) => {
  const levels = Array.from({ length: 22 }, (_, i) => `${i + 4} ${`${i + 1} `.repeat(4)}`);
  const pattern = `[M2]\n#R B3/S23\n**$**$\n${levels.join('\n')}\n`;
  const population = 4 * 4 ** 22;
  const server = await startServer(t, { args: ['--pattern', fileWith(pattern)] });
  const guest = await server.connect();
  assert.equal(guest.status.population, population);
  assert.match(await (await server.fetch('pattern.rle')).text(), /\bmc\b/);

  await guest.refused('too_large', 'parse', { pattern });
  const { cells, bounds, picture } = await guest.request('parse', { pattern, outline: true });
  const side = 2 ** 25 - 6;
  assert.deepEqual([cells, bounds], [undefined, { x: 0, y: 0, w: side, h: side }]);
  assert.deepEqual([picture.population, picture.level], [population, 17]);

  for (const fields of [{ pattern }, { copy: true }]) {
    const { board, token } = await guest.request('create_board', fields);
    const owner = await server.connect({ board, token });
    await owner.request('step', { generations: 2 ** 40 });
    assert.equal((await owner.request('overview')).population, population);
  }
  await guest.refused('too_large', 'create_board', { pattern, rule: 'B3/S23:T99999999,99999999' });
});

test('a board that is damaged within a backup leaves the others serving', async (t) => {
  const server = await startServer(t);
  await create(server, { name: 'sound', pattern: GLIDER });
  await create(server, { name: 'spoilt', title: 'A rare title' });
  const data = temporaryFolder(t);
  const file = join(data, 'board.sqlite');
  outputOf(await lifeboard(['backup', '--data', server.data, file]));
  const bytes = readFileSync(file);
  bytes[bytes.indexOf('A rare title')] ^= 1;
  writeFileSync(file, bytes);

  const restored = await startServer(t, { data });
  assert.deepEqual(
    (await list(restored)).map(({ name, damaged }) => [name, damaged]),
    [
      ['sound', false],
      ['spoilt', true],
    ],
  );
  assert.match(await (await restored.fetch('b/sound/pattern.rle')).text(), /bo\$2bo\$3o!/);
});
