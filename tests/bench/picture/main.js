// Times picture.png when it is made and when it is kept, and a running board under a flood of both.
import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';

import { startServer, UNLIMITED } from '../../support/server.js';
import { median, printHead, printRow } from '../table.js';

const ROUNDS = 7;
const FLOOD_MS = 3000;
const CRAWLERS = 8;
const INTERVAL_MS = 50;

/**
 * A soup in narrow stripes of all the colours, which have begun to mix. It compresses badly.
 * @param {number} side
 */
const soupOf = (side) => async (admin) => {
  const w = Math.max(2, side / 256);
  for (let x = 0; x < side; x += w) {
    await admin.request('hello', { color: 1 + (((x / w) * 7) % 15) });
    await admin.request('fill', { x, y: 0, w, h: side, density: 35 });
  }
  await admin.request('step', { generations: 4 });
};

/** A square of 2^22 cells, with a block in every 8x8. */
async function loadBlocks(admin) {
  const branch = (_, i) => `${i + 4}${` ${i + 1}`.repeat(4)}\n`;
  const pattern = `[M2]\n$.**$.**$\n${Array.from({ length: 19 }, branch).join('')}`;
  await admin.request('load', { pattern });
}

const BOARDS = [
  { name: 'A soup of 200x200', side: 200, prepare: soupOf(200) },
  { name: 'A soup of 1,024x1,024', side: 1024, prepare: soupOf(1024) },
  { name: 'A soup of 4,096x4,096', side: 4096, prepare: soupOf(4096) },
  { name: 'The same at `size=2048`', side: 4096, size: 2048, prepare: soupOf(4096) },
  { name: '10^12 cells, hashed', side: 2 ** 22, prepare: loadBlocks },
];

/** @typedef {{side: number, size?: number}} Subject */

/** @param {Subject} subject @param {number} x */
async function timePicture(server, { side, size = 1024 }, x) {
  const began = performance.now();
  const response = await server.fetch(
    `picture.png?x=${x}&y=0&w=${side - x}&h=${side}&size=${size}`,
  );
  const { byteLength } = await response.arrayBuffer();
  assert.equal(response.status, 200);
  return { ms: performance.now() - began, bytes: byteLength };
}

/**
 * How late the ticks begin in the mean and at worst, while crawlers ask for the pictures at `nextX()`, if any.
 * @param {Subject} subject @param {(() => number) | null} nextX
 */
async function flood(server, subject, nextX) {
  const read = async () => [
    await server.metric('lifeboard_tick_lateness_seconds_sum'),
    await server.metric('lifeboard_tick_lateness_seconds_count'),
  ];
  const before = await read();
  const endMs = performance.now() + FLOOD_MS;
  let pictures = 0;
  async function crawl() {
    for (; performance.now() < endMs; pictures++) await timePicture(server, subject, nextX());
  }
  await Promise.all(nextX ? Array.from({ length: CRAWLERS }, crawl) : [sleep(FLOOD_MS)]);
  const [late, ticks] = (await read()).map((value, i) => value - before[i]);
  const worst = await server.metric('lifeboard_tick_lateness_max_seconds');
  const lateness = `${[late / ticks, worst].map((s) => (s * 1000).toFixed(1)).join(', ')} ms`;
  return nextX ? `${lateness} (${Math.round((pictures * 1000) / FLOOD_MS)} a second)` : lateness;
}

printHead('Board', 'PNG', 'Made', 'Kept', 'Ticks late: alone', 'one picture', 'all different');
for (const { name, prepare, ...subject } of BOARDS) {
  const server = await startServer(null, { args: UNLIMITED });
  const admin = await server.admin();
  await prepare(admin);
  const made = [];
  const kept = [];
  let x = 0;
  for (; x < ROUNDS; x++) {
    made.push(await timePicture(server, subject, x));
    kept.push(await timePicture(server, subject, x));
    await sleep(200);
  }
  await admin.request('speed', { interval_ms: INTERVAL_MS });
  await admin.request('start');
  printRow(
    name,
    `${Math.round(made[0].bytes / 1000)} KB`,
    ...[made, kept].map((runs) => `${median(runs.map(({ ms }) => ms)).toFixed(1)} ms`),
    await flood(server, subject, null),
    await flood(server, subject, () => 0),
    await flood(server, subject, () => x++ % 100),
  );
  await server.stop();
}
