// The camera's arithmetic, and the views that are asked for it.
import assert from 'node:assert/strict';
import test from 'node:test';

import { Camera, MAX_SCALE, MIN_SCALE } from '../../../web-client/model/camera.js';
import { covers, inSquares, intersect, WORLD } from '../../../web-client/model/geometry.js';
import { wantedView } from '../../../web-client/session/reports.js';
import { SEED, seeded } from '../../support/random.js';

function cameraAt(pose, width = 1001, height = 700, ratio = 1) {
  const camera = new Camera();
  camera.resize(width, height, ratio);
  camera.moveTo(pose);
  return camera;
}

function assertNear(actual, expected, within = 1e-6) {
  for (const [name, value] of Object.entries(expected)) {
    assert.ok(Math.abs(actual[name] - value) <= within, `${name} is ${actual[name]}, not ${value}`);
  }
}

test('a click hits the cell that is painted there, at every zoom and at the ends of the world', () => {
  const below = seeded(SEED);
  for (let round = 0; round < 5000; round++) {
    const far = [0, 1e12 - 2000, -1e12 + 1000][below(3)];
    const pose = { x: far + below(8000) / 8, y: -far + below(8000) / 8, scale: 1 + below(505) / 8 };
    const ratio = [1, 1.25, 2, 3][below(4)];
    const camera = cameraAt(pose, 1001, 700, ratio);
    const [left, top] = [below(1000), below(700)];
    const { x, y } = camera.cellAt({ x: left / ratio, y: top / ratio });
    const inside =
      camera.left(x) <= left &&
      left < camera.left(x + 1) &&
      camera.top(y) <= top &&
      top < camera.top(y + 1);
    assert.ok(
      inside,
      `seed ${SEED}: pixel ${left},${top} of ${JSON.stringify(pose)} at ratio ${ratio}`,
    );
  }
});

test('zooming keeps the point under the pointer still, all through the glide', () => {
  const camera = cameraAt({ x: 30, y: -8, scale: 4 });
  const pointer = { x: 900, y: 40 };
  const anchor = camera.toWorld(pointer);
  camera.zoomAt(pointer, 50, true);
  const scales = [];
  for (let frame = 0; frame < 15; frame++) {
    camera.advance(16);
    assertNear(camera.toWorld(pointer), anchor);
    scales.push(camera.scale);
  }
  assert.ok(new Set(scales).size > 8, 'it passes through the scales between');
  assert.equal(camera.scale, 50);
});

test('notches lead from 64 pixels a cell to the whole world and back, each a whole number of pixels', () => {
  for (const ratio of [1, 1.25, 2]) {
    const camera = cameraAt({ scale: MAX_SCALE }, 360, 640, ratio);
    camera.glides = false;
    for (const [direction, limit] of [
      [-1, MIN_SCALE],
      [1, MAX_SCALE],
    ]) {
      while (camera.scale !== limit) {
        const before = camera.scale;
        camera.zoomStep(camera.middle, direction);
        assert.equal(Math.sign(camera.scale - before), direction);
        if (camera.scale > 1)
          assertNear(
            { pixels: camera.scale * ratio },
            { pixels: Math.round(camera.scale * ratio) },
          );
      }
      if (direction < 0) assert.deepEqual(camera.visible, WORLD);
    }
  }
});

test('the level gives a pixel for one to two of the screen', () => {
  const levels = [64, 1, 0.99, 0.5, 0.49, 0.003906, 2 ** -30].map(
    (scale) => cameraAt({ scale }).level,
  );
  assert.deepEqual(levels, [0, 0, 1, 1, 2, 8, 30]);
});

test('the middle cannot leave the world', () => {
  assert.deepEqual(cameraAt({ x: 5e12, y: -5e12, scale: 500 }).goal, {
    x: 1e12,
    y: -1e12,
    scale: MAX_SCALE,
  });
});

test('framing a rectangle shows all of it', () => {
  const rect = { x: -5000, y: 70, w: 12345, h: 99 };
  const camera = cameraAt({});
  camera.moveTo(camera.framing(rect));
  assert.ok(covers(camera.visible, rect));
  assert.ok(camera.visible.w <= rect.w + 2);
});

test('the view asked for covers the window and keeps to the limits, even on a huge screen', () => {
  const below = seeded(SEED);
  for (let round = 0; round < 2000; round++) {
    const pose = {
      x: below(2e12) - 1e12,
      y: [0, 1e12, -1e12][below(3)],
      scale: 2 ** (6 - below(400) / 10),
    };
    const camera = cameraAt(pose, 300 + below(7400), 300 + below(4000));
    const { rect, level } = wantedView(camera, 2 ** 24);
    const chunks = inSquares(rect, 64 * 2 ** level);
    const fits =
      covers(rect, camera.visible) && covers(WORLD, rect) && chunks.w * chunks.h * 4096 <= 2 ** 24;
    assert.ok(
      fits && level <= 40 && Object.values(rect).every(Number.isInteger),
      `seed ${SEED}, round ${round}`,
    );
  }
});

test('a fitted rectangle is in the window and under no control, and central if it can be', () => {
  const covered = [
    { x: 0, y: 0, w: 1001, h: 90 },
    { x: 300, y: 620, w: 400, h: 80 },
    { x: 800, y: 500, w: 201, h: 200 },
  ];
  const below = seeded(SEED);
  const camera = cameraAt({});
  camera.findCovered = () => covered;
  for (let round = 0; round < 500; round++) {
    const rect = { x: below(1e6), y: -below(1e6), w: 1 + below(5000), h: 1 + below(5000) };
    camera.moveTo(camera.fitting(rect, 0.9, (scale) => Math.min(scale, 20)));
    const [x, y, w, h] = camera.box(rect);
    const isClear = covered.every((each) => !intersect(each, { x, y, w, h }));
    assert.ok(isClear && covers(camera.visible, rect), `seed ${SEED}, round ${round}`);
  }
  const small = camera.fitting({ x: 0, y: 0, w: 4, h: 4 }, 0.9, () => 20);
  assert.deepEqual(small, { x: 2, y: 2, scale: 20 });
});
