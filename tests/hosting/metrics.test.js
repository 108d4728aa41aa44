// docs/hosting.md lists exactly the metrics that the server has.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';

import { ROOT } from '../support/process.js';
import { startServer } from '../support/server.js';

test('every metric is documented, and no other', async (t) => {
  const server = await startServer(t);
  const served = (await (await server.fetch('metrics')).text()).match(/(?<=^# TYPE )\w+/gm);
  const page = readFileSync(join(ROOT, 'docs/hosting.md'), 'utf8');
  const table = /^\| Metric .*?\n\n/ms.exec(page)[0];
  const documented = table.match(/(?<=`)\w+(?=`)/g);
  assert.deepEqual(documented.sort(), served.map((name) => name.replace('lifeboard_', '')).sort());
});
