// `picture.png` and the `picture` request, decoded and compared with the cells.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';

import { PNG } from 'pngjs';

import { contains } from '../../web-client/model/geometry.js';
import { THEMES } from '../../web-client/model/themes.js';
import { GLIDER } from '../support/cells.js';
import { outputOf } from '../support/outcome.js';
import { temporaryFolder } from '../support/process.js';
import { startServer } from '../support/server.js';
import { download } from '../support/unfurl.js';

const { paper, colors } = THEMES.dark;
const AREA = { x: -70, y: -20, w: 100, h: 90 };

const pathOf = (query) => `picture.png?${new URLSearchParams(query)}`;
const bearer = (token) => ({ Authorization: `Bearer ${token}` });

async function fetchPicture(server, path = 'picture.png', headers = {}) {
  const { status, headers: got, body } = await download(server.url + path, { headers });
  assert.equal(status, 200, String(body));
  assert.equal(got['content-type'], 'image/png');
  return body;
}

/** The live cells that a picture of the area shows, in the form of `Client.cells`. */
function cellsIn(bytes, area) {
  const { width, height, data } = PNG.sync.read(bytes);
  const zoom = width / area.w;
  assert.ok(Number.isInteger(zoom) && height === area.h * zoom, `${width}x${height}`);
  const cells = new Map();
  for (let y = 0; y < area.h; y++) {
    for (let x = 0; x < area.w; x++) {
      const at = 4 * zoom * (y * width + x);
      const color = `#${data.toString('hex', at, at + 3)}`;
      if (color !== paper) cells.set(`${area.x + x},${area.y + y}`, colors.indexOf(color));
    }
  }
  return cells;
}

/** A view is in whole chunks, so it has more. */
function watchedCells({ cells }) {
  return new Map([...cells].filter(([key]) => contains(AREA, ...key.split(',').map(Number))));
}

function colorsIn(bytes) {
  const { data } = PNG.sync.read(bytes);
  const pixels = [...new Set(new Uint32Array(Uint8Array.from(data).buffer))];
  const hex = (pixel) => Buffer.from(Uint32Array.of(pixel).buffer).toString('hex', 0, 3);
  return new Set(pixels.map((pixel) => `#${hex(pixel)}`));
}

test('a picture has the cells in their colours, after every kind of change', async (t) => {
  const server = await startServer(t);
  const admin = await server.admin({ hello: { color: 1 }, view: AREA });
  const guest = await server.connect({ hello: { color: 6 } });
  const changes = [
    [admin, 'fill', { x: -80, y: -30, w: 60, h: 60 }],
    [guest, 'fill', { x: -25, y: 0, w: 40, h: 40 }],
    [admin, 'save', { name: 'soup' }],
    [admin, 'step', { generations: 30 }],
    [guest, 'paste', { pattern: GLIDER, x: 25, y: 65 }],
    [guest, 'retract'],
    [guest, 'reinstate'],
    [admin, 'revert', { players: [guest.you.id], live: true }],
    [admin, 'rewind', { generation: 10 }],
    [admin, 'crop', { x: -60, y: -10, w: 30, h: 30 }],
    [admin, 'clear'],
    [admin, 'restore', { name: 'soup' }],
  ];
  for (const [client, type, fields] of changes) {
    await client.request(type, fields);
    const picture = await fetchPicture(server, pathOf(AREA));
    await admin.request('sync');
    assert.equal(admin.cells.size === 0, type === 'clear');
    assert.deepEqual(cellsIn(picture, AREA), watchedCells(admin), type);
  }
  const { png_base64 } = await guest.request('picture', { ...AREA, size: 100 });
  assert.equal(PNG.sync.read(Buffer.from(png_base64, 'base64')).width, 100);
  assert.deepEqual(cellsIn(Buffer.from(png_base64, 'base64'), AREA), watchedCells(admin));
});

test('it shows the home, else all of the board, which may be empty', async (t) => {
  const server = await startServer(t);
  const empty = await fetchPicture(server);
  assert.deepEqual(colorsIn(empty), new Set([paper]));
  const { width, height } = PNG.sync.read(empty);
  assert.ok(width >= 600 && height >= 315, 'chat programs show a smaller one as a thumbnail');

  const admin = await server.admin({ hello: { color: 2 }, view: AREA });
  await admin.request('paste', { pattern: GLIDER, x: 0, y: 0 });
  const guest = await server.connect({ hello: { color: 3 } });
  await guest.request('paste', { pattern: GLIDER, x: 1e12 - 3, y: -1e12 });
  const both = new Set([paper, colors[2], colors[3]]);
  assert.deepEqual(colorsIn(await fetchPicture(server)), both);
  const everywhere = { x: -1e12, y: -1e12, w: 2e12, h: 2e12 };
  assert.deepEqual(colorsIn(await fetchPicture(server, pathOf(everywhere))), both);

  await admin.request('home', AREA);
  assert.deepEqual(
    cellsIn(await fetchPicture(server, 'picture.png?v=2'), AREA),
    watchedCells(admin),
  );
  await admin.request('home');
  assert.deepEqual(colorsIn(await fetchPicture(server)), both);
});

test("a season's last picture is its archive's, and no longer the board's", async (t) => {
  const server = await startServer(t);
  const admin = await server.admin();
  await admin.request('fill', AREA);
  const last = await fetchPicture(server);
  const { board } = await admin.request('end_season');
  assert.deepEqual(colorsIn(await fetchPicture(server)), new Set([paper]));
  assert.deepEqual(await fetchPicture(server, `b/${board}/picture.png`), last);
});

test('a world of 10^12 cells has a picture', async (t) => {
  const server = await startServer(t);
  const branch = (_, i) => `${i + 4}${` ${i + 1}`.repeat(4)}\n`;
  const pattern = `[M2]\n$.**$.**$\n${Array.from({ length: 19 }, branch).join('')}`;
  await (await server.admin()).request('load', { pattern });
  assert.deepEqual(colorsIn(await fetchPicture(server)), new Set([paper, colors[0]]));
});

test('ctl writes the same picture to a file', async (t) => {
  const server = await startServer(t);
  await (await server.admin()).request('fill', AREA);
  const file = join(temporaryFolder(), 'board.png');
  outputOf(await server.ctl(['picture', file, ...Object.values(AREA), '--size', 200]));
  assert.deepEqual(readFileSync(file), await fetchPicture(server, pathOf({ ...AREA, size: 200 })));
});

test('a bad query is told what is wrong with it', async (t) => {
  const server = await startServer(t);
  const cases = {
    'x=0&y=0&w=5': /\bh\b/,
    'x=a&y=0&w=5&h=5': /^x must be a whole number/,
    'x=0&y=1.5&w=5&h=5': /^y must be a whole number/,
    'x=0&y=0&w=&h=5': /^w must be a whole number/,
    'x=0&y=0&w=5&h': /^h must be a whole number/,
    'x=0,"type":"stop"&y=0&w=5&h=5': /^x must be a whole number/,
    'x=0&y=0&w=0&h=5': /w and h must be at least 1/,
    'x=0&y=0&w=5&h=-5': /\bh\b/,
    [`x=${'9'.repeat(400)}&y=0&w=5&h=5`]: /\bx\b/,
    'size=1000000': /^size/,
    [`other=${'a'.repeat(3000)}&&x=0`]: /\by\b/,
  };
  for (const [query, message] of Object.entries(cases)) {
    const { status, body } = await download(`${server.url}picture.png?${query}`);
    assert.equal(status, 400, query);
    assert.match(String(body), message, query);
  }
});

test('a tag saves fetching it again, until the cells or the access change', async (t) => {
  const server = await startServer(t);
  const admin = await server.admin();
  const get = (headers, method) => download(`${server.url}picture.png`, { headers, method });
  const first = await get();
  assert.equal(first.headers['cache-control'], 'no-cache');
  assert.deepEqual(await get({}, 'HEAD'), { ...first, body: Buffer.alloc(0) });
  assert.equal((await get({ 'If-None-Match': first.headers.etag })).status, 304);

  await admin.request('toggle', { x: 0, y: 0 });
  const second = await get({ 'If-None-Match': first.headers.etag });
  assert.equal(second.status, 200);

  const { token, invite } = await admin.request('invite', { role: 'viewer' });
  await admin.request('access', { guests: 'none' });
  const known = { 'If-None-Match': second.headers.etag };
  assert.equal((await get(known)).status, 401);
  assert.equal((await get(known, 'HEAD')).status, 401);
  const invited = await get(bearer(token));
  assert.deepEqual(invited.body, second.body);
  assert.equal(invited.headers['cache-control'], 'private, no-cache');
  await admin.request('revoke', { invite });
  assert.equal((await get({ ...known, ...bearer(token) })).status, 401);
});

test('whoever loses access while they wait is refused', async (t) => {
  const server = await startServer(t);
  const admin = await server.admin();
  await admin.request('fill', { x: 0, y: 0, w: 1024, h: 1024 });
  const ask = (_, x) => server.fetch(pathOf({ x, y: 0, w: 1024, h: 1024 }));
  const waiting = Array.from({ length: 20 }, ask);
  assert.equal((await Promise.race(waiting)).status, 200);
  await admin.request('access', { guests: 'none' });
  assert.ok((await Promise.all(waiting)).some(({ status }) => status === 401));
});

test("another board has its own, even asleep, and a sandbox's is its maker's", async (t) => {
  const server = await startServer(t);
  const admin = await server.admin();
  await admin.request('create_board', { name: 'other', pattern: GLIDER });
  await server.restart();
  const { width } = PNG.sync.read(await fetchPicture(server, `b/other/${pathOf(AREA)}`));
  assert.equal(width, 1000);
  assert.equal(colorsIn(await fetchPicture(server, 'b/other/picture.png')).size, 2);
  assert.equal((await server.fetch('b/gone/picture.png')).status, 404);

  const { board, token } = await (
    await server.connect()
  ).request('create_board', { sandbox: true });
  assert.equal((await server.fetch(`b/${board}/picture.png`)).status, 401);
  await fetchPicture(server, `b/${board}/picture.png`, bearer(token));
});
