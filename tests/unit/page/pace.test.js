// Speeds, distant generations, and counts as they are written and read.
import assert from 'node:assert/strict';
import test from 'node:test';

import { parseCount } from '../../../web-client/model/counts.js';
import { formatShort } from '../../../web-client/model/format.js';
import { Scope } from '../../../web-client/model/scope.js';
import { faster, slower, SPEEDS } from '../../../web-client/model/speeds.js';
import { Accelerator, generationSeeker } from '../../../web-client/session/pace.js';
import { until } from '../../support/process.js';
import { startServer } from '../../support/server.js';
import { connect, createDeps } from './sessions.js';

test('a count is read in any of the usual forms, or refused', () => {
  for (const text of [
    '1000000',
    '1,000,000',
    ' 1 000 000',
    '1e6',
    '1E+6',
    '10^6',
    '1x10^6',
    '1M',
  ]) {
    assert.equal(parseCount(text), 1e6, text);
  }
  assert.deepEqual(['0', '2**30', '2^52', '1.1k'].map(parseCount), [0, 2 ** 30, 2 ** 52, 1100]);
  for (const text of ['', 'many', '-1', '1.5', '1,00', '1.000', '0x10', '2^']) {
    assert.throws(() => parseCount(text), /whole number/, text);
  }
  for (const text of ['2^53', '1e999']) assert.throws(() => parseCount(text), /below 2\^53/);
});

test('a count stays short all the way to 2^53', () => {
  const counts = [999_999, 2 ** 30, 1e13, 1e15 - 1, 2 ** 53];
  assert.deepEqual(
    counts.map((count) => formatShort(count)),
    ['999,999', '1.07B', '10T', '1e15', '9.01e15'],
  );
});

test('faster and slower walk the speeds up to 2^40 a tick, and flat out stays so', () => {
  for (const [i, speed] of SPEEDS.entries()) {
    assert.deepEqual([slower(speed), faster(speed)], [SPEEDS[i - 1], SPEEDS[i + 1]]);
  }
  assert.equal(SPEEDS.at(-1).generations_per_tick, 2 ** 40);
  const flatOut = (generations) => ({ interval_ms: 0, generations_per_tick: generations });
  assert.deepEqual([slower(flatOut(1000)), faster(flatOut(1000))], [flatOut(512), flatOut(1024)]);
  assert.equal(faster(flatOut(2 ** 40)), undefined);
  assert.ok(slower(flatOut(1)).interval_ms > 0);
});

async function operate(t) {
  const server = await startServer(t);
  const admin = await server.admin();
  await admin.request('load', { pattern: '3o!' });
  return { admin, session: await connect(t, server, createDeps({ token: server.token })) };
}

test('going to a generation lands on it, from a running board and when asked again meanwhile', async (t) => {
  const { admin, session } = await operate(t);
  await admin.request('speed', { interval_ms: 1 });
  await admin.request('start');
  await until(() => session.game.generation > 0);
  await Promise.all([2e6, 1e6, 1e6].map(generationSeeker({ session })));
  assert.equal((await admin.request('sync')).generation, 1e6);
});

test('speeding up ends when someone else sets the speed, or stops the board', async (t) => {
  const { admin, session } = await operate(t);
  const { game } = session;
  const scope = new Scope();
  t.after(() => scope.dispose());
  const accelerator = new Accelerator(scope, { session });
  await accelerator.start();
  await until(() => game.status.interval_ms < 250);
  assert.ok(game.accelerating);
  await admin.request('speed', { interval_ms: 777 });
  await until(() => !game.accelerating);

  await accelerator.start();
  assert.ok(game.accelerating);
  await admin.request('stop');
  await until(() => !game.accelerating);
});
