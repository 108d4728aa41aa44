// Starts servers on one core and load generators on another, and reads what they use.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { startNats } from '../../support/nats.js';
import { busyField } from './field.js';

const sum = (values) => values.reduce((a, b) => a + b, 0);
const here = (path) => fileURLToPath(new URL(path, import.meta.url));
const BUILD = here('../../../build/release');
const BINARY = process.env.LIFEBOARD_BINARY ?? `${BUILD}/lifeboard`;
const PEER_SECONDS = 60;
const MOST_STOLEN = 0.02;
const MOST_TRIES = 4;
const [SERVER_CORE, GENERATOR_CORE] = (process.env.CROWD_CORES ?? '0,1').split(',');

export const UNLIMITED = ['--max-bandwidth', '0', '--max-clients', '19000'];

const scratch = mkdtempSync(join(tmpdir(), 'lifeboard-crowd-'));
const children = new Set();
process.on('exit', () => {
  for (const child of children) child.kill('SIGKILL');
  rmSync(scratch, { recursive: true, force: true });
});
for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => process.exit(1));

/** @param {string} core @param {string[]} command */
function startPinned(core, command) {
  const child = spawn('taskset', ['--cpu-list', core, ...command]);
  const closed = once(child, 'close').then(() => children.delete(child));
  const lines = createInterface(child.stdout)[Symbol.asyncIterator]();
  let errors = '';
  child.stderr.on('data', (text) => (errors = (errors + text).slice(-2000)));
  children.add(child);
  return {
    child,
    closed,
    errors: () => errors,
    async nextLine() {
      const { value, done } = await lines.next();
      if (!done) return value;
      await closed;
      throw new Error(`${command.join(' ')} ended early\n${errors}`);
    },
  };
}

/** @param {number} pid @param {string} file @param {string} name */
function readCount(pid, file, name) {
  return Number(
    new RegExp(`${name}:\\s*(\\d+)`).exec(readFileSync(`/proc/${pid}/${file}`, 'utf8'))[1],
  );
}

/**
 * Its `pids` are by part. The `front` has the clients' sockets: the server itself, or its relays.
 * @typedef {Awaited<ReturnType<typeof startServer>>} Server
 */

/** @param {string[]} command one that prints where it listens */
async function startServer(command) {
  const { child, closed, nextLine } = startPinned(SERVER_CORE, command);
  let match;
  while (!match) match = /^listening on .*:(\d+)\/$/.exec(await nextLine());
  return {
    pids: { front: [child.pid], server: [child.pid] },
    port: Number(match[1]),
    residentBytes: () => readCount(child.pid, 'status', 'VmRSS') * 1024,
    descriptors: () => readdirSync(`/proc/${child.pid}/fd`).length,
    startTicking() {}, // a peer needs no telling
    async stop() {
      child.kill('SIGKILL');
      await closed;
    },
  };
}

/**
 * A new, stopped board, busy from (0,0) to (field, field) and set to ten ticks a second.
 * @param {number} field
 * @param {...string} flags
 */
export async function startLifeboard(field, ...flags) {
  const folder = mkdtempSync(join(scratch, 'board-'));
  const pattern = join(folder, 'field.rle');
  writeFileSync(pattern, busyField(field));
  const server = await startServer([
    ...[BINARY, 'serve', '--host', '127.0.0.1', '--port', '0', '--data', folder],
    ...['--pattern', pattern, '--interval-ms', '100', ...flags],
  ]);
  const start = ['ctl', '--url', `http://127.0.0.1:${server.port}/`, '--data', folder, 'start'];
  return { ...server, startTicking: () => void execFileSync(BINARY, start) };
}

/**
 * Such a board behind relays, which share a port. They and NATS have the server's core too.
 * @param {number} field
 * @param {number} count of relays
 * @param {...string} flags the server's
 */
export async function startRelayed(field, count, ...flags) {
  process.env.GOMAXPROCS = '1'; // or NATS would spin, waiting for threads that have no core
  const nats = await startNats(null);
  execFileSync('taskset', ['--all-tasks', '--pid', '--cpu-list', SERVER_CORE, String(nats.pid)]);
  const server = await startLifeboard(field, ...nats.args, ...flags);
  const relays = [];
  while (relays.length < count) {
    const address = ['--host', '127.0.0.1', '--port', String(relays[0]?.port ?? 0), '--share-port'];
    relays.push(await startServer([BINARY, 'relay', ...address, ...nats.args, ...UNLIMITED]));
  }
  return {
    pids: {
      front: relays.flatMap(({ pids }) => pids.front),
      server: server.pids.server,
      nats: [nats.pid],
    },
    port: relays[0].port,
    residentBytes: () => sum(relays.map((relay) => relay.residentBytes())),
    serverResidentBytes: server.residentBytes,
    natsSentBytes: () => readCount(nats.pid, 'io', 'wchar'),
    startTicking: server.startTicking,
    stop: () => Promise.all([...relays, server].map((each) => each.stop()).concat(nats.kill())),
  };
}

export const PEERS = {
  'bare `write` loop': [`${BUILD}/tests/crowd_bare_loop`],
  "Bun's pub/sub": [here('peers/node_modules/.bin/bun'), here('peers/bun.js')],
  "Node's `ws`": [process.execPath, here('peers/ws.js')],
};

/** @param {keyof PEERS} name @param {number} messageBytes */
export function startPeer(name, messageBytes) {
  return startServer([...PEERS[name], String(Math.round(messageBytes)), String(PEER_SECONDS)]);
}

/** The time for which a virtual machine's host has withheld its processors. */
function stolenSeconds() {
  return Number(readFileSync('/proc/stat', 'utf8').split(/ +/)[8]) / 100;
}

/** How many measurements there were, and of how many the host took a part. */
export const measurements = { made: 0, repeated: 0, disturbed: 0 };

/**
 * Resolves once the whole crowd has joined.
 * @param {Server} server
 * @param {Record<string, number>} settings as generator.c names them
 * @param {{yielding?: boolean}} [options] a yielding crowd lets another have the core first
 */
export async function startCrowd(server, settings, { yielding = false } = {}) {
  const all = { port: server.port, ...settings };
  const { child, closed, nextLine, errors } = startPinned(GENERATOR_CORE, [
    ...(yielding ? ['nice', '-n', '10'] : []),
    `${BUILD}/tests/crowd_generator`,
    ...[...new Set(Object.values(server.pids).flat())].map(String),
    ...Object.entries(all).map(([name, value]) => `${name}=${value}`),
  ]);
  let natsSentBytes = server.natsSentBytes?.();
  const readReport = async () => {
    const { times, ...report } = JSON.parse(await nextLine());
    Object.assign(report, { seconds: times.wall, generatorSeconds: times.generator });
    for (const [part, pids] of Object.entries(server.pids))
      report[`${part}Seconds`] = sum(pids.map((pid) => times[pid]));
    if (server.natsSentBytes) {
      report.natsBytes = server.natsSentBytes() - natsSentBytes;
      natsSentBytes += report.natsBytes;
    }
    // Troublemakers may be refused or cut off. Anyone else's being so would spoil the figures.
    if (!yielding && (report.dropped || report.errors)) {
      throw new Error(`${report.dropped} clients dropped, ${report.errors} refused\n${errors()}`);
    }
    return report;
  };
  const report = () => {
    child.stdin.write('\n');
    return readReport();
  };
  return {
    joining: await readReport(),
    /**
     * Reports on the next so many seconds alone, or on later ones if the host took the processors.
     * @param {number} seconds
     * @param {number} [tries]
     */
    async measure(seconds, tries = MOST_TRIES) {
      measurements.made++;
      for (; ; measurements.repeated++) {
        await report();
        const before = stolenSeconds();
        await sleep(seconds * 1000);
        const result = await report();
        const disturbed = stolenSeconds() - before > MOST_STOLEN * seconds;
        if (disturbed && --tries > 0) continue;
        measurements.disturbed += Number(disturbed);
        return result;
      }
    },
    async stop() {
      child.stdin.end();
      await closed;
    },
  };
}
