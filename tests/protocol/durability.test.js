// The real binary under kills, a full disk and damaged files, and its backups.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';

import { boardCells, GLIDER } from '../support/cells.js';
import { directOnly } from '../support/front.js';
import { assertFails, outputOf } from '../support/outcome.js';
import { lifeboard, temporaryFolder, until } from '../support/process.js';
import { SEED, seeded } from '../support/random.js';
import { startServer, UNLIMITED } from '../support/server.js';

const STORE = 'board.sqlite';
const KILLS = 50;

/** Edit number n is a block, which never changes, in a place of its own. */
function blockOf(n) {
  const [x, y] = [(n % 250) * 4, Math.floor(n / 250) * 4];
  return [0, 1, 2, 3].map((i) => [x + (i % 2), y + (i >> 1)]);
}

/** The numbers of the blocks on the board, each of which must be whole. */
async function blocksOn(client) {
  const counts = new Map();
  for (const [x, y] of await boardCells(client)) {
    const n = (y >> 2) * 250 + (x >> 2);
    counts.set(n, (counts.get(n) ?? 0) + 1);
  }
  for (const [n, count] of counts) assert.equal(count, 4, `block ${n} is not whole`);
  return new Set(counts.keys());
}

/** Sends blocks, and notes what is acked, until the connection goes or it is told to stop. */
class Load {
  sent = 0;
  acked = new Set();
  generation = 0;
  isOn = true;

  async edit(client) {
    while (this.isOn) {
      const n = this.sent++;
      const reply = await client.ask('set', { alive: blockOf(n) }).catch(() => null);
      if (!reply) return;
      assert.equal(reply.type, 'ack', reply.message);
      this.acked.add(n);
      this.generation = Math.max(this.generation, reply.generation);
    }
  }

  assertKeptIn(blocks, message) {
    assert.deepEqual(
      [...this.acked].filter((n) => !blocks.has(n)),
      [],
      message,
    );
  }
}

test(`every acked edit is there after each of ${KILLS} kills under load`, async (t) => {
  const random = seeded(SEED);

  // So small a budget keeps checkpoints, tidying and WAL checkpoints going throughout.
  const args = [...UNLIMITED, '--interval-ms', 2, '--start', '--max-history', '64K'];
  const server = await startServer(t, { args });
  const load = new Load();
  for (let kill = 0; kill < KILLS; kill++) {
    const [admin, guest] = [await server.admin(), await server.connect()];
    const where = `seed ${SEED}, after ${kill} kills`;
    load.assertKeptIn(await blocksOn(admin), where);
    assert.ok(admin.status.generation >= load.generation, where);

    const bystander = (await (await server.connect()).request('hello')).you.id;
    const target = load.acked.size + 1 + random(40);
    const editors = [admin, guest, guest, guest].map((client) => load.edit(client));
    await guest.until(() => load.acked.size >= target);
    // A revert of a bystander's edits changes no cell, but takes every step of one that does.
    const [revert, save] = [
      { type: 'revert', players: [bystander] },
      { type: 'save', name: 'now' },
    ];
    admin.send([revert, save, { type: 'start' }][random(3)]);
    await sleep(random(8));
    await server.kill();
    await Promise.all(editors);
    await server.start();
  }
  load.assertKeptIn(await blocksOn(await server.admin()), `seed ${SEED}`);
});

test('a killed running board resumes from at most two seconds earlier', async (t) => {
  const server = await startServer(t, { args: ['--interval-ms', 10] });
  const admin = await server.admin({ view: { x: 0, y: 0, w: 1, h: 1 } });
  await admin.request('paste', { pattern: GLIDER, x: 0, y: 0 });
  await admin.request('start');
  await admin.until(() => admin.frame.generation >= 260);
  await server.kill();

  const { status } = await (await server.start()).connect();
  assert.ok(status.running);
  assert.ok(status.generation >= admin.frame.generation - 200, `${status.generation}`);
  assert.equal(status.population, 5);
});

test(
  'a full disk refuses edits and is reported, and all recovers once there is room',
  directOnly("a relay's health is its own"),
  async (t) => {
    const server = await startServer(t, { args: ['--interval-ms', 10, '--start'] });
    const limitFiles = (size) =>
      execFileSync('prlimit', [`--pid=${server.pid}`, `--fsize=${size}:`]);
    const client = await server.connect({ view: { x: 0, y: 0, w: 64, h: 64 } });
    await client.request('set', { alive: blockOf(0) });

    limitFiles(1);
    assert.match(await client.refused('storage', 'set', { alive: blockOf(1) }), /too large/);
    assert.match(client.status.storage_error, /too large/);
    const sick = await server.fetch('healthz');
    assert.equal(sick.status, 503);
    assert.match(await sick.text(), /too large/);
    const { generation } = client.frame;
    await client.until(() => client.frame.generation > generation + 10);
    assert.deepEqual(client.live, blockOf(0));
    const stopped = (await server.admin()).request('stop');
    await client.until(() => !client.status.running);

    limitFiles('unlimited');
    await stopped;
    await client.until(() => !client.status.storage_error);
    assert.equal((await server.fetch('healthz')).status, 200);
    await client.request('set', { alive: blockOf(2) });
    await server.kill();
    assert.deepEqual(await blocksOn(await (await server.start()).connect()), new Set([0, 2]));
  },
);

test('a second server on the folder, or one on a damaged file, is refused by name', async (t) => {
  const server = await startServer(t);
  const path = join(server.data, STORE);
  const args = ['serve', '--port', 0, '--data', server.data, '--admin-token', server.token];
  const serve = (...more) => lifeboard([...args, ...more]);
  assertFails(await serve(), 1, /board\.sqlite: its folder is in use by another server/);
  await (await server.connect()).request('toggle', { x: 0, y: 0 });
  await server.stop();

  const damaged = readFileSync(path).fill(0x55, 4096 * 2, 4096 * 5);
  writeFileSync(path, damaged);
  assertFails(await serve('--fresh'), 1, /board\.sqlite: the file is damaged/);
  assert.deepEqual(readFileSync(path), damaged);
});

test('a damaged WAL is refused, and the way to carry on that the error names works', async (t) => {
  const server = await startServer(t);
  const admin = await server.admin();
  for (let x = 0; x < 20; x++) await admin.request('toggle', { x, y: 0 });
  await admin.request('access', { guests: 'none' });
  await server.kill();
  const wal = join(server.data, `${STORE}-wal`);
  const damaged = readFileSync(wal);
  damaged[damaged.length >> 1] ^= 1;
  writeFileSync(wal, damaged);

  const refusal = /-wal is damaged.* an empty file called accept-loss in that folder/;
  const copy = join(temporaryFolder(), STORE);
  assertFails(await lifeboard(['serve', '--port', 0, '--data', server.data]), 1, refusal);
  assertFails(await lifeboard(['backup', '--data', server.data, copy]), 1, refusal);
  assert.deepEqual(readFileSync(wal), damaged);

  writeFileSync(join(server.data, 'accept-loss'), '');
  const { status } = await (await server.start()).admin();
  assert.ok(status.population > 0 && status.population < 20);
  assert.match(server.log, /carrying on without any changes that were lost/);
});

test('a board starts on a disk with no room for its admin token', async (t) => {
  const { data } = await startServer(t);
  const copy = temporaryFolder();
  outputOf(await lifeboard(['backup', '--data', data, join(copy, STORE)]));

  const server = await startServer(t, {
    data: copy,
    token: null,
    wrapper: ['prlimit', '--fsize=0'],
  });
  const [, token] = /#token=(\w+)/.exec(server.stdout);
  assert.equal((await server.connect({ token })).you.role, 'admin');
  assert.match(server.log, /this admin token lasts only until the server stops/);
});

test('the log says once that the invites of a backup are suspended', async (t) => {
  const original = await startServer(t);
  const admin = await original.admin();
  for (const role of ['editor', 'operator', 'admin']) await admin.request('invite', { role });
  const data = temporaryFolder();
  outputOf(await lifeboard(['backup', '--data', original.data, join(data, STORE)]));

  const server = await startServer(t, { data });
  await (await server.connect()).request('toggle', { x: 0, y: 0 });
  assert.match(server.log, /is a backup.* suspended: 2 in all.*lifeboard ctl confirm-invite ID/);
  assert.doesNotMatch((await server.restart()).log, /suspended/);
});

test('a backup of a board under load is whole, and holds all that was acked before it', async (t) => {
  const args = [...UNLIMITED, '--interval-ms', 2, '--start', '--max-history', '64K'];
  const server = await startServer(t, { args });
  const client = await server.connect();
  const load = new Load();
  const editors = [1, 2, 3, 4].map(() => load.edit(client));
  await until(() => load.acked.size > 200);

  const data = temporaryFolder();
  const backup = () => lifeboard(['backup', '--data', server.data, join(data, STORE)]);
  const before = [...load.acked];
  outputOf(await backup());
  load.isOn = false;
  await Promise.all(editors);
  assertFails(await backup(), 1, /exists already/);
  assert.deepEqual(readdirSync(data), [STORE]);
  assert.equal(statSync(join(data, STORE)).mode & 0o077, 0);

  const blocks = await blocksOn(await (await startServer(t, { data })).connect());
  assert.ok(before.every((n) => blocks.has(n)));
  assert.equal(blocks.size, Math.max(...blocks) + 1, 'the edits are those up to some moment');
});

test('a backup says what it cannot read or write', async () => {
  const folder = temporaryFolder();
  const backup = (...args) => lifeboard(['backup', '--data', folder, ...args]);
  assertFails(await backup(join(folder, 'copy')), 1, /board\.sqlite: No such file/);
  writeFileSync(join(folder, STORE), 'not a database, though long enough to be taken for one');
  assertFails(await backup(join(folder, 'copy')), 1, /board\.sqlite: the file is damaged/);
  assertFails(await backup(), 2, /FILE/);
});

test('a stopped, untouched board writes nothing and takes no processor time', async (t) => {
  const server = await startServer(t);
  const admin = await server.admin({ view: { x: 0, y: 0, w: 64, h: 64 } });
  await admin.request('paste', { pattern: GLIDER, x: 0, y: 0 });
  await admin.request('step');

  // The user and system time that `ps` shows, and the times that `ls -l` shows.
  const activity = () => [
    ...readFileSync(`/proc/${server.pid}/stat`, 'utf8').split(') ')[1].split(' ').slice(11, 13),
    ...readdirSync(server.data).map((name) => statSync(join(server.data, name)).mtimeMs),
  ];
  await until(async () => {
    const before = activity().join();
    await sleep(1100); // longer than any of the board's own intervals
    return activity().join() === before;
  }, 'a second of silence');
});
