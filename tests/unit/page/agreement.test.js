// What the page's decoder makes of the real server's `packed` frames, at every level, against `cells`.
import assert from 'node:assert/strict';
import test from 'node:test';

import { Board } from '../../../web-client/model/board.js';
import { contains, inSquares } from '../../../web-client/model/geometry.js';
import { SEED, seeded } from '../../support/random.js';
import { startServer, UNLIMITED } from '../../support/server.js';

const MAX_LEVEL = 40;
const SIDE = 1024;

/** Every level's pixels, as "x,y" to colour: a pixel has the colour of its first live quarter. */
function summaries(cells) {
  const levels = [cells];
  while (levels.length <= MAX_LEVEL) {
    const below = levels.at(-1);
    const level = new Map();
    for (const key of below.keys()) {
      const [x, y] = key.split(',').map((value) => Math.floor(value / 2));
      const quarters = [0, 1, 2, 3].map((i) => below.get(`${2 * x + (i % 2)},${2 * y + (i >> 1)}`));
      level.set(`${x},${y}`, quarters.filter((color) => color !== undefined)[0]);
    }
    levels.push(level);
  }
  return levels;
}

function assertShows(board, area, levels, context) {
  const lit = board.pixelsIn(area).map(([x, y, color]) => [`${x},${y}`, color]);
  const expected = [...levels[board.level]].filter(([key]) =>
    contains(area, ...key.split(',').map(Number)),
  );
  assert.deepEqual(new Map(lit), new Map(expected), `${context}, level ${board.level}`);
}

async function packedViewer(server) {
  const client = await server.connect();
  const board = new Board();
  client.socket.on('message', (text) => {
    const message = JSON.parse(text);
    if (message.type === 'snapshot' || message.type === 'diff') board.apply(message);
  });
  return { client, board };
}

for (const [where, middle] of [
  ['about the origin', { x: 0, y: 0 }],
  ['far away', { x: -999_999_990_016, y: 987_654_321_024 }],
]) {
  test(`packed agrees with cells at every level, through edits, steps and pans, ${where}`, async (t) => {
    const below = seeded(SEED);
    const server = await startServer(t, { args: UNLIMITED });
    const whole = { x: middle.x - SIDE / 2, y: middle.y - SIDE / 2, w: SIDE, h: SIDE };
    const admin = await server.admin({ view: whole });
    const near = (reach) => ({
      x: middle.x + below(2 * reach) - reach,
      y: middle.y + below(2 * reach) - reach,
    });
    const pan = ({ client }, level) => {
      return client.request('pan', {
        ...near(250),
        w: 1 + below(500),
        h: 1 + below(500),
        level,
        encoding: 'packed',
      });
    };

    const viewers = [];
    for (let level = 0; level <= MAX_LEVEL; level++) {
      viewers.push(await packedViewer(server));
      await pan(viewers[level], level);
    }
    for (let round = 0; round < 10; round++) {
      await admin.request('hello', { color: 1 + below(15) });
      await admin.request('fill', {
        ...near(120),
        w: 1 + below(90),
        h: 1 + below(70),
        density: [5, 40, 100][below(3)],
      });
      if (below(3) === 0) await admin.request('erase', { ...near(120), w: 130, h: 130 });
      if (below(3) > 0) await admin.request('step', { generations: 1 + below(9) });

      const levels = summaries(admin.cells);
      const context = `seed ${SEED}, round ${round}`;
      const check = async (viewer, index) => {
        const { client, board } = viewer;
        const level = round === 6 ? (index + 1) % (MAX_LEVEL + 1) : board.level;
        if (round === 6 || below(3) === 0) await pan(viewer, level);
        await client.request('sync');
        assertShows(board, inSquares(board.view, 2 ** board.level), levels, context);
      };
      await Promise.all(viewers.map(check));

      const map = new Board();
      map.apply({ type: 'snapshot', ...(await admin.request('overview')).map });
      assertShows(map, inSquares(whole, 2 ** map.level), levels, `${context}, the overview`);
    }
    assert.equal(new Set(viewers.map(({ board }) => board.level)).size, MAX_LEVEL + 1);
  });
}
