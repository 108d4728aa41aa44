// The main board's tick, and a board that runs flat out, with and without many busy sandboxes.
import { setTimeout as sleep } from 'node:timers/promises';

import { Server, UNLIMITED } from '../../support/server.js';
import { median, printHead, printRow } from '../table.js';
import { milliseconds, spread, startFlatOut, statusField, timed, VIEW } from './measure.js';

const SANDBOXES = 200;
const INTERVAL_MS = 100;
const ROUNDS = 3;
const SECONDS = 5;

const server = await new Server({ args: UNLIMITED }).start();

/** Gives it a soup that never settles, and returns its admin. The list gets the time of each frame. */
async function prepareMainBoard(frameTimes) {
  const admin = await server.admin();
  await admin.request('rule', { rule: 'B34/S34:T2048,2048' });
  await admin.request('fill', { x: -1024, y: -1024, w: 2048, h: 2048 });
  const { socket } = await server.connect({ view: VIEW });
  socket.removeAllListeners('message').on('message', () => frameTimes.push(performance.now()));
  return admin;
}

/** Each has a soup that never settles, set to run flat out, and a viewer. */
async function makeSandboxes(maker, times) {
  const owners = [];
  for (let i = 0; i < SANDBOXES; i++) {
    const owner = await timed(times, async () => {
      const fields = { sandbox: true, rule: 'B34/S34:T256,256' };
      const { board, token } = await maker.request('create_board', fields);
      return server.connect({ board, token });
    });
    await owner.request('fill', { x: -128, y: -128, w: 256, h: 256 });
    await owner.request('speed', { interval_ms: 0 });
    await owner.request('pan', VIEW);
    owner.socket.removeAllListeners('message');
    owners.push(owner);
  }
  return owners;
}

async function readTicks() {
  const read = (name) => server.metric(`lifeboard_tick_${name}`);
  const [count, late, spent] = await Promise.all(
    ['seconds_count', 'lateness_seconds_sum', 'seconds_sum'].map(read),
  );
  return { count, late: late * 1000, spent: spent * 1000 };
}

/** Generations a second, flat out. It leaves the board stopped. */
async function timeFlatOut(owner) {
  await owner.request('speed', { interval_ms: 0 });
  const { generation } = await owner.request('start');
  await sleep(2000);
  return ((await owner.request('stop')).generation - generation) / 2;
}

async function measure(admin, frameTimes, board) {
  await admin.request('speed', { interval_ms: INTERVAL_MS });
  await admin.request('start');
  await sleep(1000);
  const before = await readTicks();
  frameTimes.length = 0;
  await sleep(SECONDS * 1000);
  const gaps = frameTimes.slice(1).map((time, i) => time - frameTimes[i]);
  const after = await readTicks();
  const perTick = (name) => (after[name] - before[name]) / (after.count - before.count);
  return {
    late: perTick('late'),
    spent: perTick('spent'),
    interval: gaps.reduce((sum, gap) => sum + gap) / gaps.length,
    longest: Math.max(...gaps),
    mainSpeed: await timeFlatOut(admin),
    speed: await timeFlatOut(board),
  };
}

const maker = await server.connect();
const board = await startFlatOut(server, maker);
await board.request('stop');
const kilobytesBefore = statusField(server, 'VmRSS');
const making = [];
const owners = await makeSandboxes(maker, making);
const kilobytesEach = (statusField(server, 'VmRSS') - kilobytesBefore) / SANDBOXES;
const frameTimes = [];
const admin = await prepareMainBoard(frameTimes);

const results = { stop: [], start: [] };
for (let round = 0; round < ROUNDS; round++) {
  for (const type of ['stop', 'start']) {
    owners.forEach((owner) => owner.send({ type }));
    results[type].push(await measure(admin, frameTimes, board));
    const running = await server.metric('lifeboard_sandboxes_running');
    if (running !== (type === 'start' ? SANDBOXES : 0)) throw new Error(`${running} are running`);
  }
}
await server.stop();

const row = (title, name, format = milliseconds) =>
  printRow(title, ...Object.values(results).map((all) => format(median(all.map((r) => r[name])))));
printHead(`With ${SANDBOXES} sandboxes`, 'Stopped', 'Flat out');
row("How late the main board's tick begins", 'late');
row('How long it takes', 'spent');
row('The mean interval, at a viewer', 'interval');
row('The longest', 'longest');
row('Its generations a second, flat out', 'mainSpeed', Math.round);
row("Another board's generations a second, flat out", 'speed', Math.round);

printHead('Measure', 'Median', 'p99', 'Worst');
printRow('From `create_board` to being its owner', ...spread(making));
console.log(`\nResident memory for each sandbox: ${kilobytesEach.toFixed(0)} KiB`);
