// The page's decoder and its copy of the board, against docs/protocol.md.
import assert from 'node:assert/strict';
import test from 'node:test';

import { Board } from '../../../web-client/model/board.js';
import { SEED, seeded } from '../../support/random.js';
import { digitsOf, encodeChunk } from './encoder.js';

function image(lit = {}) {
  return Object.assign(new Uint8Array(4096), lit);
}

const CHUNK = { x: 0, y: 0, w: 64, h: 64 };

/** Applies the texts in turn, and gives the image: 0 for an unlit pixel, else its colour plus one. */
function decodedOn(board, ...texts) {
  for (const text of texts) board.apply({ type: 'diff', chunks: [0, 0, text] });
  return image(
    Object.fromEntries(board.pixelsIn(CHUNK).map(([x, y, color]) => [64 * y + x, color + 1])),
  );
}

const decoded = (text, before = image()) =>
  decodedOn(new Board(), encodeChunk(image(), before), text);

test('a chunk spelt out bit by bit lights its pixels in their colours', () => {
  const flipped = '1 0 0010 0000000000011  1 01  001 10  1 00';
  const colors = '0011 1  0  1 1111';
  assert.deepEqual(decoded(digitsOf(`0 ${flipped} 0 ${colors}`)), image({ 1: 4, 12: 4, 13: 16 }));
});

test('deaths alone carry no colours, and leave other pixels be', () => {
  const text = digitsOf('0  1 0 0000 0000000000001 001  0');
  assert.deepEqual(decoded(text, image({ 2: 5, 9: 1 })), image({ 9: 1 }));
});

test('replace empties the chunk first', () => {
  assert.deepEqual(decoded(digitsOf('1 0 0'), image({ 7: 3 })), image());
});

test('an inverted set that lists nothing is the whole chunk', () => {
  assert.deepEqual(decoded(digitsOf('1  1 1 0000 0000000000000  0  0010 0')), image().fill(3));
});

test('the longest gap decodes with every k', () => {
  const after = image({ 4095: 2 });
  for (let k = 0; k < 16; k++) assert.deepEqual(decoded(encodeChunk(image(), after, { k })), after);
});

test('any image follows from any other, however the encoder chooses to spell it', () => {
  const below = seeded(SEED);
  const board = new Board();
  let before = image();
  for (let round = 0; round < 100; round++) {
    const [density, colors] = [[1, 40, 500, 960, 1000][below(5)], [1, 1, 2, 16][below(4)]];
    const first = 1 + below(2);
    const after = image().map(() =>
      below(1000) < density ? Math.min(16, first + below(colors)) : 0,
    );
    const way = { replace: below(4) === 0, k: below(16), inverted: below(3) === 0 };
    assert.deepEqual(
      decodedOn(board, encodeChunk(before, after, way)),
      after,
      `seed ${SEED}, round ${round}`,
    );
    before = after;
  }
});

test('ages follow from any others, and reach a mirror', () => {
  const below = seeded(SEED);
  const [board, mirror] = [new Board(), new Board()];
  let [before, agesBefore] = [image(), image()];
  for (let round = 0; round < 40; round++) {
    const oldest = [0, 1, 2, 23, 254][below(5)];
    const after = image().map(() => (below(3) ? 1 + below(2) : 0));
    const ages = after.map((lit) => lit && below(oldest + 1));
    const way = { replace: below(4) === 0, k: below(6), ages: [agesBefore, ages] };
    const frame = { type: 'diff', chunks: [0, 0, encodeChunk(before, after, way)] };
    mirror.mirror(frame, board.applyAndShare(frame));

    const context = `seed ${SEED}, round ${round}`;
    assert.deepEqual(decodedOn(board), after, context);
    for (const each of [board, mirror]) {
      const found = each.pixelsIn(CHUNK).map(([x, y, , state = 1]) => [64 * y + x, state - 1]);
      assert.deepEqual(image(Object.fromEntries(found)), ages, context);
    }
    [before, agesBefore] = [after, ages];
  }
});

test('a chunk that is cut short or runs off its edge is refused', () => {
  const text = encodeChunk(image(), image().fill(1, 100, 200));
  assert.throws(() => decoded(text.slice(0, 20)), RangeError);
  assert.throws(
    () => decoded(digitsOf('0 1 0 1101 0000000000001 1 1000000000000 0 00000')),
    RangeError,
  );
});

test('a new view drops the chunks outside it, and a snapshot drops them all', () => {
  const board = new Board();
  const dot = encodeChunk(image(), image({ 65: 8 }));
  const all = { x: -1e6, y: -1e6, w: 2e6, h: 2e6 };
  const view = { x: -256, y: 0, w: 512, h: 256 };
  board.apply({ type: 'snapshot', level: 2, view, chunks: [-1, 0, dot, 0, 0, dot] });
  board.apply({ type: 'diff', view: { ...view, x: 0 }, chunks: [1, 0, dot] });
  assert.deepEqual(board.pixelsIn(all), [
    [1, 1, 7],
    [65, 1, 7],
  ]);
  assert.equal(board.isAlive({ x: 1, y: 1 }), false, 'a summary does not tell of one cell');

  board.apply({ type: 'snapshot', level: 0, view, chunks: [-1, 0, dot] });
  assert.deepEqual(board.pixelsIn(all), [[-63, 1, 7]]);
  assert.equal(board.isAlive({ x: -63, y: 1 }), true);
});
