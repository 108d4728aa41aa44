// Keeping order on a public board: access, kick, ban, invites and locks.
import assert from 'node:assert/strict';
import { test } from 'node:test';

import { boardCells } from '../support/cells.js';
import { ADMIN_TOKEN, startServer } from '../support/server.js';

const view = { x: 0, y: 0, w: 64, h: 64 };
const BLOCK = '2o$2o!';
const bearer = (token) => ({ headers: { Authorization: `Bearer ${token}` } });

/** Comes back with a key, and gives the code with which the server closes the connection. */
async function closeCodeOnReturn(server, key, options) {
  const client = await server.connect(options);
  client.send({ type: 'hello', key });
  client.send({ type: 'toggle', x: 30, y: 30 });
  return (await client.closed).code;
}

test('with guests at none, nothing of the board leaves without a token', async (t) => {
  const server = await startServer(t, { args: ['--guests', 'none', '--demo'] });
  const [stranger, admin] = [await server.connect(), await server.admin({ view })];
  const requests = ['pan', 'export', 'overview', 'history', 'sync', 'hello', 'players', 'edits'];
  for (const type of requests) await stranger.refused('forbidden', type, view);
  await admin.request('chat', { text: 'a secret' });
  await admin.request('summon', view);
  await admin.request('speed', { interval_ms: 20 });
  await admin.next('diff');
  await stranger.refused('forbidden', 'auth', { token: 'guess' });
  assert.deepEqual(
    new Set(stranger.messages.map(({ type }) => type)),
    new Set(['welcome', 'error']),
  );
  assert.doesNotMatch(JSON.stringify(stranger.messages), /"(generation|population|seq)"/);

  for (const path of ['pattern.rle', 'metrics']) {
    for (const options of [{}, { method: 'HEAD' }, bearer('guess')]) {
      const response = await server.fetch(`${path}?token=${ADMIN_TOKEN}`, options);
      assert.equal(response.status, 401);
      assert.equal(response.headers.get('WWW-Authenticate'), 'Bearer');
    }
    assert.equal((await server.fetch(path, bearer(ADMIN_TOKEN))).status, 200);
  }
  assert.equal(await (await server.fetch('healthz')).text(), 'ok\n');
});

test('a change of access applies at once, and lasts', async (t) => {
  const server = await startServer(t);
  const [admin, guest] = [await server.admin({ view }), await server.connect({ view })];
  await admin.request('access', { chat: false });
  await guest.refused('forbidden', 'chat', { text: 'hello' });
  await admin.request('access', { guests: 'viewer' });
  await guest.refused('forbidden', 'toggle', { x: 0, y: 0 });
  assert.equal(guest.you.role, 'viewer');

  await admin.request('access', { guests: 'none' });
  await guest.until(() => guest.you.role === 'none');
  const count = guest.messages.length;
  await admin.request('toggle', { x: 0, y: 0 });
  await guest.refused('forbidden', 'sync');
  assert.equal(guest.messages.length, count + 1);

  await server.restart();
  assert.equal((await server.connect()).you.role, 'none');
});

test('a kick closes every connection of the player, who may come back', async (t) => {
  const server = await startServer(t);
  const hello = { key: 'two tabs' };
  const tabs = [await server.connect({ hello }), await server.connect({ hello })];
  await (await server.admin()).request('kick', { player: tabs[0].you.id });
  for (const tab of tabs) assert.equal((await tab.closed).code, 4001);
  await (await server.connect({ hello })).request('toggle', { x: 0, y: 0 });
});

test('a vandal is found, banned and reverted, and stays out after a crash', async (t) => {
  const server = await startServer(t);
  const [admin, artist] = [await server.admin(), await server.connect()];
  const vandal = await server.connect({ hello: { key: 'spray', name: 'vandal' } });
  await artist.request('paste', { pattern: BLOCK, x: 0, y: 0 });
  const art = await boardCells(admin);
  await vandal.request('erase', view);
  await vandal.request('paste', { pattern: BLOCK, x: 500, y: 500 });
  await admin.request('step', { generations: 10 });

  const { edits } = await admin.request('edits', view);
  assert.deepEqual(
    edits.map(({ kind }) => kind),
    ['erase', 'paste'],
  );
  const { player } = edits[0];
  await admin.request('ban', { player, revert: true });
  assert.equal((await vandal.closed).code, 4003);
  assert.deepEqual(await boardCells(admin), art);
  assert.match(server.log, /info .*ban/);

  await server.kill();
  await server.start();
  assert.equal(await closeCodeOnReturn(server, 'spray'), 4003);
  const again = await server.admin();
  assert.deepEqual(await boardCells(again), art);
  const { bans } = await again.request('bans');
  assert.deepEqual(
    bans.map(({ name, address }) => [name, address]),
    [['vandal', null]],
  );

  await again.request('unban', { player });
  assert.equal((await server.connect({ hello: { key: 'spray' } })).you.id, player);
});

test('a ban by address outlasts a new key and a restart, but spares an admin', async (t) => {
  const server = await startServer(t);
  const there = { localAddress: '127.0.0.2' };
  const player = (await server.connect(there)).you.id;
  await (await server.admin()).request('ban', { player, address: true });
  await server.restart();
  assert.equal(await closeCodeOnReturn(server, 'new key', there), 4003);
  assert.deepEqual(await boardCells(await server.connect()), []);

  await (await server.admin(there)).request('unban', { player });
  await (await server.connect(there)).request('toggle', { x: 0, y: 0 });
});

test('an invite carries its role across a restart, until it is revoked', async (t) => {
  const server = await startServer(t, { args: ['--guests', 'none'] });
  const { invite, token } = await (await server.admin()).request('invite', { role: 'operator' });
  const { stderr } = await server.kill('SIGTERM');
  assert.ok(!stderr.includes(token) && !stderr.includes(ADMIN_TOKEN));

  await server.start();
  const [admin, friend] = [await server.admin(), await server.connect({ token })];
  await friend.request('step');
  await friend.refused('forbidden', 'invite', { role: 'admin' });
  assert.equal((await server.fetch('pattern.rle', bearer(token))).status, 200);
  assert.ok(!JSON.stringify(await admin.request('invites')).includes(token));

  await admin.request('revoke', { invite });
  await friend.refused('forbidden', 'export');
  await friend.refused('forbidden', 'auth', { token });
  assert.equal((await server.fetch('pattern.rle', bearer(token))).status, 401);
});

test('no kind of edit by a guest reaches into a lock', async (t) => {
  const server = await startServer(t);
  const area = { x: 10, y: 10, w: 5, h: 5 };
  let [admin, guest] = [await server.admin(), await server.connect()];
  await guest.request('toggle', { x: 10, y: 10 });
  const { lock } = await admin.request('lock', area);
  await admin.request('toggle', { x: 0, y: 0 });
  await guest.refused('forbidden', 'undo');
  const before = await boardCells(admin);

  await server.restart();
  [admin, guest] = [await server.admin(), await server.connect()];
  assert.deepEqual(guest.status.locks, [{ id: lock, ...area }]);
  const edits = [
    ['toggle', { x: 14, y: 14 }],
    ['set', { alive: [[1, 1]], dead: [[10, 10]] }],
    ['paste', { pattern: BLOCK, x: 9, y: 9 }],
    ['erase', view],
    ['fill', view],
    ['move', { ...area, dx: 50, dy: 0 }],
    ['move', { x: 0, y: 0, w: 1, h: 1, dx: 12, dy: 12 }],
  ];
  for (const [type, fields] of edits) await guest.refused('forbidden', type, fields);
  assert.deepEqual(await boardCells(admin), before);

  await guest.request('toggle', { x: 15, y: 14 });
  await admin.request('toggle', { x: 12, y: 12 });
  await admin.request('unlock', { lock });
  await guest.request('erase', view);
});

test('guessing tokens over HTTP runs into the limit', async (t) => {
  const server = await startServer(t);
  const statuses = [];
  for (let i = 0; i < 15; i++) statuses.push((await server.fetch('metrics', bearer(i))).status);
  assert.deepEqual([statuses[0], statuses.at(-1)], [401, 429]);
});
