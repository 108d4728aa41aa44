// Rules and grids as the page reads, spells and draws them, against the real server.
import assert from 'node:assert/strict';
import test from 'node:test';

import { Board } from '../../../web-client/model/board.js';
import { Clip } from '../../../web-client/model/clip.js';
import { Editor } from '../../../web-client/model/editor.js';
import { boundsOf, gridOf, gridSuffix, joinedEdges } from '../../../web-client/model/grids.js';
import { alternates, readRule, spellRule } from '../../../web-client/model/rule-text.js';
import { NAMED_RULES, ruleNamed } from '../../../web-client/model/rules.js';
import { fromRows, placedAt, toRle, transformed } from '../../../web-client/model/shapes.js';
import { alphaOf } from '../../../web-client/model/themes.js';
import { Edits } from '../../../web-client/session/edits.js';
import { filmRequest, lookUpRule } from '../../../web-client/session/films.js';
import { arrowsOn } from '../../../web-client/view/edges.js';
import { SEED, seeded } from '../../support/random.js';
import { startServer, UNLIMITED } from '../../support/server.js';
import { connect, createDeps } from './sessions.js';

const inOrder = (cells) => cells.toSorted((a, b) => a[1] - b[1] || a[0] - b[0]);

/** An admin's session and editor, on an empty board with this rule. */
async function openBoard(t, rule = 'B3/S23') {
  const server = await startServer(t, { args: UNLIMITED });
  const deps = createDeps({ token: server.token });
  const session = await connect(t, server, deps);
  await session.request('clear', { rule });
  const editor = new Editor();
  const edits = new Edits({ session, editor, notifier: deps.notifier });
  const onServer = async () => Clip.exported(await session.request('export', {})).cells;
  return { session, editor, edits, onServer };
}

test('each named rule is spelt as the server does, and its film has something to show', async (t) => {
  const { session } = await openBoard(t);
  assert.ok(NAMED_RULES.length >= 20);
  for (const { name, rule } of NAMED_RULES) {
    assert.equal(await lookUpRule(rule, { session }), rule);
    assert.equal(spellRule(readRule(rule)), rule);
    const { film } = await session.request('parse', filmRequest(rule));
    const board = new Board();
    for (const chunks of film.slice(0, 14)) board.apply({ type: 'diff', chunks });
    assert.ok(board.pixelsIn({ x: -16, y: -16, w: 32, h: 32 }).length > 0, name);
    assert.equal(ruleNamed(name.toUpperCase().replace('’', "'")), rule);
  }
});

test('a rule’s neighbourhood, states and grid are read as the server reads them', async (t) => {
  const { session } = await openBoard(t);
  const map = (digits) => `MAP${'AB/+'.repeat(22).slice(0, digits - 1)}A`;
  const rules = ['2-a/3i4/5', '34/2/256H:T30+5,20', 'B1/SV:T0,8', 'Life:T9,8-2', 'Life:S7'];
  rules.push('Life:K30*+1,20', 'Life:K5,6*', 'Life:C4,3', 'Life:P5,0');
  rules.push(map(86), `${map(86)}/12`, `${map(22)}/3`, map(6));
  for (const rule of rules) {
    await session.request('clear', { rule });
    const { status } = session.game;
    const { neighborhood, states } = readRule(status.rule);
    assert.deepEqual([neighborhood, states], [status.neighborhood, status.states], rule);
    assert.equal(session.game.rule + gridSuffix(status.grid), status.rule);
    assert.equal(gridSuffix(gridOf(status.rule)), gridSuffix(status.grid));
  }
  await assert.rejects(lookUpRule('B9', { session }), {
    message: 'A cell has at most 8 neighbours.',
  });
});

test('a smaller neighbourhood drops the counts and letters that it lacks', () => {
  const parts = readRule('B2-a7/S1e45');
  assert.equal(spellRule({ ...parts, states: 3 }), '1e45/2-a7/3');
  assert.equal(spellRule({ ...parts, neighborhood: 'von_neumann' }), 'B2/S14V');
});

test('only a B0 rule in which a full neighbourhood dies alternates', () => {
  const rules = ['B3/S23', 'B0/S8', 'B0/S6H', 'MAPgAAAAQ', 'B0/S6', 'B01/S3V', 'MAPgAAAAA'];
  assert.deepEqual(rules.filter(alternates), rules.slice(4));
});

test('a dying cell is far fainter than a live one, and fades for as long as it lasts', () => {
  for (const states of [3, 4, 24, 256]) {
    const alphas = Array.from({ length: states - 1 }, (_, i) => alphaOf(i + 1, states));
    assert.ok(alphas[0] === 1 && alphas[1] < 0.5 && alphas.at(-1) >= 0.1, `${states} states`);
    assert.ok(alphas.every((alpha, i) => i === 0 || alpha < alphas[i - 1]));
  }
});

test('all 255 states pass through the page’s RLE, the server and its frames', async (t) => {
  const { session, edits, onServer } = await openBoard(t, '/2/256');
  const cells = Array.from({ length: 255 }, (_, i) => [2 * (i % 50), Math.floor(i / 50), i + 1]);
  cells[0].pop();
  await edits.board.paste({ cells, x: -20, y: -2 });
  const placed = placedAt(cells, { x: -20, y: -2 });
  assert.deepEqual(await onServer(), placed);
  const clip = edits.board.peek({ x: -20, y: -2, w: 44, h: 6 });
  assert.deepEqual(
    inOrder(clip.cells),
    placed.filter(([x]) => x < 24),
  );
  assert.deepEqual(Clip.exported({ pattern: clip.toRle('/2/256') }).cells, inOrder(clip.cells));
  assert.equal(session.game.population, 255);
});

test('dying cells turn in place as one step to undo, and stay if the turn is refused', async (t) => {
  const { session, editor, edits, onServer } = await openBoard(t, '345/2/4:P20,20');
  const before = fromRows('o23');
  await edits.board.paste({ cells: before, x: 0, y: 0 });
  editor.select({ x: 0, y: 0, w: 3, h: 1 });
  await edits.transform('right');
  const after = placedAt(fromRows('o 2 3'), { x: 1, y: -1 });
  assert.deepEqual(await onServer(), after);
  await edits.undo();
  assert.deepEqual(await onServer(), before);
  await edits.board.redo();
  assert.deepEqual(await onServer(), after);

  // An Undo that comes before the ack waits for it.
  const undone = new Promise((resolve) => {
    const stop = edits.board.sent.on(() => {
      stop();
      queueMicrotask(() => resolve(edits.undo()));
    });
  });
  await Promise.all([edits.transform('flipY'), undone]);
  assert.deepEqual(await onServer(), after);

  await session.request('step', {});
  await edits.undo();
  assert.deepEqual(await onServer(), fromRows('23'));

  await edits.board.paste({ cells: before, x: 0, y: -10 });
  const atEdge = await onServer();
  editor.select({ x: 0, y: -10, w: 3, h: 1 });
  await assert.rejects(edits.transform('right'), /outside the grid/);
  assert.deepEqual(await onServer(), atEdge);
});

test('a draft keeps dying cells through a move and a flip, and a click kills one', async (t) => {
  const { editor, edits, onServer } = await openBoard(t, '345/2/4');
  editor.setDrafting(true);
  editor.draft.paste({ cells: fromRows('o23 2'), x: 0, y: 0 });
  editor.draft.toggle({ x: 0, y: 1 });
  editor.select({ x: 0, y: 0, w: 3, h: 1 });
  editor.shiftSelection(4, 1);
  await edits.transform('flipX');
  editor.release();
  await edits.place();
  assert.deepEqual(await onServer(), fromRows('. ....32o'));
});

test('turning and flipping are symmetries of square and of hexagonal rules', async (t) => {
  const { session } = await openBoard(t);
  const below = seeded(SEED);
  for (const rule of ['345/2/4', 'B2/S34H', '12/2/4H', 'B13/S2V']) {
    const { neighborhood, states } = readRule(rule);
    const cells = Array.from({ length: 30 }, (_, i) => [
      i % 6,
      Math.floor(i / 6),
      1 + below(states - 1),
    ]).filter(() => below(3));
    const later = async (shape) =>
      (await session.request('parse', { pattern: toRle(shape, rule), generations: 2 })).cells;
    for (const name of ['right', 'left', 'flipX', 'flipY']) {
      const turn = (shape) => inOrder(transformed(shape, name, neighborhood === 'hexagonal'));
      const context = `seed ${SEED}, ${rule}, ${name}`;
      assert.deepEqual(inOrder(await later(turn(cells))), turn(await later(cells)), context);
    }
  }
});

test('six turns leave selected hexagons as and where they were', async (t) => {
  const { editor, edits, onServer } = await openBoard(t, 'B2/S34H');
  const cells = fromRows('oooo o');
  await edits.board.set({ alive: cells });
  editor.select({ x: -2, y: -1, w: 9, h: 5 });
  for (let turns = 1; turns < 6; turns++) {
    await edits.transform('right');
    assert.notDeepEqual(await onServer(), cells);
  }
  await edits.transform('right');
  assert.deepEqual(await onServer(), cells);
  assert.deepEqual(editor.area, { x: 0, y: 0, w: 4, h: 2 });
});

test('arrows with the same name stand at cells that are neighbours', async (t) => {
  const { session, onServer } = await openBoard(t);
  const suffixes = ['T8,8', 'T8+3,8', 'T8,8-2', 'K8*,8', 'K8*+1,8', 'K8,8*+1', 'C8,8', 'S8'];
  for (const suffix of suffixes) {
    const grid = gridOf(`:${suffix}`);
    const bounds = boundsOf(grid);
    // At this scale every cell of an edge has an arrow.
    const cellsOn = (edge) =>
      arrowsOn(edge, bounds, { visible: bounds, scale: 200 })
        .sort((a, b) => a.place - b.place)
        .map(({ x, y }) => [x, y].map((at) => Math.min(3, Math.floor(at))));
    for (const pair of joinedEdges(grid)) {
      const [here, there] = pair.map(cellsOn);
      assert.equal(here.length, 8);
      for (const place of [2, 4]) {
        await session.request('clear', { rule: `B1234/SV:${suffix}` });
        await session.request('set', { alive: [here[place]] });
        await session.request('step', {});
        const born = (await onServer()).map(String);
        assert.ok(
          born.includes(`${there[place]}`),
          `${suffix}: ${here[place]} and ${there[place]}`,
        );
      }
    }
  }
});
