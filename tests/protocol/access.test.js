// Who is who, across restarts and backups: ids, invites and the admin token.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';

import { assertFails, outputOf } from '../support/outcome.js';
import { lifeboard, temporaryFolder } from '../support/process.js';
import { startServer } from '../support/server.js';

test('no id is given out twice, after a stop or a kill', async (t) => {
  const server = await startServer(t);
  const ids = [];
  for (const signal of ['SIGTERM', 'SIGKILL', 'SIGKILL', 'SIGTERM']) {
    const client = await server.connect();
    ids.push((await client.request('hello')).you.id);
    await client.request('chat', { text: 'only passing' });
    await server.kill(signal);
    await server.start();
  }
  assert.deepEqual(ids.slice(0, 2), [1, 2]);
  assert.ok(ids[1] < ids[2] && ids[2] < ids[3], String(ids));
});

test('a backup suspends invites above editor until an admin confirms each', async (t) => {
  const original = await startServer(t);
  const admin = await original.admin();
  const invites = {};
  for (const role of ['editor', 'operator', 'admin']) {
    invites[role] = await admin.request('invite', { role });
  }
  const data = temporaryFolder();
  outputOf(await lifeboard(['backup', '--data', original.data, join(data, 'board.sqlite')]));

  const server = await startServer(t, { data });
  const signIn = async (role) =>
    (await server.connect()).request('auth', { token: invites[role].token });
  assert.match(server.log, /suspended/);
  assert.equal((await signIn('editor')).you.role, 'editor');
  await assert.rejects(signIn('admin'), { code: 'conflict', message: /suspended/ });
  assert.match(outputOf(await server.ctl(['invites'])), /^2 +operator +\S+ +yes/m);

  outputOf(await server.ctl(['confirm-invite', invites.operator.invite]));
  assert.equal((await signIn('operator')).you.role, 'operator');
  await server.restart();
  assert.equal((await signIn('operator')).you.role, 'operator');
  await assert.rejects(signIn('admin'), { code: 'conflict' });
  assertFails(await server.ctl(['confirm-invite', 99]), 1, /no invite 99/);
});

test('a generated admin token can be replaced for good, and a chosen one cannot', async (t) => {
  const server = await startServer(t, { token: null });
  const stored = () => readFileSync(join(server.data, 'admin-token'), 'utf8').trim();
  const old = stored();
  const holder = await server.connect({ token: old });
  const link = outputOf(await server.ctl(['replace-token']));
  assert.equal(link, `${server.url}#token=${stored()}\n`);
  await assert.rejects(holder.request('saves'), { code: 'forbidden' });
  await server.restart();
  await assert.rejects(server.connect({ token: old }), { code: 'forbidden' });
  await server.connect({ token: stored() });

  const chosen = await startServer(t);
  assertFails(await chosen.ctl(['replace-token']), 1, /--admin-token/);
});

test('ctl names its own command when it has no role', async (t) => {
  const server = await startServer(t, { args: ['--guests', 'none'] });
  assertFails(
    await lifeboard(['ctl', '--url', server.url, 'status']),
    1,
    /: status needs the role viewer/,
  );
});
