// Many boards: their addresses, whose token goes where, and a class's copies as one archive.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { createServer } from 'node:http';
import test from 'node:test';
import { gzipSync } from 'node:zlib';

import { Game } from '../../../web-client/model/game.js';
import { Site } from '../../../web-client/model/site.js';
import { fileNames, zip } from '../../../web-client/model/zip.js';
import { fetchCopies } from '../../../web-client/session/copies.js';
import { explainRefusal, explainStop } from '../../../web-client/session/wording.js';
import { until } from '../../support/process.js';
import { startServer } from '../../support/server.js';
import { connect, createDeps } from './sessions.js';

test('from any board, the others are found under the same sub-path', () => {
  for (const [path, here] of [
    ['', ''],
    ['b/guns-2/', 'guns-2'],
  ]) {
    const site = new Site(new URL(`https://example.org/b/life/a/${path}`));
    assert.equal(site.here, here);
    assert.equal(site.linkTo(''), 'https://example.org/b/life/a/');
    assert.equal(site.linkTo('x', 'a&b'), 'https://example.org/b/life/a/b/x/#token=a%26b');
  }
});

test('of the main board’s tokens only an admin’s is tried elsewhere, and never stored there', async (t) => {
  const server = await startServer(t);
  const { token } = await (await server.admin()).request('create_board', { name: 'other' });
  const board = { socketUrl: server.socketUrl.replace(/ws$/, 'b/other/ws') };
  async function visit(values) {
    const deps = createDeps({ token, role: 'owner' });
    deps.profile.main = { values, set: (changes) => Object.assign(values, changes) };
    const { game } = await connect(t, board, deps);
    assert.deepEqual([deps.profile.values.token, deps.notices], [token, []]);
    return game.you.role;
  }

  assert.equal(await visit({ token: server.token, role: 'admin' }), 'admin');
  assert.equal(await visit({ token: server.token, role: 'operator' }), 'owner');
  const withdrawn = { token: 'a token that was replaced', role: 'admin' };
  assert.equal(await visit(withdrawn), 'owner');
  assert.notEqual(withdrawn.role, 'admin');
});

test('a board that has used its processor time says so, in plain words', async (t) => {
  const server = await startServer(t, { args: ['--board-cpu-ms', '40'] });
  const made = await (
    await server.admin()
  ).request('create_board', { name: 'busy', pattern: 'o3b3o$3o2bo$bo!' });
  const board = { socketUrl: server.socketUrl.replace(/ws$/, 'b/busy/ws') };
  const session = await connect(t, board, createDeps({ token: made.token }));
  await session.request('speed', { interval_ms: 0 });
  await session.request('start', {});
  const reason = await until(() => session.game.status.reason);
  assert.match(explainStop(reason, session.game), /^Stopped\. .* share of the server’s time/);
  await assert.rejects(session.request('start', {}), /has to rest\. Try again in \d+ (sec|min)/);
});

test('off the main board, a refusal points to an owner', () => {
  const game = new Game();
  game.update({ status: { board: 'guns', rule: 'B3/S23' } });
  const refusal = { code: 'forbidden', message: 'that is in a locked area' };
  assert.match(explainRefusal('toggle', refusal, game), /only owners/);
});

test('downloading the copies waits out a limit, and tells of those that fail', async (t) => {
  const statuses = { a: [429, 503, 200], b: [404], c: [413], d: [200] };
  const server = createServer(({ url, headers }, answer) => {
    const [, name] = /^\/life\/b\/(\w)\/pattern\.rle$/.exec(url);
    answer.writeHead(statuses[name].shift(), { Connection: 'close' }).end(headers.authorization);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  t.after(() => server.close());

  const copies = Object.entries({ a: 'Al', b: 'Bo', c: 'Cy', d: 'AL' }).map(([name, maker]) => ({
    name,
    maker,
    token: `for-${name}`,
  }));
  const request = async (_, { offset }) => ({ boards: copies.slice(offset, offset + 3), total: 4 });
  const site = new Site(new URL(`http://127.0.0.1:${server.address().port}/life/b/lesson/`));
  const waits = [];
  const wait = async (ms) => waits.push(ms);
  assert.deepEqual(await fetchCopies({ session: { request }, site, wait }, () => {}), {
    files: [
      { name: 'Al.rle', text: 'Bearer for-a' },
      { name: 'AL (2).rle', text: 'Bearer for-d' },
    ],
    failures: ['Bo (deleted)', 'Cy (too large for RLE)'],
  });
  assert.ok(waits.length === 2 && waits[1] > waits[0]);
});

test('a name in an archive is never a path', () => {
  assert.deepEqual(fileNames(['../../x', 'C:\\a', '…', '李 明']), ['x', 'C a', 'board', '李 明']);
});

test('an archive’s directory leads to each file, with the checksum that zlib gives', async () => {
  const files = [
    { name: 'Zoë.rle', text: 'bo$2bo$3o!' },
    { name: 'empty.rle', text: '' },
  ];
  const bytes = Buffer.from(await zip(files, new Date()).arrayBuffer());
  const end = bytes.subarray(-22);
  assert.deepEqual([end.toString('latin1', 0, 4), end.readUInt16LE(10)], ['PK\x05\x06', 2]);
  let entry = bytes.subarray(end.readUInt32LE(16));
  for (const { name, text } of files) {
    const nameLength = entry.readUInt16LE(28);
    assert.equal(entry.toString('utf8', 46, 46 + nameLength), name);
    assert.deepEqual(entry.subarray(16, 20), gzipSync(text).subarray(-8, -4));
    const data = bytes.subarray(entry.readUInt32LE(42) + 30 + nameLength);
    assert.equal(data.toString('utf8', 0, entry.readUInt32LE(24)), text);
    entry = entry.subarray(46 + nameLength);
  }
  assert.equal(entry.length, end.length);
});
