// Sandboxes in the real binary: routes, threads, files and flags.
import assert from 'node:assert/strict';
import { readdirSync } from 'node:fs';
import { test } from 'node:test';

import { until } from '../support/process.js';
import { ADMIN_TOKEN, startServer, UNLIMITED } from '../support/server.js';

const GLIDER = 'bo$2bo$3o!';

const create = (maker) => maker.request('create_board', { sandbox: true, pattern: GLIDER });

test('a sandbox outlasts a connection but not the server, and has no file', async (t) => {
  const server = await startServer(t, { args: ['--guests', 'viewer'] });
  const { board, token } = await create(await server.connect());
  const first = await server.connect({ board, token });
  await first.request('step', { generations: 400 });
  first.socket.terminate();
  const second = await server.connect({ board, token });
  assert.equal((await second.request('sync')).generation, 400);
  await second.request('rewind', { generation: 0 });

  const download = (bearer) =>
    server.fetch(`b/${board}/pattern.rle`, { headers: { Authorization: `Bearer ${bearer}` } });
  assert.ok((await (await download(token)).text()).includes(GLIDER));
  assert.equal((await download(ADMIN_TOKEN)).status, 401);
  assert.ok(!readdirSync(server.data).includes('boards'));
  await server.restart();
  assert.equal((await server.fetch(`b/${board}/`)).status, 404);
});

test('sandboxes that run flat out come, give way and go', async (t) => {
  const args = [...UNLIMITED, '--max-sandboxes', 8, '--sandbox-idle-ms', 1000];
  const server = await startServer(t, { args });
  const maker = await server.connect();
  for (let round = 0; round < 5; round++) {
    const owners = [];
    for (let i = 0; i < 4; i++) {
      const { board, token } = await create(maker);
      const owner = await server.connect({ board, token });
      await owner.request('speed', { interval_ms: 0 });
      await owner.request('start');
      owners.push(owner);
    }
    owners.forEach(({ socket }) => socket.terminate());
    await until(async () => (await server.metric('lifeboard_sandboxes_running')) === 0);
  }
  await until(async () => (await server.metric('lifeboard_sandboxes')) === 0);
});
