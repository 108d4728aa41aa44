// Many small boards, each with a viewer, beside one that runs flat out and some being edited.
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';

import { launch } from '../../support/process.js';
import { Server, UNLIMITED } from '../../support/server.js';
import { median, printHead, printRow } from '../table.js';
import { milliseconds, spread, startFlatOut, statusField, timed, VIEW } from './measure.js';

const BOARDS = Number(process.env.BOARDS ?? 1000);
const SECONDS = 25; // longer than the time between two syncs of one board
const INTERVAL_MS = 250;
const EDITED_BOARDS = 30;
const EDIT_INTERVAL_MS = 200;
const STARTS = 15;
const PULSAR =
  '2b3o3b3o2$o4bobo4bo$o4bobo4bo$o4bobo4bo$2b3o3b3o2$2b3o3b3o$o4bobo4bo$o4bobo4bo$o4bobo4bo2$2b3o3b3o!';

const server = new Server({ args: [...UNLIMITED, '--max-boards', BOARDS + EDITED_BOARDS + 1] });

/** To the line that says where it listens. */
async function timeStart() {
  const times = [];
  for (let i = 0; i < STARTS; i++) {
    const began = performance.now();
    const { child, ended } = launch(['serve', '--port', 0, '--data', server.data, ...server.args]);
    await once(child.stdout, 'data');
    times.push(performance.now() - began);
    child.kill();
    await ended;
  }
  return median(times);
}

/** Returns a function that ends the editing. */
async function startEditors(maker) {
  const timers = [];
  for (let i = 0; i < EDITED_BOARDS; i++) {
    const { board } = await maker.request('create_board');
    const editor = await server.connect({ board });
    const toggle = () => editor.send({ type: 'toggle', x: 0, y: 0 });
    timers.push(setInterval(toggle, EDIT_INTERVAL_MS));
  }
  return () => timers.forEach(clearInterval);
}

/** Gives, for each viewer, the time and generation of each frame. */
async function watch(viewers) {
  const frames = viewers.map(({ socket }) => {
    const seen = [];
    socket.removeAllListeners('message').on('message', (text) => {
      seen.push({ time: performance.now(), generation: JSON.parse(text).generation });
    });
    return seen;
  });
  let worstLateness = 0;
  for (let second = 0; second < SECONDS; second += 5) {
    await sleep(5000);
    // The metric looks back ten seconds, so at first it still covers the setting up.
    if (second > 0) {
      const lateness = await server.metric('lifeboard_boards_tick_lateness_max_seconds');
      worstLateness = Math.max(worstLateness, lateness * 1000);
    }
  }
  return { frames, worstLateness };
}

const intervalOf = (from, to) => (to.time - from.time) / (to.generation - from.generation);

await server.start();
await server.stop();
const bareStart = await timeStart();
await server.start();
const maker = await server.connect();
const flatOut = await startFlatOut(server, maker);
const kilobytesBefore = statusField(server, 'VmRSS');

const [creating, waking, viewers] = [[], [], []];
for (let i = 0; i < BOARDS; i++) {
  const { board, token } = await timed(creating, () =>
    maker.request('create_board', { pattern: PULSAR }),
  );
  const viewer = await timed(waking, () => server.connect({ board }));
  await viewer.request('auth', { token });
  await viewer.request('toggle', { x: 40, y: 40 });
  await viewer.request('pan', VIEW);
  await viewer.request('start');
  // It keeps every message otherwise, and collecting those would be taken for lateness.
  viewer.socket.removeAllListeners('message');
  viewers.push(viewer);
}

const stopEditors = await startEditors(maker);
const cpuBefore = await server.metric('process_cpu_seconds_total');
const generationBefore = flatOut.frame.generation;
const { frames, worstLateness } = await watch(viewers);
stopEditors();
const cores = ((await server.metric('process_cpu_seconds_total')) - cpuBefore) / SECONDS;
const speed = (flatOut.frame.generation - generationBefore) / SECONDS;
const means = frames.map((seen) => intervalOf(seen[0], seen.at(-1)));
const deviations = frames.flatMap((seen) =>
  seen.slice(1).map((frame, i) => Math.abs(frame.time - seen[i].time - INTERVAL_MS)),
);
const kilobytesEach = (statusField(server, 'VmRSS') - kilobytesBefore) / (BOARDS + EDITED_BOARDS);
const threads = statusField(server, 'Threads');
const descriptors = await server.metric('process_open_fds');
const stopping = [];
await timed(stopping, () => server.stop());
const fullStart = await timeStart();

printHead(`With ${BOARDS} boards`, 'Median', 'p99', 'Worst');
printRow("A board's mean interval", ...spread(means));
printRow('How far one interval is from 250 ms, at the viewer', ...spread(deviations));
printRow('Creating a board', ...spread(creating));
printRow('Waking one, from connecting to its `status`', ...spread(waking));

printHead('Measure', 'Result');
printRow('The latest tick, by the server', milliseconds(worstLateness));
printRow('The flat-out board', `${speed.toFixed(0)} generations a second`);
printRow('Cores in use', cores.toFixed(2));
printRow('Resident memory for each board', `${kilobytesEach.toFixed(0)} KiB`);
printRow('Threads; descriptors', `${threads}; ${descriptors}`);
printRow(
  'Ready, with none stored; with all',
  `${milliseconds(bareStart)}; ${milliseconds(fullStart)}`,
);
printRow('Stopping with all awake', milliseconds(stopping[0]));
