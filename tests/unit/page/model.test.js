// The rest of the page's logic that needs no browser.
import assert from 'node:assert/strict';
import test from 'node:test';

import { keyName } from '../../../web-client/input/keys.js';
import { Editor } from '../../../web-client/model/editor.js';
import { People } from '../../../web-client/model/people.js';
import { fromRows, toRle } from '../../../web-client/model/shapes.js';
import { Scope } from '../../../web-client/model/scope.js';
import { THEMES } from '../../../web-client/model/themes.js';
import { retryDelayMs } from '../../../web-client/session/socket.js';

const linear = (color) =>
  [1, 3, 5].map((at) => {
    const value = parseInt(color.slice(at, at + 2), 16) / 255;
    return value <= 0.04045 ? value / 12.92 : ((value + 0.055) / 1.055) ** 2.4;
  });

const times = (matrix, vector) =>
  matrix.map((row) => row.reduce((sum, value, i) => sum + value * vector[i], 0));

/** Björn Ottosson's Oklab, in which 0.02 is about the least difference that can be seen. */
function oklab(color) {
  const cones = [
    [0.4122, 0.5363, 0.0514],
    [0.2119, 0.6807, 0.1074],
    [0.0883, 0.2817, 0.63],
  ];
  const axes = [
    [0.2105, 0.7936, -0.0041],
    [1.978, -2.4286, 0.4506],
    [0.0259, 0.7828, -0.8087],
  ];
  return times(axes, times(cones, linear(color)).map(Math.cbrt));
}

test('in both themes, every colour stands apart from every other and from the paper', () => {
  const distance = (a, b) => Math.hypot(...oklab(a).map((value, i) => value - oklab(b)[i]));
  for (const { colors, paper } of Object.values(THEMES)) {
    assert.equal(colors.length, 16);
    colors.forEach((color, i) => {
      assert.ok(distance(color, paper) > 0.28, `${color} on ${paper}`);
      for (const other of colors.slice(0, i))
        assert.ok(distance(color, other) > 0.1, `${color} and ${other}`);
    });
  }
});

test('keys are named alike on any layout', () => {
  const presses = [
    ['US', { key: 'f', code: 'KeyF' }, 'F'],
    ['Dvorak', { key: 'f', code: 'KeyY' }, 'F'],
    ['Russian', { key: 'а', code: 'KeyF' }, 'F'],
    ['Russian', { key: 'х', code: 'BracketLeft' }, '['],
    ['Russian', { key: 'Ю', code: 'Period', shiftKey: true }, '>'],
    ['Greek', { key: 'ζ', code: 'KeyZ', ctrlKey: true }, 'Ctrl+Z'],
    ['German on Windows', { key: '[', code: 'Digit8', ctrlKey: true, altKey: true }, '['],
    ['German on a Mac', { key: ']', code: 'Digit6', altKey: true }, ']'],
    ['German', { key: 'y', code: 'KeyZ' }, 'Y'],
    ['French', { key: '?', code: 'KeyM', shiftKey: true }, '?'],
    ['French', { key: 'Dead', code: 'BracketLeft' }, '['],
    ['Mac', { key: 'z', code: 'KeyZ', metaKey: true, shiftKey: true }, 'Ctrl+Shift+Z'],
    ['the browser’s zoom', { key: '+', code: 'Equal', ctrlKey: true }, 'Ctrl++'],
    ['the browser’s Back', { key: 'ArrowLeft', code: 'ArrowLeft', altKey: true }, 'Alt+ArrowLeft'],
  ];
  for (const [layout, event, name] of presses)
    assert.equal(keyName({ shiftKey: false, ...event }), name, layout);
});

test('cells are spelt as RLE whatever their order', () => {
  const cells = fromRows('..ooo.o . . oo .o').reverse();
  assert.equal(toRle(cells, 'B3/S23'), 'x = 7, y = 5, rule = B3/S23\n2b3obo3$2o$bo!');
});

test('four turns, or two flips, leave a ghost as and where it was', () => {
  for (const turns of [
    'right right right right',
    'left right',
    'flipX flipX',
    'flipX flipY right right',
  ]) {
    const editor = new Editor();
    editor.hold({ name: 'hook', cells: fromRows('oooo o') }, { x: -7, y: 3 }, true);
    const before = editor.ghost;
    for (const turn of turns.split(' ')) editor.transformGhost(turn);
    assert.deepEqual(editor.ghost, before, turns);
  }
});

test('a seat that changes hands does not keep the cursor of the one before', () => {
  const people = new People();
  people.apply({ type: 'snapshot', seats: [{ seat: 3, id: 1, name: 'a' }], cursors: [[3, 0, 5]] });
  people.apply({ type: 'diff', seats: [{ seat: 3, id: 1, name: 'b' }] });
  assert.deepEqual(people.players, [{ id: 1, name: 'b', cursor: { x: 0, y: 5 } }]);
  people.apply({ type: 'diff', seats: [{ seat: 3, id: 2, name: 'c' }] });
  assert.deepEqual(people.players, [{ id: 2, name: 'c' }]);
  people.apply({ type: 'diff', seats: [{ seat: 3 }] });
  assert.deepEqual(people.players, []);
});

test('retries back off to a ceiling, spread over half of each wait', () => {
  const longest = (failures) => retryDelayMs(failures, 1);
  assert.ok(longest(0) < 1000, 'a short outage is hardly noticed');
  assert.ok(longest(3) > longest(0) && longest(2000) > longest(3));
  assert.equal(longest(2000), longest(1000));
  assert.ok(longest(2000) <= 30_000, 'a long outage does not keep the player waiting');
  for (const failures of [0, 3, 2000])
    assert.equal(retryDelayMs(failures, 0), longest(failures) / 2);
});

test('a throttle acts at once, and once more for all that came meanwhile', (t) => {
  t.mock.timers.enable();
  let runs = 0;
  const throttled = new Scope().throttle(100, () => ++runs > 0);
  for (let i = 0; i < 10; i++) throttled();
  t.mock.timers.tick(99);
  assert.equal(runs, 1);
  t.mock.timers.tick(1);
  assert.equal(runs, 2);
  t.mock.timers.tick(1000);
  assert.equal(runs, 2);
});
