// The store's benchmark. Each part prints rows of one Markdown table.
import { closeSync, cpSync, fdatasyncSync, openSync, writeFileSync, writeSync } from 'node:fs';
import { join } from 'node:path';

import { outputOf } from '../../support/outcome.js';
import { lifeboard, ROOT, temporaryFolder } from '../../support/process.js';
import { Server, startServer, UNLIMITED } from '../../support/server.js';
import { median, printHead, printRow } from '../table.js';
import { connectEditors } from './editors.js';
import { leaps } from './leaps.js';
import { retracts } from './retracts.js';
import { timelapses } from './timelapses.js';

const SLOW_DISK = { LD_PRELOAD: join(ROOT, 'build/release/tests/libslow_sync.so') };
const VIEW = { x: 0, y: 0, w: 1024, h: 1024, encoding: 'packed' };
/** Soups this wide have just over a million cells: at generation 1,000, and once settled. */
const [YOUNG_SIDE, SETTLED_SIDE] = [5120, 6144];

const whole = (value) => Math.round(value).toLocaleString('en');

/** How many small appends, each synced, the disk under the benchmark takes in a second. */
function syncsPerSecond() {
  const file = openSync(join(temporaryFolder(), 'probe'), 'w');
  const began = performance.now();
  let count = 0;
  for (; performance.now() - began < 500; count++) {
    writeSync(file, Buffer.alloc(4096));
    fdatasyncSync(file);
  }
  closeSync(file);
  return (count * 1000) / (performance.now() - began);
}

async function edits() {
  const plain = syncsPerSecond();
  for (const [disk, env, syncs] of [
    ['this disk', {}, plain],
    ['10 ms added to each sync', SLOW_DISK, 1 / (1 / plain + 0.01)],
  ]) {
    const server = await startServer(null, { args: [...UNLIMITED, '--start'], env });
    const rate = await (await connectEditors(server, 100, 1024)).pipeline(8, 3000);
    await server.kill();
    printRow(
      `Acked edits from 100 clients, ${disk}`,
      `${whole(rate)} a second`,
      `${whole(syncs)} syncs a second`,
    );
  }
}

const bigFolders = new Map();

/** A copy of a stopped board of soup at generation 1,000. */
async function bigBoard(side) {
  if (!bigFolders.has(side)) {
    const server = await startServer(null);
    const admin = await server.admin();
    await admin.request('fill', { x: 0, y: 0, w: side, h: side });
    await admin.request('step', { generations: 1000 });
    // This leaves a checkpoint of the present, so that each copy starts with nothing to replay.
    await admin.request('save', { name: 'big' });
    await admin.request('restore', { name: 'big' });
    await server.stop();
    bigFolders.set(side, server.data);
  }
  const data = temporaryFolder();
  cpSync(bigFolders.get(side), data, { recursive: true });
  return data;
}

async function latestTick(maxHistory) {
  const args = [...UNLIMITED, '--log-level', 'debug', '--max-history', maxHistory];
  const server = await startServer(null, { args, data: await bigBoard(YOUNG_SIDE) });
  const admin = await server.admin({ view: VIEW });
  const editors = await connectEditors(server, 20, YOUNG_SIDE);
  // The first generations after a start wake every cell, which is no fault of a checkpoint's.
  await admin.request('step', { generations: 20 });
  await admin.request('speed', { interval_ms: 20 });
  await admin.request('start');
  await editors.trickle(1000, 4000);
  const metrics = await (await server.fetch('metrics')).text();
  await server.kill();
  return {
    lateMs: 1000 * Number(/^\w*tick_lateness_max_seconds (\S+)/m.exec(metrics)[1]),
    holdsMs: [...server.log.matchAll(/held the world for (\S+) ms/g)].map(([, ms]) => Number(ms)),
    population: admin.frame.population,
  };
}

/** A small budget calls for a checkpoint after every few hundred edits, as often as is allowed. */
async function checkpoints() {
  const [often, seldom] = [[], []];
  for (let round = 0; round < 3; round++) {
    often.push(await latestTick('256K'));
    seldom.push(await latestTick('1G'));
  }
  const describe = (runs) =>
    `${runs.map(({ lateMs }) => lateMs.toFixed(1)).join(', ')} ms with ` +
    `${runs.reduce((sum, run) => sum + run.holdsMs.length, 0)} checkpoints`;
  const cells = whole(Math.min(...often.map((run) => run.population)));
  const what = `Latest tick in each of 3 runs: ${cells} cells, 1,000 edits a second`;
  printRow(what, describe(often), describe(seldom));
  const holds = often.flatMap((run) => run.holdsMs);
  printRow(
    'How long those checkpoints held the world still',
    `${Math.max(...holds).toFixed(1)} ms at worst`,
    `${median(holds).toFixed(1)} ms as a rule`,
  );
}

/** It is killed while running flat out, which leaves the most to replay. */
async function restart() {
  const server = await new Server({ args: UNLIMITED, data: await bigBoard(SETTLED_SIDE) }).start();
  const seconds = [];
  let admin = await server.admin();
  await admin.request('speed', { interval_ms: 0 });
  await admin.request('start');
  for (let round = 0; round < 4; round++) {
    await (await connectEditors(server, 5, SETTLED_SIDE)).trickle(200, 1200 + 300 * round);
    await server.kill();
    const began = performance.now();
    admin = await (await server.start()).admin({ view: VIEW });
    seconds.push((performance.now() - began) / 1000);
  }
  await server.kill();
  printRow(
    `From a kill to the first frame: ${whole(admin.frame.population)} cells, flat out, with edits`,
    `${Math.max(...seconds).toFixed(2)} s at worst`,
    `${Math.min(...seconds).toFixed(2)} s at best`,
  );
}

async function servedSpeed(file, generations) {
  const args = ['--pattern', file, '--threads', 1, '--interval-ms', 0];
  const server = await startServer(null, { args });
  const admin = await server.admin({ view: { ...VIEW, x: -256, y: -256, w: 512, h: 512 } });
  await admin.request('start');
  const began = performance.now();
  await admin.until(() => admin.frame.generation >= generations);
  const speed = (admin.frame.generation * 1000) / (performance.now() - began);
  await server.kill();
  return speed;
}

async function writeSoup(rule, side) {
  const server = await startServer(null, { args: ['--rule', rule] });
  const admin = await server.admin();
  await admin.request('fill', { x: -side / 2, y: -side / 2, w: side, h: side });
  const file = join(temporaryFolder(), 'soup.rle');
  writeFileSync(file, (await admin.request('export')).pattern);
  await server.stop();
  return file;
}

async function runSpeed(file, generations) {
  const args = ['run', file, '--stats', '--threads', 1, '--generations', generations];
  return generations / JSON.parse(outputOf(await lifeboard(args))).step_seconds;
}

async function stepping() {
  for (const [what, rule, side, generations] of [
    ['a 2048x2048 soup', 'B3/S23', 2048, 60_000],
    ['a 128x128 torus that boils for ever', 'B34/S34:T128,128', 128, 50_000],
  ]) {
    const file = await writeSoup(rule, side);
    const [ratios, speeds] = [[], []];
    for (let round = 0; round < 3; round++) {
      speeds.push(await servedSpeed(file, generations));
      ratios.push(speeds.at(-1) / (await runSpeed(file, generations)));
    }
    printRow(
      `Flat out with a viewer: ${what}`,
      `${whole(100 * median(ratios))}% of \`lifeboard run\``,
      `${whole(median(speeds))} generations a second`,
    );
  }
}

const PARTS = { edits, checkpoints, restart, stepping, retracts, timelapses, leaps };
const chosen = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(PARTS);
if (!chosen.every((name) => name in PARTS)) {
  console.error(`usage: tests/bench/store/run [${Object.keys(PARTS).join('|')}]...`);
  process.exit(2);
}
printHead('Measure', 'Result', 'Beside it');
for (const name of chosen) await PARTS[name]();
