// Making timelapses of a running soup, and what that costs the tick and the editors.
import { randomInt } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';

import { startServer, UNLIMITED } from '../../support/server.js';
import { median, p99, printRow } from '../table.js';

const SIDE = 2048;
const EDITORS = 20;
const EDIT_INTERVAL_MS = 100;
const TICK_MS = 33;
const ROUND_MS = 2000;
const ROUNDS = 5;

async function keepEditing(client, run) {
  while (!run.isOver) {
    await sleep(randomInt(2 * EDIT_INTERVAL_MS));
    const [began, { editsMs }] = [performance.now(), run.tally];
    await client.request('toggle', { x: randomInt(SIDE), y: randomInt(SIDE) });
    editsMs.push(performance.now() - began);
  }
}

/** Adds the ticks of `work`, and how late they were, to the tally. */
async function round(server, run, tally, work) {
  const count = async (sign) => {
    tally.ticks += sign * (await server.metric('lifeboard_tick_lateness_seconds_count'));
    tally.lateMs += sign * 1000 * (await server.metric('lifeboard_tick_lateness_seconds_sum'));
  };
  run.tally = tally;
  await count(-1);
  for (const until = performance.now() + ROUND_MS; performance.now() < until;) await work();
  await count(1);
}

export async function timelapses() {
  const server = await startServer(null, { args: [...UNLIMITED, '--interval-ms', TICK_MS] });
  const admin = await server.admin();
  await admin.request('fill', { x: 0, y: 0, w: SIDE, h: SIDE });
  await admin.request('step', { generations: 2000 });
  await admin.request('start');
  const [alone, beside] = [0, 1].map(() => ({ editsMs: [], ticks: 0, lateMs: 0 }));
  const run = { isOver: false, tally: alone };
  const editing = [];
  while (editing.length < EDITORS) editing.push(keepEditing(await server.connect(), run));

  // `ctl` makes them, so that reading their megabytes does not hold up this process's editors.
  const seconds = [];
  const film = async () => {
    const began = performance.now();
    const { status, stderr } = await server.ctl(['timelapse', '/dev/null', 0, 0, SIDE, SIDE]);
    if (status !== 0) throw new Error(stderr);
    seconds.push((performance.now() - began) / 1000);
  };
  for (let i = 0; i < ROUNDS; i++) {
    await round(server, run, alone, () => sleep(ROUND_MS));
    await round(server, run, beside, film);
  }
  run.isOver = true;
  await Promise.all(editing);
  await server.kill();

  printRow(
    `A timelapse of 100 frames: a ${SIDE}x${SIDE} soup from its start, ${EDITORS} editors, a ${TICK_MS} ms tick`,
    `${median(seconds).toFixed(2)} s as a rule`,
    `${Math.max(...seconds).toFixed(2)} s at worst, in ${seconds.length}`,
  );
  for (const [what, measure] of [
    ["The tick's lateness meanwhile, in the mean", ({ lateMs, ticks }) => lateMs / ticks],
    ['The edits meanwhile, at p99', ({ editsMs }) => p99(editsMs)],
    ['The slowest of them', ({ editsMs }) => Math.max(...editsMs)],
  ]) {
    printRow(what, `${measure(beside).toFixed(2)} ms`, `${measure(alone).toFixed(2)} ms without`);
  }
}
