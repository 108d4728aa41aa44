// Sandboxes, by sessions without a browser, against the real server.
import assert from 'node:assert/strict';
import test from 'node:test';

import { Editor } from '../../../web-client/model/editor.js';
import { UserError } from '../../../web-client/model/errors.js';
import { LESSONS } from '../../../web-client/model/lessons.js';
import { Marks } from '../../../web-client/model/marks.js';
import { Scope } from '../../../web-client/model/scope.js';
import { seedFor } from '../../../web-client/model/seeds.js';
import { fromRows, placedAt } from '../../../web-client/model/shapes.js';
import { Site } from '../../../web-client/model/site.js';
import { takeResult } from '../../../web-client/session/bring-back.js';
import { Edits } from '../../../web-client/session/edits.js';
import { Guide, GUIDE_SEED } from '../../../web-client/session/guide.js';
import { Session } from '../../../web-client/session/session.js';
import { Workshop } from '../../../web-client/session/workshop.js';
import { until } from '../../support/process.js';
import { startServer, UNLIMITED } from '../../support/server.js';
import { connect, createDeps, liveCells } from './sessions.js';

const ORIGIN = { x: 0, y: 0, scale: 8 };
const shape = (rows, x = 0, y = 0) => placedAt(fromRows(rows), { x, y });
const block = (x, y = 0) => shape('oo oo', x, y);
const sorted = (cells) => [...cells].sort((a, b) => a[0] - b[0] || a[1] - b[1]);
const GLIDER = shape('.o ..o ooo');

/** As the browser's storage does, it keeps only what JSON can. */
function createStore() {
  return {
    values: {},
    set(changes) {
      this.values = JSON.parse(JSON.stringify({ ...this.values, ...changes }));
      return true;
    },
  };
}

/** A page on the main board. Another with the same store is the same page, reloaded. */
async function openPage(t, server, store = createStore()) {
  const deps = createDeps();
  const { notifier, profile, viewer } = deps;
  const shared = await connect(t, server, deps);
  const scope = new Scope();
  t.after(() => scope.dispose());
  function open(lifetime, url, ownProfile, editor = new Editor()) {
    const own = { ...createDeps(), profile: ownProfile, notifier };
    const session = new Session(`${url.href.replace('http', 'ws')}ws`, own);
    lifetime.defer(() => session.dispose());
    return { session, viewer: own.viewer, editor, edits: new Edits({ session, editor, notifier }) };
  }
  const site = new Site(new URL(server.url));
  const workshop = new Workshop(scope, { site, shared, profile, notifier, store, open });
  const editor = new Editor();
  const inside = () => ({ ...workshop.shown, sandbox: workshop.connected.sandbox });
  return {
    ...deps,
    scope,
    shared,
    editor,
    store,
    workshop,
    inside,
    async take() {
      await workshop.start(seedFor({ editor, camera: viewer.camera, game: shared.game }), ORIGIN);
      return inside();
    },
    async shows(cells) {
      const shown = () => workshop.shown && sorted(liveCells(workshop.shown.session));
      const expected = sorted(cells);
      await until(() => `${shown()}` === `${expected}`).catch(() =>
        assert.deepEqual(shown(), expected),
      );
    },
  };
}

async function begin(t, cells = [], args = []) {
  const server = await startServer(t, { args: [...UNLIMITED, ...args] });
  const admin = await server.admin({ view: { x: -64, y: -64, w: 128, h: 128 } });
  if (cells.length > 0) await admin.request('set', { alive: cells });
  return { server, admin, page: await openPage(t, server) };
}

test('one press takes the selection, else the draft or ghost among its neighbours, else the view', async (t) => {
  const { server, admin, page } = await begin(t, [...block(0), ...block(10)]);
  const { editor } = page;
  await page.take();
  await page.shows([...block(0), ...block(10)]);

  editor.select({ x: 8, y: -1, w: 5, h: 5 });
  await page.take();
  await page.shows(block(10));

  editor.setDrafting(true);
  editor.draft.set({ alive: block(20) });
  editor.hold({ name: 'Block', cells: block(0) }, { x: 31, y: 1 }, true);
  const { edits } = await page.take();
  await page.shows([0, 10, 20, 30].flatMap((x) => block(x)));
  await edits.undo();
  await page.shows([0, 10, 20].flatMap((x) => block(x)));

  editor.hold({ name: 'Seed', cells: block(0), rule: 'B2/S' }, { x: 0, y: 0 }, true);
  assert.equal((await page.take()).session.game.rule, 'B2/S');
  assert.equal(admin.live.length, 8);
  await until(async () => (await server.metric('lifeboard_sandboxes')) === 1, 'the old to go');
});

test('Reset keeps the first edits, makes later ones again, and leaves both to be undone', async (t) => {
  const { page } = await begin(t, GLIDER);
  const { session, edits, sandbox } = await page.take();
  await edits.board.set({ alive: block(-10) });
  await sandbox.goTo(8);
  await edits.board.set({ alive: block(-20) });
  await edits.board.set({ alive: block(-30) });
  await edits.undo();
  await sandbox.goTo(12);

  await Promise.all([sandbox.reset(), sandbox.reset()]);
  assert.equal(session.game.generation, 0);
  assert.equal(sandbox.furthest, 12);
  await page.shows([...GLIDER, ...block(-10), ...block(-20)]);
  assert.deepEqual(page.notices, [
    '1 later edit was made again at generation 0. Undo takes it back.',
  ]);

  await sandbox.goTo(4);
  await sandbox.reset();
  await edits.undo();
  await page.shows([...GLIDER, ...block(-10)]);
  await edits.undo();
  await page.shows(GLIDER);
  assert.equal(page.notices.length, 1);
});

test('Reset keeps a rule that was set later, and a loaded file’s own first generation', async (t) => {
  const { page } = await begin(t);
  const { session, sandbox } = await page.take();
  await session.history.send('load', { pattern: '#CXRLE Pos=0,0 Gen=70\nx = 2, y = 2\n2o$2o!' });
  await until(() => sandbox.start === 70);
  await sandbox.goTo(75);
  await session.request('rule', { rule: 'B36/S23' });
  await sandbox.reset();
  assert.deepEqual([session.game.generation, session.game.rule], [70, 'B36/S23']);
});

test('a reload finds the same sandbox, and a restart makes it again with every edit and its rule', async (t) => {
  const { server, admin, page: first } = await begin(t, GLIDER);
  await admin.request('rule', { rule: 'B36/S23:T100,100' });
  const before = await first.take();
  await before.edits.board.set({ alive: block(-10) });
  await until(() => before.sandbox.record.edits.length === 0, 'a copy of generation 0');
  await before.sandbox.goTo(4);
  await before.edits.board.set({ alive: block(-20) });
  await before.session.request('rule', { rule: 'B38/S23:T100,100' });
  first.scope.dispose();

  const page = await openPage(t, server, first.store);
  await page.workshop.resume(ORIGIN);
  await page.shows([...shape('.o ..o ooo', 1, 1), ...block(-10), ...block(-20)]);
  assert.deepEqual(page.notices, []);

  await server.restart();
  await page.shows([...GLIDER, ...block(-10), ...block(-20)]);
  assert.equal(page.inside().session.game.status.rule, 'B38/S23:T100,100');
  assert.match(page.notices.join(), /made again from its start/);
});

test('one that is too large for RLE is made again too, though it cannot be brought back', async (t) => {
  const { page } = await begin(t);
  const inside = await page.take();
  const { session, sandbox } = inside;
  const nodes = Array.from({ length: 21 }, (_, i) => `${i + 4}${` ${i + 1}`.repeat(4)}`);
  await session.history.send('load', { pattern: ['[M2]', '**$**$', ...nodes, ''].join('\n') });
  await sandbox.catchUp();
  await assert.rejects(takeResult(0, {}, inside), /too many cells to hold/);
  const { bounds } = await session.request('overview', {});

  await session.request('delete_board', {});
  await until(() => page.workshop.shown.session !== session);
  const remade = page.inside().session;
  assert.equal(remade.game.population, 4 ** 22);
  assert.ok(bounds);
  assert.deepEqual((await remade.request('overview', {})).bounds, bounds);
});

test('one that was deleted while the player was away is made again when they return', async (t) => {
  const { page } = await begin(t);
  const { session, edits } = await page.take();
  await edits.board.set({ alive: block(0) });
  page.workshop.leave();
  await session.request('delete_board', {});
  await until(() => !page.workshop.connected);
  await page.workshop.resume(ORIGIN);
  await page.shows(block(0));
});

test('discarding deletes it on the server, and the browser can still reopen it', async (t) => {
  const { server, page } = await begin(t, block(0));
  const { edits } = await page.take();
  await edits.board.set({ alive: block(10) });
  await page.workshop.discard();
  assert.deepEqual([page.workshop.inside, page.workshop.exists], [false, false]);
  await until(async () => (await server.metric('lifeboard_sandboxes')) === 0);

  await page.workshop.reopenPrevious();
  page.workshop.shown.viewer.set({ positioned: true });
  await page.shows([...block(0), ...block(10)]);
});

test('a sandbox that another tab has replaced keeps its edits as the previous one', async (t) => {
  const { server, page } = await begin(t);
  const { edits } = await page.take();
  await edits.board.set({ alive: block(0) });
  const other = await openPage(t, server, page.store);
  await other.take();
  await edits.board.set({ alive: block(10) });
  await other.shows([]);

  await other.workshop.reopenPrevious();
  other.workshop.shown.viewer.set({ positioned: true });
  await other.shows([...block(0), ...block(10)]);
});

test('two presses make one sandbox, and refusals are in a player’s words', async (t) => {
  const { server, page } = await begin(t, [], ['--max-sandboxes', '1']);
  const seed = { fields: {}, unmade: [] };
  const started = await Promise.all([page.workshop.start(seed), page.workshop.start(seed)]);
  assert.deepEqual(started, [true, false]);
  await assert.rejects((await openPage(t, server)).take(), /sandboxes are in use\. Try again/);

  const off = await begin(t, [], ['--max-sandboxes', '0']);
  await assert.rejects(off.page.take(), /The host has turned sandboxes off/);
  assert.equal(off.page.workshop.exists, false);
});

test('a result comes back in place, and replaces the old cells as one edit', async (t) => {
  const { admin, page } = await begin(t, [...GLIDER, ...block(20)]);
  page.editor.select({ x: -1, y: -1, w: 5, h: 5 });
  const inside = await page.take();
  const result = await takeResult(8, { erases: true }, inside);
  const edits = new Edits({ session: page.shared, editor: page.editor, notifier: page.notifier });
  const onBoard = () => sorted(liveCells(page.shared));

  await edits.board.paste(result);
  assert.deepEqual(onBoard(), sorted([...shape('.o ..o ooo', 2, 2), ...block(20)]));
  await edits.undo();
  assert.deepEqual(onBoard(), sorted([...GLIDER, ...block(20)]));

  // If the paste is refused, the old cells are not lost.
  await admin.request('lock', { x: 4, y: 4, w: 1, h: 1 });
  await assert.rejects(edits.board.paste(result), /locked/);
  assert.deepEqual(onBoard(), sorted([...GLIDER, ...block(20)]));
  assert.equal((await takeResult(0, { erases: false }, inside)).replaces, undefined);
});

test('a lesson is judged by itself once Identify is no longer refused', async (t) => {
  const { page } = await begin(t);
  await page.workshop.start({ ...GUIDE_SEED, unmade: [], lesson: 3 }, ORIGIN);
  const { session, edits, sandbox } = page.inside();
  const request = session.request.bind(session);
  let refusals = 2;
  session.request = (type, fields) =>
    type === 'identify' && refusals-- > 0
      ? Promise.reject(new UserError('rate_limited', 'Wait.', 400))
      : request(type, fields);
  const guide = new Guide(page.scope, { session, sandbox, edits, marks: new Marks() });
  await edits.board.set({ alive: block(0) });
  const waits = [];
  guide.changed.on(() => waits.push(guide.waiting));
  await until(() => guide.verdict);
  assert.deepEqual([guide.passed, refusals, waits], [true, -1, [true, false]]);
});

test('each lesson comes true, in Life whatever the board’s rule, and only the right kind passes', async (t) => {
  const { admin, page } = await begin(t);
  await admin.request('rule', { rule: 'B2/S' });
  await page.workshop.start(GUIDE_SEED, ORIGIN);
  const { session, edits, sandbox } = page.inside();
  const marks = new Marks();
  const guide = new Guide(page.scope, { session, sandbox, edits, marks });

  for (const lesson of LESSONS) {
    assert.deepEqual([guide.lesson, guide.passed], [lesson, false]);
    if (lesson.rows) {
      await page.shows(fromRows(lesson.rows));
      await session.request('step', {});
      assert.equal(session.board.isAlive(lesson.watch), lesson.lives, lesson.title);
    } else {
      await edits.board.set({ alive: lesson.goal === 'still life' ? shape('o', 5) : block(5) });
      await until(() => guide.verdict);
      assert.equal(guide.passed, false);
      await guide.hint();
      await edits.board.set({ alive: marks.areas.map(({ x, y }) => [x, y]) });
    }
    await until(() => guide.passed, lesson.title);
    await Promise.all([guide.next(), guide.next()]);
  }
  assert.equal(guide.lesson, undefined);
  assert.deepEqual(page.notices, ['The rule is now Seeds (B2/S).']);
});
