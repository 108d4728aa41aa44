// Undo, going back and previews, by a session without a browser, against the real server.
import assert from 'node:assert/strict';
import test from 'node:test';

import { BoardTarget } from '../../../web-client/session/board-target.js';
import { RevertPlan } from '../../../web-client/session/revert-plan.js';
import { until } from '../../support/process.js';
import { SEED, seeded } from '../../support/random.js';
import { startServer, UNLIMITED } from '../../support/server.js';
import { connect, createDeps, liveCells } from './sessions.js';

const block = (x) => [0, 1, 2, 3].map((i) => [x + (i % 2), i >> 1]);

async function open(t, role) {
  const server = await startServer(t, { args: UNLIMITED });
  const admin = await server.admin();
  const deps = createDeps({ token: (await admin.request('invite', { role })).token });
  const session = await connect(t, server, deps);
  /** Where the blocks are. */
  const blocks = () =>
    liveCells(session)
      .filter(([x, y]) => x % 4 === 0 && y === 0)
      .map(([x]) => x)
      .sort((a, b) => a - b);
  return { ...deps, server, admin, session, blocks, board: new BoardTarget({ session }) };
}

test('undo and redo agree with a plain stack, across steps, rewinds and reconnects', async (t) => {
  const { admin, session, board, blocks } = await open(t, 'editor');
  const below = seeded(SEED);
  const states = [[]];
  let index = 0;
  const moves = [];
  for (let turn = 0; turn < 70; turn++) {
    const move = [
      'edit',
      'edit',
      'undo',
      'undo',
      'undo',
      'redo',
      'redo',
      'step',
      'rewind',
      'reconnect',
    ][below(10)];
    moves.push(move);
    if (move === 'edit') {
      // Few places, so that edits erase each other.
      const x = 4 * below(3);
      const before = states[index];
      await board.set(before.includes(x) ? { dead: block(x) } : { alive: block(x) });
      const after = [0, 4, 8].filter((at) => before.includes(at) !== (at === x));
      states.splice(++index, Infinity, after);
    } else if (move === 'step' || move === 'rewind') {
      const { generation } = await admin.request('step');
      if (move === 'rewind') await admin.request('rewind', { generation: generation - 1 });
      await session.request('sync', {});
    } else if (move === 'reconnect') {
      session.connect();
      const { view } = session.board;
      await until(() => session.board.view !== view, 'a snapshot');
    } else {
      const to = index + (move === 'undo' ? -1 : 1);
      if (states[to]) await board[move]().then(() => (index = to));
      else await assert.rejects(board[move](), { message: `There is nothing to ${move}.` });
    }
    assert.deepEqual(blocks(), states[index], `seed ${SEED}: ${moves.join(' ')}`);
  }
});

test('quick presses and an edit behind them take effect in order, once each', async (t) => {
  const { admin, board, blocks } = await open(t, 'editor');
  await admin.request('speed', { interval_ms: 1 });
  await admin.request('start');
  const put = (x) => board.set({ alive: block(x) });
  await Promise.all([put(0), put(4), put(8), board.undo(), board.undo(), put(12)]);
  assert.deepEqual(blocks(), [0, 12]);
  await Promise.all([board.undo(), board.undo(), board.redo()]);
  assert.deepEqual(blocks(), [0]);
});

for (const isTold of [true, false]) {
  test(`undo passes over edits that were set aside ${isTold ? 'in sight' : 'unseen'}`, async (t) => {
    const { admin, session, board, blocks } = await open(t, 'editor');
    for (const x of [0, 4, 8]) {
      await board.set({ alive: block(x) });
      await admin.request('step');
    }
    if (!isTold) t.mock.method(session.history, 'receive', () => {}, { times: 1 });
    const { saved } = await admin.request('rewind', { generation: 0 });
    await session.request('sync', {});
    await board.undo();
    assert.deepEqual(blocks(), []);

    await admin.request('restore', { name: saved });
    await session.request('sync', {});
    for (const left of [[0, 4], [0], []]) {
      await board.undo();
      assert.deepEqual(blocks(), left);
    }
  });
}

test('an undo that is refused says why, and can be tried again', async (t) => {
  const { admin, session, board, blocks } = await open(t, 'editor');
  await board.set({ alive: block(0) });
  await admin.request('step');
  const { lock } = await admin.request('lock', { x: 0, y: 0, w: 1, h: 1 });
  await session.request('sync', {});
  await assert.rejects(board.undo(), /would change a locked area/);
  await admin.request('unlock', { lock });
  await board.undo();
  assert.deepEqual(blocks(), []);
});

test('steps back add up without a question, until one would drop an edit', async (t) => {
  const { admin, session, notifier } = await open(t, 'operator');
  const questions = [];
  notifier.asked.on((question) => questions.push(question));
  await admin.request('hello', { name: 'Bob' });
  await admin.request('step', { generations: 5 });
  await admin.request('set', { alive: block(0) });
  await admin.request('step', { generations: 4 });
  await session.request('sync', {});
  await Promise.all([1, 2, 3, 4].map(() => session.history.stepBack()));
  assert.deepEqual([session.game.generation, questions], [5, []]);

  const stepping = session.history.stepBack();
  await until(() => questions[0]);
  assert.match(questions[0].text, /sets aside 1 edit by Bob\./);
  // Agreeing to that is not agreeing to what came meanwhile.
  await session.request('toggle', { x: 9, y: 9 });
  questions[0].answer(true);
  await until(() => questions[1]);
  assert.match(questions[1].text, /1 edit of yours and 1 by Bob\./);
  questions[1].answer(false);
  await stepping;
  assert.equal(session.game.generation, 5);
});

test('a preview asks for one moment at a time, and then for the newest', async (t) => {
  const { admin, session } = await open(t, 'operator');
  await admin.request('step', { generations: 50 });
  const request = t.mock.method(session, 'request');
  for (let generation = 1; generation <= 20; generation++) session.preview.show({ generation });
  await until(() => session.preview.picture?.generation === 20);
  assert.deepEqual(
    request.mock.calls.map((call) => call.arguments[1].generation),
    [1, 20],
  );

  session.preview.show({ generation: 99 });
  await until(() => session.preview.problem);
  assert.deepEqual([session.preview.subject, session.preview.picture], [{ generation: 99 }, null]);

  await admin.request('clear');
  await until(() => !session.preview.active);
});

test('leaving out repairs goes on until no more are uncovered', async (t) => {
  const { server, admin, session, blocks } = await open(t, 'admin');
  const vandal = await server.connect();
  const blinker = [0, 1, 2].map((x) => [20 + x, 5]);
  await admin.request('set', { alive: [...block(0), ...blinker] });
  for (let i = 0; i < 2; i++) {
    await vandal.request('erase', { x: 19, y: 3, w: 5, h: 5 });
    await admin.request('step');
    await admin.request('set', { alive: blinker });
  }
  const plan = new RevertPlan({ session }, { players: [vandal.you.id] });
  await plan.preview();
  await plan.leaveOutRepairs();
  assert.deepEqual([plan.leftOut.size, plan.repairs], [2, []]);
  assert.equal(await plan.apply(), 0);
  assert.deepEqual([blocks(), session.game.population], [[0], 7]);
});
