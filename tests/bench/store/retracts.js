// Retracting old edits on a running soup, and what that costs the other editors.
import { randomInt } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';

import { startServer, UNLIMITED } from '../../support/server.js';
import { median, p99, printRow } from '../table.js';

const SIDE = 2048;
const VIEW_SIDE = 128;
const EDITORS = 50;
const EDIT_INTERVAL_MS = 200;
const AGE_MS = 10_000;
const ROUND_MS = 3000;
const ROUNDS = 5;

/** An ack follows the frame that shows its change, so this is the time until that is seen. */
async function timed(client, type, fields) {
  const began = performance.now();
  const { seq } = await client.request(type, fields);
  client.messages.length = 0;
  return { seq, began, ms: performance.now() - began };
}

async function join(server) {
  const [x, y] = [randomInt(SIDE - VIEW_SIDE), randomInt(SIDE - VIEW_SIDE)];
  const view = { x, y, w: VIEW_SIDE, h: VIEW_SIDE, encoding: 'packed' };
  return { client: await server.connect({ view }), x, y, edits: [] };
}

async function keepEditing(editor, run) {
  while (!run.isOver) {
    await sleep(randomInt(2 * EDIT_INTERVAL_MS));
    const cell = { x: editor.x + randomInt(VIEW_SIDE), y: editor.y + randomInt(VIEW_SIDE) };
    const edit = await timed(editor.client, 'toggle', cell);
    editor.edits.push(edit);
    if (editor !== run.retractor) run.latencies.push(edit.ms);
  }
}

async function retractForARound({ client, edits }, times) {
  for (const until = performance.now() + ROUND_MS; performance.now() < until; await sleep(500)) {
    const index = edits.findLastIndex(({ began }) => performance.now() - began >= AGE_MS);
    times.push((await timed(client, 'retract', { seq: edits.splice(index, 1)[0].seq })).ms);
  }
}

async function measure(intervalMs) {
  const server = await startServer(null, { args: [...UNLIMITED, '--interval-ms', intervalMs] });
  const admin = await server.admin();
  await admin.request('fill', { x: 0, y: 0, w: SIDE, h: SIDE });
  await admin.request('start');
  const editors = [];
  while (editors.length <= EDITORS) editors.push(await join(server));
  const run = { isOver: false, retractor: editors[0], latencies: [] };
  const editing = editors.map((editor) => keepEditing(editor, run));
  await sleep(AGE_MS + 1000);

  const [alone, beside, times] = [[], [], []];
  for (let round = 0; round < ROUNDS; round++) {
    run.latencies = alone;
    await sleep(ROUND_MS);
    run.latencies = beside;
    await retractForARound(run.retractor, times);
  }
  run.isOver = true;
  await Promise.all(editing);
  await server.kill();
  return { alone, beside, times };
}

export async function retracts() {
  for (const intervalMs of [250, 33]) {
    const { alone, beside, times } = await measure(intervalMs);
    printRow(
      `Retracting a 10 s old edit: a ${SIDE}x${SIDE} soup, ${EDITORS} editors, a ${intervalMs} ms tick`,
      `${Math.max(...times).toFixed(0)} ms at worst`,
      `${median(times).toFixed(0)} ms as a rule, in ${times.length}`,
    );
    printRow(
      "The others' edits meanwhile, at p99",
      `${p99(beside).toFixed(1)} ms`,
      `${p99(alone).toFixed(1)} ms without`,
    );
  }
}
