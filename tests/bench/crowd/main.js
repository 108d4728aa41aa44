// The crowd benchmark's scenarios. Each prints a Markdown table.
import { setTimeout as sleep } from 'node:timers/promises';
import { printRow } from '../table.js';
import {
  delivered,
  EDITING,
  generatorLoad,
  medianOf,
  megabytes,
  messageBytes,
  messageMicros,
  milliseconds,
  number,
  percent,
  printTitledHead,
  ROUNDS,
  serverLoad,
  tickRate,
  VIEWS,
  watch,
} from './measure.js';
import {
  measurements,
  PEERS,
  startCrowd,
  startLifeboard,
  startPeer,
  startRelayed,
  UNLIMITED,
} from './processes.js';
import { relayCosts, relays } from './relays.js';

const MOST_VIEWERS = 17000; // that 20,000 descriptors leave room for
// Longer than the server's longest suspension of a view, so that each measurement has the return of the wide views.
const LATENCY_SECONDS = 12;
const TROUBLE = { first_source: 150 };

async function viewers() {
  const settings = { viewers: 5000 };
  const rounds = {};
  const note = (name, report) => (rounds[name] ??= []).push(report);
  for (let round = 0; round < ROUNDS; round++) {
    const ours = await watch(await startLifeboard(VIEWS.field, ...UNLIMITED), settings);
    note('Lifeboard', ours);
    for (const name of Object.keys(PEERS)) {
      note(name, await watch(await startPeer(name, messageBytes(ours)), settings));
    }
    const server = await startLifeboard(VIEWS.field, ...UNLIMITED);
    note('Lifeboard, paced and with presence', await watch(server, { ...settings, as_page: 1 }));
    const relayed = await startRelayed(VIEWS.field, 1);
    note('A relay, with the same', await watch(relayed, { ...settings, as_page: 1 }));
  }

  printTitledHead(
    `5,000 viewers at 10 ticks a second (medians of ${ROUNDS}):`,
    ...['Server', 'Frames delivered', 'Ticks a second', 'Bytes a frame', 'CPU a message'],
    ...['To the bare loop', 'Resident a viewer', "Generator's core"],
  );
  const bare = rounds[Object.keys(PEERS)[0]];
  for (const [name, reports] of Object.entries(rounds)) {
    const ratio = (report, round) => messageMicros(report) / messageMicros(bare[round]);
    printRow(
      name,
      percent(medianOf(reports, delivered), 1),
      number(medianOf(reports, tickRate), 1),
      number(medianOf(reports, messageBytes)),
      `${number(medianOf(reports, messageMicros), 1)} µs`,
      `${number(medianOf(reports, ratio), 2)}x`,
      `${number(medianOf(reports, (report) => report.residentEach) / 1000, 1)} KB`,
      percent(medianOf(reports, generatorLoad)),
    );
  }
}

async function capacity() {
  printTitledHead(
    'More and more viewers, beside one client that times a small request:',
    ...['Viewers', 'Frames delivered', 'Frames a second, worst and best viewer', 'Ticks a second'],
    ...['Reply, p99', "Server's core", "Generator's core"],
  );
  const tryCount = async (count, flags, label = '') => {
    const server = await startLifeboard(VIEWS.field, ...flags);
    const report = await watch(server, { viewers: count, probes: 1 });
    printRow(
      number(count) + label,
      percent(delivered(report), 1),
      [report.fewestFrames, report.mostFrames].map((n) => number(n / report.seconds, 1)).join(', '),
      number(tickRate(report), 1),
      report.replyMs.count ? milliseconds(report.replyMs.p99) : 'none came',
      percent(serverLoad(report)),
      percent(generatorLoad(report)),
    );
    return delivered(report) >= 0.99 && tickRate(report) > 9.5;
  };
  let most = 0;
  for (const count of [3000, 4000, 5000, 6000, 7000, 8000, 10000, 12000]) {
    if (!(await tryCount(count, UNLIMITED))) break;
    most = count;
  }
  await tryCount(Math.min(Math.max(10000, most * 1.5), MOST_VIEWERS), UNLIMITED);
  await tryCount(5000, [], ', default `--max-bandwidth`');
  console.log(`\nThe most that got 99% of their frames: ${number(most)}.`);
}

async function latencyOn(field) {
  const server = await startLifeboard(field, '--start');
  const crowd = await startCrowd(server, {
    ...EDITING,
    field,
    viewers: 1000,
    editors: 50,
    seconds: 900,
  });
  const troubles = {
    nobody: null,
    '100 that never read': { stalled: 100 },
    '100 that pan wildly': { panners: 100 },
  };
  const rounds = {};
  for (let round = 0; round < ROUNDS; round++) {
    for (const [name, settings] of Object.entries(troubles)) {
      const trouble =
        settings &&
        (await startCrowd(server, { ...TROUBLE, field, ...settings }, { yielding: true }));
      await sleep(1000);
      const report = await crowd.measure(LATENCY_SECONDS);
      (rounds[name] ??= []).push({ ...report, resident: server.residentBytes() });
      await trouble?.stop();
    }
  }
  await crowd.stop();
  await server.stop();

  printTitledHead(
    `From an edit to the others, with 1,000 viewers and 50 editors on a ${field}x${field} field (medians of ${ROUNDS}):`,
    ...['Beside', 'p50', 'Change', 'p99', 'Change', 'Messages a second each', "Server's core"],
    ...['Most resident', "Generator's core"],
  );
  const compare = (reports, percentile) => {
    const [now, alone] = [reports, rounds.nobody].map((each) =>
      medianOf(each, (report) => report.editMs[percentile]),
    );
    return [milliseconds(now), percent(now / alone - 1)];
  };
  for (const [name, reports] of Object.entries(rounds)) {
    if (reports.some((report) => !report.editMs.count)) throw new Error('no edit was seen');
    printRow(
      name,
      ...compare(reports, 'p50'),
      ...compare(reports, 'p99'),
      number(medianOf(reports, (report) => report.messages / report.seconds / report.present)),
      percent(medianOf(reports, serverLoad)),
      megabytes(Math.max(...reports.map((report) => report.resident))),
      percent(medianOf(reports, generatorLoad)),
    );
  }
}

// The viewers' field, and one as large as the largest view.
async function latency() {
  for (const field of [VIEWS.field, 4096]) await latencyOn(field);
}

async function join() {
  printTitledHead(
    'Everyone joins at once, as the page does, and waits for a first frame:',
    ...['Joining', 'Board', 'Wait, p50', 'Longest wait', 'CPU each', 'Messages each', 'Bytes each'],
  );
  for (const [count, ...flags] of [[1250], [2500], [5000], [5000, '--start']]) {
    const server = await startLifeboard(VIEWS.field, ...flags);
    const crowd = await startCrowd(server, {
      ...VIEWS,
      viewers: count,
      joining: count,
      as_page: 1,
    });
    const { joinMs, frontSeconds, messages, bytes } = crowd.joining;
    await crowd.stop();
    await server.stop();
    printRow(
      ...[number(count), flags.length ? 'running' : 'stopped'],
      ...[milliseconds(joinMs.p50), milliseconds(joinMs.max)],
      `${number((frontSeconds * 1e6) / count)} µs`,
      ...[number(messages / count, 1), number(bytes / count)],
    );
  }
}

async function soak() {
  const minutes = 10;
  const seconds = minutes * 60 + 60;
  const server = await startLifeboard(VIEWS.field, '--start');
  const idleDescriptors = server.descriptors();
  const settings = { ...EDITING, field: VIEWS.field, seconds };
  const crowd = await startCrowd(server, { ...settings, viewers: 300, editors: 20, churn: 50 });
  const trouble = await startCrowd(
    server,
    { ...TROUBLE, field: VIEWS.field, seconds, stalled: 10, panners: 2, churn: 1 },
    { yielding: true },
  );
  printTitledHead(
    '300 viewers, 20 editors and 12 troublemakers, with newcomers all the time in place of others:',
    ...['Minute', 'Newcomers', 'Resident', 'Descriptors'],
  );
  for (let minute = 1; minute <= minutes; minute++) {
    const { joinMs } = await crowd.measure(60, 1);
    printRow(minute, number(joinMs.count), megabytes(server.residentBytes()), server.descriptors());
  }
  await Promise.all([crowd.stop(), trouble.stop()]);
  for (let tries = 0; tries < 300 && server.descriptors() > idleDescriptors; tries++)
    await sleep(100);
  console.log(
    `\nDescriptors before anyone came: ${idleDescriptors}; after: ${server.descriptors()}.`,
  );
  await server.stop();
}

const usual = { viewers, capacity, latency, join, relays, costs: relayCosts };
const scenarios = { ...usual, soak };
const names = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(usual);
if (!names.every((name) => Object.hasOwn(scenarios, name))) {
  console.error(`The scenarios are: ${Object.keys(scenarios).join(', ')}.`);
  process.exit(2);
}
for (const name of names) await scenarios[name]();
const { made, repeated, disturbed } = measurements;
console.log(
  `\nMeasurements: ${made}. Repeated because the host took the processors: ${repeated}. Kept all the same: ${disturbed}.`,
);
