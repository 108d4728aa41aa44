// Undo, rewind, revert and saves as a client meets them, and what a restart keeps of them.
import assert from 'node:assert/strict';
import { test } from 'node:test';

import { boardCells, GLIDER, R_PENTOMINO, SLOW_RULE } from '../support/cells.js';
import { outputOf } from '../support/outcome.js';
import { startServer } from '../support/server.js';

const VIEW = { x: -128, y: -128, w: 256, h: 256 };

test("undo takes back one's own cells, and leaves those that others changed", async (t) => {
  const server = await startServer(t);
  const [ann, bob] = [await server.connect({ view: VIEW }), await server.admin()];
  await ann.request('paste', { pattern: '3o!', x: 0, y: 0 });
  await bob.request('paste', { pattern: 'o!', x: 1, y: 0 });
  await ann.request('undo');
  assert.deepEqual([...ann.cells], [['1,0', bob.you.color]]);
  await ann.request('redo');
  assert.equal(ann.cells.size, 3);
  await bob.request('step');
  await ann.refused('conflict', 'undo');
});

test('a vandal is found, reverted and rewound past, all across restarts', async (t) => {
  const server = await startServer(t);
  const artist = await server.connect({ hello: { key: 'secret', name: 'Ann', color: 5 } });
  const vandal = await server.connect({ hello: { name: 'Vic' } });
  let admin = await server.admin({ view: VIEW });
  const drawn = await artist.request('paste', { pattern: R_PENTOMINO, x: 0, y: 0 });
  await admin.request('step', { generations: 100 });
  const at100 = new Map(admin.cells);
  await admin.request('step', { generations: 100 });
  const at200 = new Map(admin.cells);

  await admin.request('rewind', { generation: 100 });
  assert.deepEqual(admin.cells, at100);
  await vandal.request('fill', { x: -20, y: -20, w: 30, h: 30 });
  await admin.request('step', { generations: 100 });
  const spoilt = new Map(admin.cells);
  assert.notDeepEqual(spoilt, at200);

  await server.kill();
  admin = await (await server.start()).admin({ view: VIEW });
  assert.deepEqual(admin.cells, spoilt);
  const back = await server.connect({ hello: { key: 'secret' } });
  assert.deepEqual(back.you, artist.you);

  const { players } = await admin.request('edits', { x: -20, y: -20, w: 5, h: 5 });
  assert.deepEqual(
    players.map(({ name }) => name),
    ['Vic'],
  );
  const { saved } = await admin.request('revert', { players: [players[0].id] });
  assert.deepEqual(admin.cells, at200);

  admin = await (await server.restart()).admin({ view: VIEW });
  assert.equal((await admin.request('history')).last_edit.seq, drawn.seq);
  await admin.request('rewind', { seq: drawn.seq });
  assert.deepEqual([...admin.cells.values()], [5, 5, 5, 5, 5]);
  assert.equal((await admin.request('restore', { name: saved })).generation, 200);
  assert.deepEqual(admin.cells, spoilt);
  assert.equal((await admin.request('revert', { players: [players[0].id] })).dropped, 1);
  assert.deepEqual(admin.cells, at200);

  await admin.request('save', { name: 'mended' });
  await admin.request('restore', { name: 'mended' });
  assert.match(await admin.refused('out_of_range', 'rewind', { generation: 199 }), /is 200/);
});

test('a long revert shows progress, leaves the server answering, and can be cancelled', async (t) => {
  const server = await startServer(t);
  const [admin, guest] = [await server.admin(), await server.connect()];
  // Without the erasure, the glider has to fly for a trillion generations.
  await admin.request('rule', { rule: SLOW_RULE });
  await admin.request('paste', { pattern: GLIDER, x: 0, y: 0 });
  await guest.request('erase', { x: 0, y: 0, w: 3, h: 3 });
  await admin.request('step', { generations: 1e12 });

  const revert = admin.ask('revert', { players: [guest.you.id] });
  const { done, total } = await admin.next('progress');
  assert.ok(done > 0 && total === 1e12);
  await guest.request('pan', VIEW);
  assert.deepEqual(await boardCells(guest), []);
  await admin.request('stop');
  assert.equal((await revert).code, 'cancelled');
  assert.equal((await admin.request('edits')).edits.length, 2);
});

test('--fresh begins a new game, and keeps the old one as a save', async (t) => {
  const server = await startServer(t);
  await (await server.connect()).request('paste', { pattern: GLIDER, x: 0, y: 0 });
  const admin = await (await server.restart(['--fresh', '--rule', 'B36/S23'])).admin();
  assert.deepEqual([admin.status.population, admin.status.rule], [0, 'B36/S23']);
  const { saves } = await admin.request('saves');
  await admin.request('restore', { name: saves[0].name });
  assert.deepEqual([admin.status.population, admin.status.rule], [5, 'B3/S23']);
});

test('everyone is told of a rewind before any later ack, and sees a retract as a diff', async (t) => {
  const server = await startServer(t);
  const admin = await server.admin({ hello: { name: 'Ada' } });
  const guest = await server.connect({ hello: { name: 'Bo' }, view: VIEW });
  await guest.request('paste', { pattern: GLIDER, x: 0, y: 0 });
  await admin.request('step', { generations: 4 });
  const block = await guest.request('paste', { pattern: '2o$2o!', x: 20, y: 0 });

  const { dropped } = await admin.request('rewind', { generation: 3 });
  await guest.request('sync');
  const authors = [{ id: guest.you.id, name: 'Bo', edits: 1, first_seq: block.seq }];
  const told = {
    player: admin.you.id,
    name: 'Ada',
    kind: 'rewind',
    generation: 3,
    dropped,
    authors,
  };
  assert.deepEqual(guest.all('replaced'), [{ type: 'replaced', ...told }]);

  await admin.request('start');
  const [epoch, snapshots] = [admin.status.epoch, guest.all('snapshot').length];
  await guest.request('retract');
  assert.equal(guest.cells.size, 0);
  await guest.request('reinstate');
  assert.equal(guest.cells.size, 5);
  assert.deepEqual([guest.status.epoch, guest.status.running], [epoch, true]);
  assert.deepEqual([guest.all('snapshot').length, guest.all('replaced').length], [snapshots, 1]);
});

test('ctl lists the timeline, previews a revert with its conflicts, and retracts', async (t) => {
  const server = await startServer(t);
  const ctl = async (...args) => outputOf(await server.ctl(args));
  const vandal = await server.connect({ hello: { name: 'Vic' } });
  await ctl('set', '0,0', '1,0', '0,1', '1,1');
  await vandal.request('erase', { x: 0, y: 0, w: 2, h: 2 });
  await ctl('step');
  await ctl('set', '1,1', '2,1', '1,2', '2,2');

  const preview = await ctl('revert', vandal.you.id, '--preview');
  assert.match(preview, /^only a preview.* 1 edit, by Vic \(1\)$/m);
  assert.match(preview, /^4 +1 +\d+ +ctl +set +1 1 2 2 +yes$/m);
  assert.match(await ctl('revert', vandal.you.id, '--seqs', '4', '--live'), /2 edits/);
  assert.match(
    await ctl('timeline'),
    /^2 .* ctl +set\n\n.*\nbefore-revert-5 .* revert +ctl +2 +yes$/m,
  );
  assert.match(await ctl('peek', '--save', 'before-revert-5'), /^population: 4$/m);
  await ctl('retract');
  assert.match(await ctl('peek', '1'), /^population: 0$/m);
});
