// Bad requests of every kind: each gets its error, changes nothing, and leaves the connection open.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { gzipSync } from 'node:zlib';

import { GLIDER, boardCells, cellsOfRle } from '../support/cells.js';
import { startServer } from '../support/server.js';

const AREA = { x: 0, y: 0, w: 9, h: 9 };

/** Runs `act` with a client of that role, on a board that it must leave as it was. */
async function leavesBoardAlone(t, role, act) {
  const server = await startServer(t, { args: ['--guests', role, '--rule', 'B3/S23:P99,99'] });
  const admin = await server.admin();
  await admin.request('paste', { pattern: GLIDER, x: 0, y: 0 });
  const state = async () => {
    const { pattern, generation, seq } = await admin.request('export');
    return { pattern, generation, seq, statuses: admin.all('status').length };
  };
  const before = await state();
  const client = await server.connect();
  await act(client);
  await client.request('auth', { token: server.token });
  assert.deepEqual(await state(), before);
}

test('text that is not one JSON object is bad_json', (t) =>
  leavesBoardAlone(t, 'editor', async (client) => {
    const toggle = '{"type":"toggle","x":5,"y":5}';
    const texts = ['', '{', 'toggle', '[]', '7', 'null', `${toggle}x`, toggle + toggle];
    for (const text of [...texts, '['.repeat(50_000), "{'type':'stop'}"]) {
      client.send(text);
      const error = await client.next('error');
      assert.equal(error.code, 'bad_json', text.slice(0, 40));
      assert.ok(error.message && !('id' in error));
    }
  }));

test('a wrong field is refused by name', (t) =>
  leavesBoardAlone(t, 'admin', async (client) => {
    const cases = [
      ['unknown_type', 'dance', {}, /dance/],
      ['unknown_type', 'Toggle', { x: 0, y: 0 }, /Toggle/],
      ['bad_request', 'toggle', { y: 0 }, /\bx\b/],
      ['bad_request', 'toggle', { X: 0, y: 0 }, /\bx\b/],
      ['bad_request', 'toggle', { x: '5', y: 0 }, /\bx\b/],
      ['bad_request', 'toggle', { x: 0, y: 1.5 }, /\by\b.*whole/],
      ['bad_request', 'toggle', { x: [0], y: 0 }, /\bx\b/],
      ['out_of_range', 'toggle', { x: 1e12 + 1, y: 0 }, /\bx\b/],
      ['out_of_range', 'toggle', { x: 0, y: -1e300 }, /\by\b/],
      ['out_of_range', 'toggle', { x: 50, y: 0 }, /grid/],
      ['conflict', 'toggle', { x: 0, y: 0, if_generation: 3 }, /generation/],
      ['bad_request', 'set', { alive: [[7, 7], [1]] }, /alive/],
      ['bad_request', 'set', { dead: 'all' }, /dead/],
      [
        'out_of_range',
        'set',
        {
          dead: [[1, 0]],
          alive: [
            [7, 7],
            [99, 0],
          ],
        },
        /grid/,
      ],
      ['bad_pattern', 'paste', { pattern: 'x = 2, y = 1\n2o?!', x: 9, y: 9 }, /line 2/],
      ['bad_request', 'paste', { pattern_base64: '@@@', x: 9, y: 9 }, /base64/],
      ['out_of_range', 'paste', { pattern: '60o!', x: 0, y: 9 }, /grid/],
      ['bad_pattern', 'load', { pattern: 'x = 2, y = 1\n2o?!' }, /line 2/],
      ['unsupported', 'rule', { rule: 'B03/S23/C3' }, /B0/],
      ['out_of_range', 'rule', { rule: 'B3/S23:T2,2' }, /grid/],
      ['out_of_range', 'speed', { interval_ms: 60_001 }, /interval_ms/],
      ['too_large', 'pan', { ...AREA, w: 2000, h: 2000 }, /view/],
      ['bad_request', 'pan', { ...AREA, encoding: 'png' }, /encoding/],
      ['bad_request', 'hello', { name: 'n'.repeat(65) }, /name/],
      ['too_large', 'chat', { text: 'é'.repeat(501) }, /500/],
      ['bad_request', 'access', { guests: 'boss' }, /guests/],
      ['not_found', 'restore', { name: 'absent' }, /absent/],
      ['not_found', 'kick', { player: 999 }, /999/],
      ['forbidden', 'auth', { token: 'guess' }, /token/],
    ];
    for (const [code, type, fields, pattern] of cases) {
      assert.match(await client.refused(code, type, fields), pattern);
    }
    for (const text of ['{"type":"toggle","x":1e999,"y":0}', '{"type":7}', '{}']) {
      client.send(text);
      assert.match((await client.next('error')).code, /^(bad_request|out_of_range|unknown_type)$/);
    }
  }));

for (const [role, type, fields] of [
  ['none', 'pan', AREA],
  ['viewer', 'erase', AREA],
  ['editor', 'start', {}],
  ['operator', 'clear', {}],
]) {
  test(`${type} is forbidden to the role ${role}`, (t) =>
    leavesBoardAlone(t, role, async (client) => {
      assert.equal(client.you.role, role);
      await client.refused('forbidden', type, fields);
    }));
}

test('ids come back as they were sent, and without one only errors come', async (t) => {
  const client = await (await startServer(t)).connect();
  const ids = [0, -3, 2.5, 2 ** 53 - 1, '', 'a"\\<b>é', '7'];
  for (const id of ids) client.send({ type: 'sync', id, unknown: [{ field: null }] });
  client.send({ type: 'toggle', x: 0, y: 0 });
  client.send({ type: 'toggle' });
  await client.request('sync');
  assert.deepEqual(
    client.all('ack').map(({ id }) => id),
    [...ids, 1],
  );
  assert.equal(client.all('error').length, 1);
});

test('patterns come as text or as the bytes of a file, and far out too', async (t) => {
  const client = await (await startServer(t)).connect();
  const [x, y] = [1e12 - 2, -1e12];
  await client.request('paste', { pattern_base64: gzipSync(GLIDER).toString('base64'), x, y });
  const { cells } = await client.request('parse', { pattern: GLIDER });
  assert.deepEqual(cells, cellsOfRle(GLIDER));
  assert.deepEqual(
    await boardCells(client),
    cells.map(([dx, dy]) => [x + dx, y + dy]),
  );
});

test('a flood is refused, then closed, while others carry on', async (t) => {
  const server = await startServer(t, { args: ['--rate', 10] });
  const [flooder, other] = [await server.connect(), await server.connect()];
  for (let id = 0; id < 5000; id++) flooder.send({ type: 'sync', id });
  assert.equal((await flooder.closed).code, 1008);
  assert.equal(flooder.all('error')[0].code, 'rate_limited');
  await other.request('toggle', { x: 0, y: 0 });
});

test('a pattern that loads with a warning has it in the ack', async (t) => {
  const admin = await (await startServer(t)).admin();
  for (const type of ['parse', 'paste', 'load']) {
    const ask = (pattern) => admin.request(type, { pattern, x: 0, y: 0 });
    assert.match((await ask('x = 2, y = 1, rule = LifeHistory\nFA!')).warning, /state 6/);
    assert.equal((await ask('2o!')).warning, undefined);
  }
});
