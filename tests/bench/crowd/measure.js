// What the scenarios share: their crowds, the usual measurement, and the figures made of a report.
import { setTimeout as sleep } from 'node:timers/promises';
import { median, printHead } from '../table.js';
import { startCrowd } from './processes.js';

export const ROUNDS = Number(process.env.CROWD_ROUNDS ?? 5);
// Views of this size have frames of about 2 KB.
export const VIEWS = { field: 2048, view_width: 128, view_height: 128 };
export const EDITING = { as_page: 1, view_width: 256, view_height: 128 };
// A new connection's first 16 or so messages cost the sender more, as TCP acknowledges each at once.
export const SETTLING_MS = 2500;

export const medianOf = (reports, pick) => median(reports.map(pick));
export const number = (value, digits = 0) =>
  value.toLocaleString('en', { minimumFractionDigits: digits, maximumFractionDigits: digits });
export const percent = (share, digits = 0) => `${number(share * 100, digits)}%`;
export const megabytes = (bytes) => `${number(bytes / 1e6, 1)} MB`;
export const milliseconds = (value) => `${number(value, value < 10 ? 1 : 0)} ms`;

export const delivered = (report) => report.frames / (report.frames + report.missedFrames);
export const tickRate = (report) => report.generations / report.seconds;
export const messageBytes = (report) => report.bytes / report.messages;
export const messageMicros = (report) => (report.frontSeconds * 1e6) / report.messages;
export const serverLoad = (report) => report.serverSeconds / report.seconds;
export const generatorLoad = (report) => report.generatorSeconds / report.seconds;

export function printTitledHead(title, ...columns) {
  console.log(`\n${title}`);
  printHead(...columns);
}

/** Lets a crowd join and settle, measures it, and stops both it and the server. */
export async function watch(server, settings, seconds = 4) {
  const before = server.residentBytes();
  const crowd = await startCrowd(server, { ...VIEWS, ...settings });
  server.startTicking();
  await sleep(SETTLING_MS);
  const report = await crowd.measure(seconds);
  const residentEach = (server.residentBytes() - before) / settings.viewers;
  const serverResident = server.serverResidentBytes?.();
  await crowd.stop();
  await server.stop();
  return { ...report, residentEach, serverResident, joining: crowd.joining };
}

/**
 * Makes each measurement in turn, round after round.
 * @param {Record<string, () => Promise<object>>} measurements
 * @returns {Promise<Record<string, object>[]>} the reports of each round
 */
export async function alternate(measurements) {
  const rounds = Array.from({ length: ROUNDS }, () => ({}));
  for (const round of rounds) {
    for (const [name, measure] of Object.entries(measurements)) round[name] = await measure();
  }
  return rounds;
}
