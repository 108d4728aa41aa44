// Timelapses: from a board, from `ctl` and from `run`.
import assert from 'node:assert/strict';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';

import { cellsOfRle, GLIDER, nextGeneration, R_PENTOMINO } from '../support/cells.js';
import { cellsOfGif, readGif } from '../support/gif.js';
import { finish, launch, lifeboard, temporaryFolder, until } from '../support/process.js';
import { startServer, UNLIMITED } from '../support/server.js';

const AREA = { x: -20, y: -16, w: 48, h: 40 };
/** Over a soup, this takes seconds. */
const LONG = { x: 0, y: 0, w: 1024, h: 1024, size: 1024, frames: 600 };

const inside = ({ x, y, w, h }, cells) =>
  cells.filter(([cx, cy]) => cx >= x && cx < x + w && cy >= y && cy < y + h);
const uncolored = (frames) => frames.map((cells) => cells.map(([x, y]) => [x, y]));

/** The pattern's cells in `area`, at each of these rising generations. */
function model(rle, area, generations) {
  let [cells, generation] = [cellsOfRle(rle), 0];
  return generations.map((wanted) => {
    for (; generation < wanted; generation++) cells = nextGeneration(cells);
    return inside(area, cells);
  });
}

async function film(client, fields) {
  const ack = await client.request('timelapse', fields);
  assert.equal(ack.warning, undefined);
  return readGif(Buffer.from(ack.gif_base64, 'base64'));
}

async function growSoup(admin) {
  await admin.request('fill', { x: 0, y: 0, w: 128, h: 128 });
  await admin.request('step', { generations: 600 });
}

async function startWithSoup(t) {
  const server = await startServer(t, { args: UNLIMITED });
  const admin = await server.admin();
  await growSoup(admin);
  return { server, admin };
}

/** Resolves once it has shown progress. */
async function beginLong(client) {
  const progress = client.next('progress');
  const reply = client.ask('timelapse', LONG);
  const { done, total } = await progress;
  assert.ok(done < total && total === LONG.frames);
  return { reply };
}

test("each frame has the cells that viewers saw at its generation, in players' colours", async (t) => {
  const server = await startServer(t, { args: UNLIMITED });
  const admin = await server.admin({ view: AREA });
  const seen = [];
  for (let generation = 0; generation <= 30; generation++) {
    if (generation > 0) await admin.request('step');
    if (generation % 2 === 0 && generation < 30) {
      const color = generation / 2 + 1;
      const player = await server.connect({ hello: { color } });
      await player.request('fill', { x: (color % 4) * 9 - 18, y: color * 2 - 14, w: 7, h: 7 });
    }
    if (generation === 17) await admin.request('erase', { x: -10, y: -10, w: 12, h: 12 });
    if (generation === 9) await admin.request('lock', { x: -9, y: -12, w: 9, h: 9, wall: true });
    if (generation === 13) await admin.request('arena', { x: -19, y: -15, w: 38, h: 38 });
    if (generation === 21) await admin.request('rule', { rule: 'HighLife' });
    await admin.request('sync');
    seen.push(inside(AREA, admin.live).map(([x, y]) => [x, y, admin.cells.get(`${x},${y}`)]));
  }

  const all = await film(admin, AREA);
  assert.deepEqual([all.width, all.height, all.loops], [480, 400, 0]);
  assert.deepEqual(all.delaysMs, Array(31).fill(50));
  assert.deepEqual(cellsOfGif(all, AREA), seen);

  const some = await film(admin, { ...AREA, from: 5, to: 27, frames: 4, size: 48, frame_ms: 200 });
  assert.deepEqual(some.delaysMs, [200, 200, 200, 200]);
  assert.deepEqual(cellsOfGif(some, AREA), [seen[5], seen[12], seen[19], seen[27]]);
});

test('without a rectangle it shows the home, else the arena, else all that any frame has', async (t) => {
  const admin = await (await startServer(t)).admin();
  assert.equal((await film(admin, {})).frames.length, 1);
  await admin.request('paste', { pattern: GLIDER, x: 0, y: 0 });
  await admin.request('step', { generations: 41 });
  await admin.request('erase', { x: 0, y: 0, w: 20, h: 20 });
  const path = { x: -1, y: -1, w: 15, h: 15 };
  assert.deepEqual(
    uncolored(cellsOfGif(await film(admin, { to: 40, frames: 3 }), path)),
    model(GLIDER, path, [0, 20, 40]),
  );

  await admin.request('arena', { x: 0, y: 0, w: 128, h: 64 });
  assert.equal((await film(admin, {})).height, 256);
  await admin.request('home', { x: 0, y: 0, w: 10, h: 5 });
  assert.equal((await film(admin, {})).height, 80);
});

test('it follows a leap of 2^36 generations, near and far', async (t) => {
  const admin = await (await startServer(t)).admin();
  await admin.request('paste', { pattern: GLIDER, x: 0, y: 0 });
  await admin.request('paste', { pattern: '3o!', x: -5, y: 1 });
  await admin.request('step', { generations: 2 ** 36 });

  const far = await film(admin, { x: 0, y: 0, w: 2 ** 35, h: 2 ** 35, size: 16, frames: 9 });
  assert.deepEqual(
    uncolored(cellsOfGif(far, { x: 0, y: 0, w: 16, h: 16 })),
    Array.from({ length: 9 }, (_, i) => [[i, i]]),
  );
  const end = { x: 2 ** 34, y: 2 ** 34, w: 3, h: 3 };
  assert.deepEqual(uncolored(cellsOfGif(await film(admin, { ...end, frames: 2 }), end)), [
    [],
    cellsOfRle(GLIDER).map(([x, y]) => [x + end.x, y + end.y]),
  ]);
});

test('dying cells fade, and the palette follows a change of rule', async (t) => {
  const admin = await (await startServer(t)).admin({ hello: { color: 2 } });
  await admin.request('paste', { pattern: '2o$2o!', x: 0, y: 0 });
  await admin.request('step');
  await admin.request('rule', { rule: '/8/4' });
  await admin.request('step', { generations: 3 });
  const area = { x: 0, y: 0, w: 1, h: 1 };
  const shown = cellsOfGif(await film(admin, area), area).map(([cell]) => cell?.[2]);
  assert.deepEqual(shown, [2, 2, '#762b30', '#4f2328', undefined]);
});

test('a range that is not kept, or is yet to come, says what there is', async (t) => {
  const admin = await (await startServer(t)).admin();
  await admin.request('load', { pattern: `#CXRLE Gen=700\nx = 3, y = 3\n${GLIDER}` });
  await admin.request('step', { generations: 9 });
  for (const range of [{ from: 699 }, { to: 5 }]) {
    const message = await admin.refused('out_of_range', 'timelapse', range);
    assert.match(message, /oldest generation is 700$/);
  }
  for (const range of [{ from: 710 }, { to: 710 }]) {
    assert.match(await admin.refused('out_of_range', 'timelapse', range), /is at 709$/);
  }
  assert.equal((await film(admin, {})).frames.length, 10);
});

test('timelapse_role says who may, on a board of their own too', async (t) => {
  const server = await startServer(t);
  const { board, token } = await (await server.connect()).request('create_board');
  const [owner, guest] = [await server.connect({ board, token }), await server.connect({ board })];
  await owner.request('fill', { x: 0, y: 0, w: 1024, h: 1024 / 8 });
  await owner.request('step', { generations: 3 });
  assert.match(await guest.refused('forbidden', 'timelapse'), /operator/);
  await owner.request('configure', { timelapse_role: 'viewer' });
  assert.equal((await film(guest, {})).frames.length, 4);
});

test('someone who loses that role meanwhile does not get it', async (t) => {
  const { server, admin } = await startWithSoup(t);
  const { token, invite } = await admin.request('invite', { role: 'operator' });
  const operator = await server.connect({ token });
  const { reply: ahead } = await beginLong(admin);
  const reply = operator.ask('timelapse', { ...AREA, frames: 2 });
  await operator.request('history');
  await admin.request('revoke', { invite });
  await admin.request('withdraw', { kind: 'timelapse' });
  assert.deepEqual([(await ahead).code, (await reply).code], ['cancelled', 'forbidden']);
});

test("an archive's timelapse is the one moment that it keeps", async (t) => {
  const server = await startServer(t);
  const admin = await server.admin();
  await admin.request('paste', { pattern: GLIDER, x: 0, y: 0 });
  await admin.request('step', { generations: 9 });
  const { board } = await admin.request('end_season');
  const visitor = await server.admin({ board });
  assert.deepEqual(
    uncolored(cellsOfGif(await film(visitor, AREA), AREA)),
    model(GLIDER, AREA, [9]),
  );
  assert.match(await visitor.refused('out_of_range', 'timelapse', { from: 0 }), /is 9$/);
});

test('it holds up no edit, retraction or look, and ends when it is withdrawn', async (t) => {
  const { server, admin } = await startWithSoup(t);
  const guest = await server.connect();
  const { reply } = await beginLong(admin);
  await guest.request('toggle', { x: -500, y: -500 });
  await admin.request('step');
  await guest.request('retract');
  await admin.request('peek', { generation: 3 });
  await admin.request('ban', { player: guest.you.id });
  await admin.request('withdraw');
  assert.match(await admin.refused('rate_limited', 'timelapse'), /under way/);
  await admin.request('withdraw', { kind: 'timelapse' });
  const { code, message } = await reply;
  assert.deepEqual([code, message], ['cancelled', 'the timelapse was withdrawn']);
});

test('replacing the history cancels it, and so does a closed connection', async (t) => {
  const { server, admin } = await startWithSoup(t);
  const leaver = await server.admin();
  (await beginLong(leaver)).reply.catch(() => {});
  leaver.drop();

  const maker = await server.admin();
  const vandal = await server.connect();
  await vandal.request('toggle', { x: -500, y: -500 });
  const { token } = await admin.request('invite', { role: 'viewer', moderator: true });
  const moderator = await server.connect({ token });
  const { reply: overBan } = await beginLong(maker);
  await moderator.request('ban', { player: vandal.you.id, revert: true });
  assert.equal((await overBan).code, 'cancelled');

  for (const [type, fields] of [
    ['revert', { players: [admin.you.id], live: true }],
    ['rewind', { generation: 599 }],
    ['clear', {}],
    ['end_season', {}],
  ]) {
    if (type === 'end_season') await growSoup(admin);
    const { reply } = await beginLong(maker);
    await admin.request(type, fields);
    assert.equal((await reply).code, 'cancelled');
  }
});

test('ctl writes the file, and Ctrl+C leaves none and the board running', async (t) => {
  const { server, admin } = await startWithSoup(t);
  const path = join(temporaryFolder(), 'out.gif');
  const flags = ['--from', 4, '--to', 10, '--frames', 3, '--size', 64, '--frame-ms', 120];
  const done = await server.ctl(['timelapse', path, -8, 0, 32, 16, ...flags]);
  assert.deepEqual([done.status, done.stdout], [0, '']);
  const fields = { x: -8, y: 0, w: 32, h: 16, from: 4, to: 10, frames: 3, size: 64, frame_ms: 120 };
  assert.deepEqual(readGif(readFileSync(path)), await film(admin, fields));

  const nowhere = await server.ctl(['timelapse', join(path, 'no', 'such.gif')]);
  assert.match(nowhere.stderr, /such\.gif/);
  assert.equal(nowhere.status, 1);

  await admin.request('start');
  const other = join(temporaryFolder(), 'long.gif');
  const access = ['--url', server.url, '--admin-token', server.token];
  const long = [0, 0, 1024, 1024, '--size', 1024, '--frames', 600];
  const running = launch(['ctl', ...access, 'timelapse', other, ...long]);
  await until(() => /%: \d+ of 600/.test(running.stderr));
  running.child.kill('SIGINT');
  assert.equal((await finish(running)).status, 1);
  assert.equal(existsSync(other), false);
  await admin.request('sync');
  assert.equal(admin.status.running, true);
});

async function runGif(input, ...flags) {
  const path = join(temporaryFolder(), 'out.gif');
  const { stderr, stdout } = await lifeboard(['run', '-', '--output', path, ...flags], { input });
  assert.equal(stderr, '');
  return { ...readGif(readFileSync(path)), stdout };
}

test('run films a rectangle, on either engine', async () => {
  const flags = ['--area', '-20,-16,48,40', '--generations', 100, '--frames', 4, '--size', 100];
  for (const engine of ['tiles', 'hash']) {
    const gif = await runGif(
      R_PENTOMINO,
      ...flags,
      '--frame-ms',
      84,
      '--engine',
      engine,
      '--stats',
    );
    assert.deepEqual([gif.width, gif.delaysMs], [96, [80, 80, 80, 80]]);
    assert.deepEqual(uncolored(cellsOfGif(gif, AREA)), model(R_PENTOMINO, AREA, [0, 33, 66, 100]));
    assert.equal(JSON.parse(gif.stdout).generation, 100);
  }
});

test('by default run films a generation to a frame, and all of their cells', async () => {
  const path = { x: -1, y: -1, w: 30, h: 30 };
  assert.deepEqual(
    uncolored(cellsOfGif(await runGif(GLIDER), path)),
    model(GLIDER, path, [...Array(100).keys()]),
  );
});

test("run refuses a picture's flags where they would do nothing, and a bad rectangle", async () => {
  for (const [message, ...flags] of [
    [/only with a GIF/, '--format', 'png', '--frames', 5],
    [/only with a PNG or a GIF/, '--size', 100],
    [/X,Y,W,H/, '--format', 'gif', '--area', '1,2,3'],
    [/W of --area/, '--format', 'gif', '--area', '1,2,0,4'],
  ]) {
    const { status, stderr } = await lifeboard(['run', '-', ...flags], { input: GLIDER });
    assert.match(stderr, message);
    assert.equal(status, 2);
  }
});
