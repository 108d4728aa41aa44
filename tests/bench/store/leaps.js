// A gun at a far generation: stepping there, reverting its vandal, and starting again after a kill.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';

import { startServer } from '../../support/server.js';
import { printRow } from '../table.js';

const GUN =
  '24bo$22bobo$12b2o6b2o12b2o$11bo3bo4b2o12b2o$2o8bo5bo3b2o$2o8bo3bob2o4bobo$10bo5bo7bo$' +
  '11bo3bo$12b2o!';
const FAR = 2 ** 30;
const POPULATION_THERE = 178_957_021;

function peakMegabytes({ pid }) {
  return /^VmHWM:\s*(\d+)/m.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))[1] / 1000;
}

async function measure(what, server, act) {
  const began = performance.now();
  const admin = await act();
  const ms = performance.now() - began;
  assert.equal((await admin.request('overview')).population, POPULATION_THERE);
  printRow(what, `${ms.toFixed(0)} ms`, `${peakMegabytes(server).toFixed(0)} MB at the peak`);
}

export async function leaps() {
  const server = await startServer(null);
  const [admin, vandal] = [await server.admin(), await server.connect()];
  const ask = (type, fields) => async () => (await admin.request(type, fields), admin);
  await admin.request('paste', { pattern: GUN, x: 0, y: 0 });
  await measure('A Gosper gun to generation 2^30', server, ask('step', { generations: FAR }));

  await admin.request('rewind', { generation: 300 });
  await vandal.request('erase', { x: 0, y: 0, w: 40, h: 12 });
  await admin.request('step', { generations: FAR - 300 });
  const players = [vandal.you.id];
  await measure('Reverting an erase at its generation 300', server, ask('revert', { players }));

  await server.kill();
  await measure('Starting it again after a kill', server, async () =>
    (await server.start()).admin(),
  );
  await server.kill();
}
