// Times a server from its start to its first healthy answer, and reads its memory when idle.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { get } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';

import { finish, launch, temporaryFolder } from '../../support/process.js';
import { median, printHead, printRow } from '../table.js';

const ROUNDS = 9;
const IDLE_MS = 500;

/** @param {string} data @param {string[]} flags */
async function measure(data, flags = []) {
  const started = performance.now();
  const server = launch(['serve', '--port', 0, '--data', data, ...flags]);
  let address;
  while (!(address = /^listening on (\S+)$/m.exec(server.stdout))) {
    await once(server.child.stdout, 'data', { signal: AbortSignal.timeout(10_000) });
  }
  const [response] = await once(get(`${address[1]}healthz`, { agent: false }), 'response');
  const readyMs = performance.now() - started;
  assert.equal(response.resume().statusCode, 200);

  await sleep(IDLE_MS);
  const status = readFileSync(`/proc/${server.child.pid}/status`, 'utf8');
  const residentMb = (Number(/VmRSS:\s*(\d+)/.exec(status)[1]) * 1024) / 1e6;
  const stopping = performance.now();
  server.child.kill('SIGTERM');
  assert.equal((await finish(server)).status, 0);
  return { readyMs, residentMb, stopMs: performance.now() - stopping };
}

/** @param {string} label @param {number[]} values @param {string} unit */
function printFigure(label, values, unit) {
  printRow(
    label,
    ...[median(values), Math.max(...values)].map((value) => `${value.toFixed(1)} ${unit}`),
  );
}

const [fresh, stored, demo] = [[], [], []];
for (let round = 0; round < ROUNDS; round++) {
  const data = temporaryFolder();
  fresh.push(await measure(data));
  stored.push(await measure(data));
  demo.push(await measure(temporaryFolder(), ['--demo']));
}

printHead('What', `Median of ${ROUNDS}`, 'Worst');
for (const [label, runs, figure, unit] of [
  ['Ready, making an empty board', fresh, 'readyMs', 'ms'],
  ['Ready, opening it again', stored, 'readyMs', 'ms'],
  ['Resident, empty and idle', fresh, 'residentMb', 'MB'],
  ['Resident, running the demo', demo, 'residentMb', 'MB'],
  ['Stopping, from SIGTERM', demo, 'stopMs', 'ms'],
]) {
  printFigure(
    label,
    runs.map((run) => run[figure]),
    unit,
  );
}
