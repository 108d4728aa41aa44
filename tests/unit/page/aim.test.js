// Aiming and identifying, by a session without a browser, against the real server.
import assert from 'node:assert/strict';
import test from 'node:test';

import { Clip } from '../../../web-client/model/clip.js';
import { Editor } from '../../../web-client/model/editor.js';
import { Marks } from '../../../web-client/model/marks.js';
import { Scope } from '../../../web-client/model/scope.js';
import { fromRows, placedAt } from '../../../web-client/model/shapes.js';
import { Aim } from '../../../web-client/session/aim.js';
import { describeRow, listFacts } from '../../../web-client/session/analysis-wording.js';
import { Edits } from '../../../web-client/session/edits.js';
import { Inspector } from '../../../web-client/session/inspector.js';
import { STATES_TEXT } from '../../../web-client/session/wording.js';
import { until } from '../../support/process.js';
import { startServer, UNLIMITED } from '../../support/server.js';
import { connect, createDeps } from './sessions.js';

const shape = (rows, x = 0, y = 0) => placedAt(fromRows(rows), { x, y });
const GLIDER = { name: 'Glider', cells: shape('.o ..o ooo') };
const PENTADECATHLON = '..o....o oo.oooo.oo ..o....o';
const keys = (cells) => cells.map(([x, y]) => `${x},${y}`).sort();

async function open(t, cells, rule = 'B3/S23') {
  const server = await startServer(t, { args: UNLIMITED });
  const admin = await server.admin();
  await admin.request('clear', { rule });
  await admin.request('set', { alive: cells });
  const deps = createDeps();
  const session = await connect(t, server, deps);
  const scope = new Scope();
  t.after(() => scope.dispose());
  const editor = new Editor();
  const aim = new Aim(scope, { session, editor });
  const edits = new Edits({ session, editor, aim, notifier: deps.notifier });
  const forecast = async () => (await until(() => aim.forecast, 'a forecast'), aim.forecast);
  aim.toggle();
  return { admin, session, scope, editor, aim, edits, forecast };
}

async function run(admin, intervalMs, perTick = 1) {
  await admin.request('speed', { interval_ms: intervalMs, generations_per_tick: perTick });
  await admin.request('start', {});
}

/** Stops the board, and gives its cells at a generation. */
async function cellsAt(admin, goal) {
  const { generation } = await admin.request('stop', {});
  if (generation > goal) await admin.request('rewind', { generation: goal });
  if (generation < goal) await admin.request('step', { generations: goal - generation });
  return keys(Clip.exported(await admin.request('export', {})).cells);
}

/** Places the ghost, and checks that the board then differs from one without it as was forecast. */
async function placeAndCompare({ admin, edits, aim }) {
  const { gained, lost, generations } = aim.forecast;
  const [{ generation, seq }] = await Promise.all([edits.board.made.next(), edits.placeGhost()]);
  const withIt = await cellsAt(admin, generation + generations);
  await admin.request('revert', { seqs: [seq] });
  const without = await cellsAt(admin, generation + generations);
  assert.deepEqual(
    withIt.filter((cell) => !without.includes(cell)),
    keys(gained.cells),
  );
  assert.deepEqual(
    without.filter((cell) => !withIt.includes(cell)),
    keys(lost.cells),
  );
  return generation;
}

test('on a stopped board the forecast follows the ghost and the cells, and comes true', async (t) => {
  const page = await open(t, shape('oo oo', 10, 10));
  const { admin, editor, aim, forecast } = page;
  editor.hold(GLIDER, { x: 1, y: 30 }, true);
  assert.equal((await forecast()).meets, null);
  await admin.request('set', { alive: shape('oo oo', 10, 39) });
  await until(() => aim.forecast.meets > 0, 'the new block to be seen');

  editor.moveGhost({ x: 1, y: 1 });
  assert.equal(aim.forecast, null);
  assert.ok((await forecast()).lost.population > 0);
  assert.equal(aim.timing, undefined);
  await placeAndCompare(page);
});

test('near an oscillator the phase holds still, can be shifted, and is waited for', async (t) => {
  const page = await open(t, shape(PENTADECATHLON, 8, 12));
  const { admin, editor, aim, forecast } = page;
  await run(admin, 10, 7);
  editor.hold(GLIDER, { x: 1, y: 1 }, true);
  const first = await forecast();
  assert.equal(first.timing.period, 15);
  const phase = first.timing.at_generation % 15;
  await until(() => aim.forecast !== first, 'a fresh forecast');
  assert.equal(aim.timing.at_generation % 15, phase);

  aim.shift(1);
  await forecast();
  assert.equal((await placeAndCompare(page)) % 15, (phase + 1) % 15);
});

test('two gliders meet as previewed on a running board', async (t) => {
  const page = await open(t, shape('ooo o .o', 60, 60));
  const { admin, editor, aim, forecast } = page;
  aim.cycleReach();
  await run(admin, 25);
  editor.hold(GLIDER, { x: 1, y: 1 }, true);
  const { timing, meets } = await forecast();
  assert.ok(meets > 0 && timing.period === undefined);
  assert.equal(await placeAndCompare(page), timing.at_generation);
});

test('a paste that waits holds up no other edit, and Undo withdraws it or takes it back', async (t) => {
  const { admin, session, editor, aim, edits, forecast } = await open(t, shape('ooo', 8, 9));
  await run(admin, 60_000);
  editor.hold(GLIDER, { x: 1, y: 1 }, false);
  await forecast();
  aim.shift(1);
  await forecast();
  const placing = assert.rejects(edits.placeGhost(), /was not placed/);
  await edits.board.toggle({ x: -20, y: 0 });
  assert.equal(edits.board.waiting.size, 1);
  await edits.undo();
  await placing;
  assert.deepEqual([editor.ghost.x, editor.ghost.pinned, session.game.population], [0, true, 4]);

  await forecast();
  await Promise.all([edits.placeGhost(), admin.request('speed', { interval_ms: 50 })]);
  assert.equal(session.game.population, 8);
  await edits.undo();
  assert.equal(session.game.population, 3);
});

test('dying cells that the rule lacks are refused in words, not by line and column', async (t) => {
  const { session, scope, editor, aim, edits } = await open(t, shape('oo oo'));
  editor.hold({ name: 'Spark', cells: shape('o2 o2') }, { x: 9, y: 9 }, true);
  assert.equal(await until(() => aim.problem), STATES_TEXT);

  editor.setDrafting(true);
  await edits.place();
  const inspector = new Inspector(scope, { session, editor, edits, marks: new Marks() });
  inspector.open(scope);
  assert.deepEqual(await until(() => inspector.answer), { problem: STATES_TEXT });
});

test('the inspector follows what is in hand, marks a row’s objects, and names one', async (t) => {
  const cells = [...shape('oo oo'), ...shape('oo oo', 10), ...shape('ooo', 20)];
  const { session, scope, editor, edits } = await open(t, cells);
  const marks = new Marks();
  const inspector = new Inspector(scope, { session, editor, edits, marks });
  const panel = scope.child();
  inspector.open(panel);
  assert.equal(inspector.subject, null);

  await inspector.ask({ question: 'census' });
  const [blocks, blinkers] = inspector.answer.census.objects;
  assert.deepEqual(describeRow(blinkers), { title: 'Blinker', detail: 'Oscillator, period 2' });
  assert.equal(
    describeRow({ kind: 'spaceship', speed: 'c/2 orthogonal' }).detail,
    'c/2 orthogonal',
  );
  assert.equal(Clip.exported(blocks).population, 4);
  inspector.choose(blocks);
  assert.deepEqual(marks.areas.map(({ x }) => x).sort(), [-1, 9]);

  await inspector.askAbout({ x: 21, y: 0 });
  assert.equal(marks.label, 'Blinker');
  await inspector.askAbout({ x: 50, y: 50 });
  assert.match(inspector.answer.problem, /no object there/);

  editor.hold(GLIDER, { x: 0, y: 30 }, true);
  await until(() => inspector.answer?.identity);
  assert.deepEqual(Object.fromEntries(listFacts(inspector.answer.identity, session.game)), {
    Period: '4',
    Speed: 'c/4 diagonal',
    'Each period': '1 right, 1 down',
    Cells: '5',
    Size: '3 × 3',
    apgcode: 'xq4_153',
  });
  panel.dispose();
  assert.deepEqual([inspector.active, marks.areas], [false, []]);
});
