// The budget, the largest edit and protected colours, over the socket.
import assert from 'node:assert/strict';
import { test } from 'node:test';

import { GLIDER } from '../support/cells.js';
import { startServer } from '../support/server.js';

const WEEK_MS = 7 * 24 * 3600 * 1000;

test('a vandal can wipe only their own cells, and only within their budget', async (t) => {
  const server = await startServer(t);
  const admin = await server.connect({ token: server.token, hello: { color: 1 } });
  await admin.request('paste', { pattern: GLIDER, x: 0, y: 0 });
  const rules = { budget_cells: 12, protect_colors: true, max_edit_cells: 8 };
  await admin.request('configure', { ...rules, budget_refill_ms: WEEK_MS });
  assert.equal((await admin.request('budget')).budget, undefined);

  const guest = await server.connect({ hello: { color: 2 } });
  const everything = { x: -1e6, y: -1e6, w: 2e6, h: 2e6 };
  assert.deepEqual((await guest.request('budget')).budget, { cells: 12 });
  assert.match(await guest.refused('forbidden', 'erase', everything), /other colours/);
  const large = await guest.refused('too_large', 'paste', { pattern: '9o!', x: 0, y: 9 });
  assert.match(large, /largest edit/);

  const glider = { pattern: GLIDER, x: 63, y: 63 };
  assert.deepEqual((await guest.request('paste', glider)).budget, { cells: 7 });
  assert.deepEqual((await guest.request('erase', everything)).budget, { cells: 2 });
  assert.equal((await admin.request('overview')).population, 5);
  const early = await guest.ask('paste', glider);
  assert.equal(early.code, 'rate_limited');
  assert.equal(Math.round(early.retry_ms / (WEEK_MS / 12)), 3);
});
