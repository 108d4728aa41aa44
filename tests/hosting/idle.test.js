// A quiet connection outlives a proxy's timeout. This waits out nginx's real 60 seconds.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { test } from 'node:test';
import { WebSocket, WebSocketServer } from 'ws';

import { connect } from '../support/client.js';
import { startServer } from '../support/server.js';
import { PROXIES, startProxy } from './proxies.js';

test('a quiet connection outlives the timeout at which nginx cuts off a mute server', async (t) => {
  const server = await startServer(t);
  const clients = [];
  for (const name of Object.keys(PROXIES)) {
    const { socketUrl, ca } = await startProxy(t, name, server.port);
    clients.push(await connect(socketUrl, { ca }));
  }

  // This one starts later, so by the time it is cut off the others have been quiet for longer.
  const mute = new WebSocketServer({ host: '127.0.0.1', port: 0 });
  t.after(() => mute.close());
  await once(mute, 'listening');
  const { socketUrl, ca } = await startProxy(t, 'nginx', mute.address().port);
  const control = new WebSocket(socketUrl, { ca });
  await once(control, 'open');
  const opened = performance.now();
  await once(control, 'close', { signal: AbortSignal.timeout(120_000) });
  assert.ok(performance.now() - opened > 55_000, 'it was not the timeout that closed it');

  for (const client of clients) await client.request('sync');
});
