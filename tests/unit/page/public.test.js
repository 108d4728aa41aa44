// The page's side of a public board: the budget, refused work, the chat, seasons and sharing.
import assert from 'node:assert/strict';
import test from 'node:test';

import { Editor } from '../../../web-client/model/editor.js';
import { formatDuration } from '../../../web-client/model/format.js';
import { Game } from '../../../web-client/model/game.js';
import { embedSnippet, Site } from '../../../web-client/model/site.js';
import { Edits } from '../../../web-client/session/edits.js';
import { describeCost } from '../../../web-client/session/fair-play-wording.js';
import { overviewIntervalMs } from '../../../web-client/session/reports.js';
import { describeTimeLeft, describeWinner } from '../../../web-client/session/season-wording.js';
import { Scope } from '../../../web-client/model/scope.js';
import { Timelapse } from '../../../web-client/session/timelapse.js';
import { setWall } from '../../../web-client/session/walls.js';
import { until } from '../../support/process.js';
import { startServer } from '../../support/server.js';
import { connect, createDeps, liveCells } from './sessions.js';

const HOUR_MS = 3_600_000;

const row = (length, y = 0) => Array.from({ length }, (_, x) => [x, y]);

/** A board with these settings, its admin, and a page on it, which is an admin's if asked. */
async function setUp(t, settings, { asAdmin } = {}) {
  const server = await startServer(t);
  const admin = await server.admin({ hello: { color: 15 } });
  await admin.request('configure', settings);
  const deps = createDeps({ color: 1, token: asAdmin ? server.token : undefined });
  const session = await connect(t, server, deps);
  const editor = new Editor();
  const { notifier, notices } = deps;
  const edits = new Edits({ session, editor, notifier });
  return { server, admin, session, editor, edits, notifier, notices };
}

test('the budget follows each ack, refills with time, and says when a draft can be placed', async (t) => {
  const settings = { budget_cells: 10, budget_refill_ms: 10 * HOUR_MS };
  const { admin, session, editor, edits } = await setUp(t, settings);
  const { budget } = session;
  await until(() => budget.cells === 10, 'the budget');
  await edits.draw({ alive: row(8) });
  editor.select({ x: 0, y: 0, w: 8, h: 1 });
  editor.shiftSelection(3, 0);
  assert.equal(edits.cost, 6);
  editor.setDrafting(true);
  editor.draft.set({ alive: row(5, 2) });
  assert.equal(describeCost(edits.cost, session), 'Your budget covers it in 3 hours');
  assert.equal(describeCost(11, session), 'One edit may change at most 10 cells here');

  const now = Date.now();
  const clock = t.mock.method(Date, 'now', () => now + 3.5 * HOUR_MS);
  assert.deepEqual([Math.floor(budget.cells), describeCost(edits.cost, session)], [5, '']);
  clock.mock.mockImplementation(() => now + 100 * HOUR_MS);
  assert.equal(budget.cells, 10);
  clock.mock.restore();

  await admin.request('configure', { budget_cells: 0 });
  await until(() => !budget.binds, 'the budget to end');
});

test('each rule says why it refuses, and leaves a stroke, a draft or a ghost in hand', async (t) => {
  const { admin, session, editor, edits, notices } = await setUp(t, {
    budget_cells: 6,
    budget_refill_ms: 6 * HOUR_MS,
    protect_colors: true,
  });
  await admin.request('arena', { x: 0, y: 0, w: 20, h: 20 });
  await admin.request('toggle', { x: 0, y: 9 });
  await edits.draw({ alive: row(4) });
  const before = liveCells(session);

  async function refuses(cells, text) {
    await edits.draw({ alive: cells });
    assert.match(notices.at(-1), text);
    await assert.rejects(edits.place(), text);
    assert.deepEqual([editor.drafting, editor.draft.cells], [true, cells]);
    edits.discardDraft();

    editor.hold(
      { name: 'row', cells: row(cells.length) },
      { x: cells[0][0] + (cells.length >> 1), y: cells[0][1] },
      true,
    );
    const { ghost } = editor;
    await assert.rejects(edits.place(), text);
    assert.deepEqual([editor.ghost, edits.board.pending.size], [ghost, 0]);
    editor.release();
  }
  await refuses(row(3, 2), /too low for that. It will be enough in 60 minutes/);
  await refuses(row(7, 2), /more than the 6 cells that a full budget holds/);
  await refuses(row(1, 20), /outside the arena/);
  await refuses(row(1, 9), /only cells of their own colour/);
  await admin.request('configure', { max_edit_cells: 1 });
  await until(() => session.game.status.settings.max_edit_cells === 1);
  await refuses(row(2, 2), /at most 1 cell at once/);
  assert.deepEqual(liveCells(session), before);
});

test('a refused erasure is tried again on the board, even from a draft', async (t) => {
  const settings = { budget_cells: 4, budget_refill_ms: 4 * HOUR_MS };
  const { admin, session, editor, edits, notifier } = await setUp(t, settings);
  await edits.draw({ alive: row(4) });
  let again;
  notifier.posted.on(({ action }) => (again ??= action));
  await edits.draw({ dead: row(2) });
  editor.setDrafting(true);
  await edits.draw({ alive: row(1) });

  await admin.request('configure', { budget_cells: 0 });
  await again.run();
  assert.deepEqual(editor.draft.cells, row(1));
  await until(() => liveCells(session).length === 2, 'the erasure');
});

test('a refused setting, arena or wall is explained in the panel’s terms', async (t) => {
  const { session } = await setUp(t, {}, { asAdmin: true });
  const area = { x: 0, y: 0, w: 9, h: 9 };
  await session.request('lock', area);
  for (const wall of [true, true, false, true]) {
    await setWall(area, wall, { session });
    assert.deepEqual(
      session.game.status.locks.map((lock) => Boolean(lock.wall)),
      [wall],
    );
  }
  for (const [type, fields, text] of [
    ['configure', { budget_refill_ms: 0 }, /from a second to 7 days/],
    ['configure', { budget_cells: 2 ** 52 }, /budget is too large/],
    ['configure', { max_edit_cells: 2 ** 52 }, /largest edit is too large/],
    ['configure', { season_ms: 367 * 24 * HOUR_MS }, /up to 366 days/],
    ['arena', { x: 0, y: 0, w: 1e9, h: 1e9 }, /too large for this board. \d+ × \d+ would fit/],
    ['lock', { ...area, x: 1, wall: true }, /may touch, but not overlap/],
  ]) {
    await assert.rejects(session.request(type, fields), text);
  }
});

test('recent chat is neither unread nor doubled by a reconnect, and removed lines go', async (t) => {
  const { server, admin, session } = await setUp(t, { recent_chat: 5 });
  await admin.request('chat', { text: 'one' });
  const { people } = await connect(t, server, createDeps({ key: 'the key of a latecomer' }));
  assert.deepEqual([people.chat.map(({ text }) => text), people.unread], [['one'], 0]);

  const state = () => [session.people.chat.map(({ text }) => text), session.people.unread];
  await session.request('chat', { text: 'two' });
  session.connect();
  await until(() => session.game.online);
  assert.deepEqual(state(), [['one', 'two'], 2]);
  await admin.request('remove_chat', { line: people.chat[0].line });
  await until(() => session.people.chat.length === 1);
  assert.deepEqual(state(), [['two'], 1]);
});

test('a timelapse is made once at a time, and can be cancelled', async (t) => {
  const { admin, session } = await setUp(t, { timelapse_role: 'viewer' });
  await admin.request('clear', { rule: 'B3/S23:T256,256' });
  await admin.request('fill', { x: -128, y: -128, w: 256, h: 256 });
  await admin.request('step', { generations: 600 });
  const timelapse = new Timelapse(new Scope(), { session });
  const making = timelapse.make({ frames: 600, size: 1024 });
  assert.equal(await timelapse.make({}), false);
  await Promise.all([assert.rejects(making, { code: 'cancelled' }), timelapse.cancel()]);
  assert.deepEqual([timelapse.isUnderWay, timelapse.gif], [false, null]);
});

test('a moderator of any role moderates, and in an archive everyone only looks', () => {
  const game = new Game();
  const rights = () => ['viewer', 'editor', 'moderator', 'owner'].filter((each) => game.may(each));
  game.update({ you: { role: 'viewer', moderator: true } });
  assert.deepEqual(rights(), ['viewer', 'moderator']);
  game.update({ you: { role: 'operator' } });
  assert.deepEqual(rights(), ['viewer', 'editor']);
  game.update({ you: { role: 'admin' }, status: { archive: { number: 1 } } });
  assert.deepEqual(rights(), ['viewer']);
});

test('times and winners are put in words', () => {
  const left = (ms) => describeTimeLeft({ number: 2, ends_ms: ms }, 0);
  assert.equal(left(53.5 * HOUR_MS), 'Season 2: 2 days 5 hours left');
  assert.equal(left(HOUR_MS - 1), 'Season 2: 1 hour left');
  assert.equal(left(61_500), 'Season 2: 1 minute 2 seconds left');
  assert.equal(left(0), 'Season 2 is ending…');
  assert.equal(left(null), 'Season 2');
  assert.equal(formatDuration(24 * HOUR_MS + 60_000), '1 day');
  assert.equal(describeWinner([9, 0, 1]), 'Red won with 1 cell');
  assert.equal(describeWinner([0, 4, 4, 1]), 'Blue and Red tied at 4 cells');
  assert.equal(describeWinner([9, 0, 0]), 'Nobody won');
});

test('a crowd asks for no more overviews than a hundred players do', () => {
  const perSecond = (online) => (1000 * online) / overviewIntervalMs(online);
  for (const online of [200, 1000, 5000]) assert.ok(perSecond(online) <= perSecond(100));
});

test('a snippet keeps the sub-path, and its title stays text', () => {
  const site = new Site(new URL('https://example.org/life/b/art/'));
  const link = site.linkToRoute('embed', { x: -1, y: 2, w: 3, h: 4 });
  assert.equal(link, 'https://example.org/life/b/art/embed?x=-1&y=2&w=3&h=4');
  assert.match(embedSnippet(link, '"><i>'), / title="&#34;&#62;&#60;i&#62;" /);
});
