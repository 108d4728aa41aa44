// The editor's modes, the draft, and cells on their way to and from text.
import assert from 'node:assert/strict';
import test from 'node:test';

import { transformArea } from '../../../web-client/model/changes.js';
import { Clip } from '../../../web-client/model/clip.js';
import { parseCoordinates } from '../../../web-client/model/coordinates.js';
import { Editor } from '../../../web-client/model/editor.js';
import { fromRows, placedAt } from '../../../web-client/model/shapes.js';
import { startServer } from '../../support/server.js';

const AREA = { x: -3, y: 2, w: 4, h: 3 };
const ORIGIN = { x: 0, y: 0 };

const REACH = {
  empty: () => {},
  stroke: (editor) => editor.trace({ alive: [[0, 0]] }),
  ghost: (editor) => editor.hold({ name: '', cells: fromRows('ooo') }, ORIGIN, false),
  selection: (editor) => editor.select(AREA),
  lifted(editor) {
    editor.select(AREA);
    editor.shiftSelection(1, 0);
  },
};

test('each transition leads from each mode to one mode', () => {
  const modes = Object.keys(REACH);
  const always = (mode) => modes.map(() => mode);
  const transitions = [
    [REACH.stroke, always('stroke')],
    [REACH.ghost, always('ghost')],
    [REACH.selection, always('selection')],
    [(editor) => editor.release(), always('empty')],
    [(editor) => editor.chooseTool('draw'), always('empty')],
    [(editor) => editor.setDrafting(true), ['empty', 'empty', 'ghost', 'empty', 'empty']],
    [(editor) => editor.stopEditing(), ['empty', 'empty', 'empty', 'selection', 'empty']],
    [(editor) => editor.shiftSelection(0, 2), ['empty', 'stroke', 'ghost', 'lifted', 'lifted']],
    [
      (editor) => editor.shiftSelection(0, 0),
      ['empty', 'stroke', 'ghost', 'selection', 'selection'],
    ],
    [(editor) => editor.setHover({ x: 9, y: 9 }, true), modes],
    [(editor) => editor.setCaret({ x: 9, y: 9 }), modes],
  ];
  for (const [transition, expected] of transitions) {
    const reached = modes.map((mode) => {
      const editor = new Editor();
      REACH[mode](editor);
      transition(editor);
      const held = [editor.stroke, editor.ghost, editor.selection].filter(Boolean);
      assert.equal(held.length, editor.holding === 'empty' ? 0 : 1);
      return editor.holding;
    });
    assert.deepEqual(reached, expected, `${transition}`);
  }
});

test('a ghost goes with the mouse until the caret pins it', () => {
  const editor = new Editor();
  REACH.ghost(editor);
  editor.setHover({ x: 5, y: 5 }, false);
  assert.deepEqual([editor.ghost.x, editor.ghost.y], [4, 5]);
  editor.setCaret({ x: 20, y: 0 });
  editor.setHover({ x: 6, y: 6 }, false);
  assert.deepEqual([editor.ghost.x, editor.focus], [19, { x: 20, y: 0 }]);
  editor.setHover({ x: 7, y: 7 }, true);
  assert.deepEqual([editor.ghost.x, editor.focus], [19, { x: 7, y: 7 }]);
});

test('a draft refuses more than one request could place, and stays as it was', () => {
  const { draft } = new Editor();
  draft.toggle(ORIGIN);
  assert.throws(() => draft.fill({ x: 0, y: 0, w: 1e6, h: 1e6 }), { code: 'too_large' });
  const cells = fromRows('o'.repeat(50_000));
  assert.throws(() => draft.paste({ cells, ...ORIGIN }), { code: 'too_large' });
  assert.deepEqual(draft.cells, [[0, 0]]);
});

test('four turns leave a selection and its cells where they were, whatever its size', () => {
  for (const [w, h] of [
    [4, 3],
    [3, 3],
    [2, 7],
    [6, 2],
  ]) {
    const start = { area: { x: -3, y: 2, w, h }, cells: placedAt(fromRows('oo o'), AREA) };
    let now = start;
    for (let turn = 0; turn < 4; turn++) {
      const { to, convert } = transformArea(now.area, 'right');
      now = { area: to, cells: convert(now.cells) };
    }
    assert.deepEqual(now, start);
  }
});

test('a clip reads the server’s export, and writes what the server reads back', async (t) => {
  const admin = await (await startServer(t)).admin();
  const area = { x: -1e12, y: 5e11, w: 300, h: 40 };
  await admin.request('fill', { ...area, density: 20 });
  const listed = (await admin.request('export', { format: 'life106' })).pattern;
  const cells = [...listed.matchAll(/^(-?\d+) (-?\d+)$/gm)].map(([, x, y]) => [+x, +y]);

  await admin.request('load', { pattern: Clip.of(cells).toRle('B3/S23') });
  const clip = Clip.exported(await admin.request('export', area));
  assert.equal(clip.population, cells.length);
  assert.deepEqual(new Set(clip.cells.map(String)), new Set(cells.map(String)));
});

test('coordinates are read as people write them, and never guessed at', () => {
  const written = {
    '10 20': [10, 20],
    '10,20': [10, 20],
    '100,200': [100, 200],
    '0,0': [0, 0],
    ' (10, 20) ': [10, 20],
    '[-10 , +20]': [-10, 20],
    '50,000, 25,000': [50_000, 25_000],
    '50,000 −25,000': [50_000, -25_000],
    '50,000;25,000': [50_000, 25_000],
    'x=1e6, y: -2.5': [1e6, -3],
  };
  for (const [text, [x, y]] of Object.entries(written)) {
    assert.deepEqual(parseCoordinates(text), { x, y }, text);
  }
  for (const text of ['', 'here', '5', '50,000', '1,2,3', '1 2 3', '1,23 4', '2e12 0']) {
    assert.throws(() => parseCoordinates(text), { code: 'out_of_range' }, text);
  }
});
