// Beside hundreds of sockets the library seldom polls, and the server finds work for it instead.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { test } from 'node:test';

import { boardCells } from '../support/cells.js';
import { UNLIMITED, startServer } from '../support/server.js';

const BYSTANDERS = 400;

async function startCrowdedServer(t) {
  const server = await startServer(t, { args: UNLIMITED });
  const bystanders = await Promise.all(Array.from({ length: BYSTANDERS }, () => server.connect()));
  return { server, bystanders };
}

test('in a crowd, long messages cross both ways, also to a client that stalls', async (t) => {
  const { server } = await startCrowdedServer(t);
  const view = { x: 0, y: 0, w: 256, h: 256 };
  const [admin, viewer] = [await server.admin(), await server.connect({ view })];
  viewer.stall();
  for (let i = 0; i < 3; i++)
    await admin.request('fill', { ...view, padding: ' '.repeat(500_000) });
  viewer.resume();
  await viewer.request('sync');
  assert.deepEqual(viewer.live, await boardCells(admin));
});

test('in a crowd, pings, pages, chat and closes from either side all get through', async (t) => {
  const { server, bystanders } = await startCrowdedServer(t);
  const [leaver, kicked, ...rest] = bystanders;
  const admin = await server.admin();
  admin.socket.ping();
  await Promise.all([once(admin.socket, 'pong'), admin.request('chat', { text: 'hello' })]);
  await Promise.all(rest.map((client) => client.until(() => client.all('chat').length)));
  assert.match(await (await server.fetch('')).text(), /<\/html>/);

  leaver.socket.close(1000);
  assert.equal((await leaver.closed).code, 1000);
  await admin.request('kick', { player: (await kicked.request('hello')).you.id });
  assert.equal((await kicked.closed).code, 4001);

  await server.kill('SIGTERM');
  for (const client of rest) assert.equal((await client.closed).code, 1001);
});
