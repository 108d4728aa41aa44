// Seasons in the real binary, under kills.
import assert from 'node:assert/strict';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';

import { boardCells } from '../support/cells.js';
import { outputOf } from '../support/outcome.js';
import { until } from '../support/process.js';
import { SEED, seeded } from '../support/random.js';
import { startServer, UNLIMITED } from '../support/server.js';

const KILLS = 24;
const ROW = 1000;

/** The ended seasons, oldest first, once each has its archive. */
async function archivedSeasons(client) {
  let seasons;
  await until(async () => {
    ({ seasons } = await client.request('seasons'));
    return seasons.every(({ board }) => board);
  });
  return seasons.reverse();
}

test('whenever a kill comes, each season ends once and each acked edit is in one', async (t) => {
  const below = seeded(SEED);
  const server = await startServer(t, { args: UNLIMITED });
  let admin = await server.admin();
  await admin.request('clear');
  await admin.request('configure', { season_ms: 1000 });

  // Edit number n is one cell, in a place of its own.
  const acked = [];
  let sent = 0;
  async function edit(client) {
    for (;;) {
      const n = sent++;
      const cell = { x: n % ROW, y: Math.floor(n / ROW) };
      const reply = await client.ask('toggle', cell).catch(() => null);
      if (!reply) return;
      assert.equal(reply.type, 'ack', reply.message);
      acked.push(n);
    }
  }

  const ackedArchives = [];
  for (let kill = 0; kill < KILLS; kill++) {
    const editing = [edit(await server.connect()), edit(await server.connect())];
    const { number, ends_ms } = admin.status.season;
    if (kill % 6 === 0) await sleep(Math.max(ends_ms - Date.now(), 0));
    else
      admin.ask('end_season', { season: number }).then(
        ({ board }) => board && ackedArchives.push(board),
        () => {},
      );
    await sleep(below(2 ** below(8))); // to land anywhere in the end, on a slow disk or a fast one
    await server.kill();
    await Promise.all(editing);
    await server.start();
    admin = await server.admin();
  }
  await admin.request('configure', { season_ms: 0 });

  const seasons = await archivedSeasons(admin);
  const names = seasons.map(({ board }) => board);
  assert.ok(seasons.length > 1);
  assert.deepEqual(
    seasons.map(({ number }) => number),
    Array.from({ length: admin.status.season.number - 1 }, (_, i) => i + 1),
  );
  assert.deepEqual(readdirSync(join(server.data, 'boards')).sort(), [...names].sort());
  assert.ok(ackedArchives.every((name) => names.includes(name)));

  const cells = await boardCells(admin);
  for (const { board, population } of seasons) {
    const archived = await boardCells(await server.admin({ board }));
    assert.equal(archived.length, population);
    cells.push(...archived);
  }
  const kept = new Set(cells.map(([x, y]) => y * ROW + x));
  assert.equal(kept.size, cells.length, 'an edit is in two seasons');
  assert.deepEqual(
    acked.filter((n) => !kept.has(n)),
    [],
    `SEED=${SEED}`,
  );
});

test('with no other boards allowed, an archive is served as its source is', async (t) => {
  const server = await startServer(t, { args: ['--max-boards', '0'] });
  const admin = await server.admin();
  await admin.request('load', { pattern: '3o!' });
  outputOf(await server.ctl(['end-season']));
  const [{ board }] = await archivedSeasons(admin);
  assert.ok(outputOf(await server.ctl(['seasons'])).includes(board));

  await server.restart();
  const download = () => server.fetch(`b/${board}/pattern.rle`);
  assert.match(await (await download()).text(), /3o!/);
  await (await server.admin()).request('access', { guests: 'none' });
  assert.equal((await download()).ok, false);
});
