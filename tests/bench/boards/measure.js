// What the benchmarks of many boards share.
import { readFileSync } from 'node:fs';

export const VIEW = { x: -64, y: -64, w: 128, h: 128, encoding: 'packed' };

const percentile = (values, part) =>
  values.toSorted((a, b) => a - b)[Math.floor(part * (values.length - 1))];
export const milliseconds = (value) => `${value.toFixed(1)} ms`;
export const spread = (values) =>
  [0.5, 0.99, 1].map((part) => milliseconds(percentile(values, part)));

export const statusField = (server, name) =>
  Number(
    new RegExp(`${name}:\\s*(\\d+)`).exec(readFileSync(`/proc/${server.pid}/status`, 'utf8'))[1],
  );

/** Runs the action, adds its time to the list, and gives its result. */
export async function timed(times, action) {
  const began = performance.now();
  const result = await action();
  times.push(performance.now() - began);
  return result;
}

/** Under its rule a soup never settles. */
export async function startFlatOut(server, maker) {
  const { board, token } = await maker.request('create_board', { rule: 'B34/S34:T1024,1024' });
  const owner = await server.connect({ board, token, view: VIEW });
  await owner.request('fill', { x: -512, y: -512, w: 1024, h: 1024 });
  await owner.request('speed', { interval_ms: 0 });
  await owner.request('start');
  return owner;
}
