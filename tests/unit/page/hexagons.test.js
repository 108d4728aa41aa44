// Offset rows: which cell a point is on, and what the camera takes in.
import assert from 'node:assert/strict';
import test from 'node:test';

import { Camera } from '../../../web-client/model/camera.js';
import { cellsOf, contains } from '../../../web-client/model/geometry.js';
import { hexagonLine } from '../../../web-client/model/hexagons.js';
import { wantedView } from '../../../web-client/session/reports.js';
import { SEED, seeded } from '../../support/random.js';

function hexagonalCamera(pose, ratio = 1) {
  const camera = new Camera();
  camera.resize(900, 700, ratio);
  camera.setHexagonal(true);
  camera.moveTo(pose);
  return camera;
}

test('a cell’s six neighbours are all one cell’s width away, and NE and SW are further', () => {
  const camera = hexagonalCamera({ scale: 20 });
  const near = cellsOf({ x: -1, y: -1, w: 3, h: 3 }).filter(([x, y]) => {
    const at = camera.toDevice(x, y);
    return Math.abs(Math.hypot(at.x - 450, at.y - 350) - 20) < 1e-9;
  });
  assert.deepEqual(near.join(' '), '-1,-1 0,-1 -1,0 1,0 0,1 1,1');
});

test('any point is on the cell with the nearest middle, which is in the watched view', () => {
  const below = seeded(SEED);
  for (let round = 0; round < 2000; round++) {
    const far = [0, -999_999_000_000][below(2)];
    const pose = { x: far + below(999) / 7, y: far - below(999) / 7, scale: 1 + below(64) };
    const camera = hexagonalCamera(pose, 1 + below(2));
    const point = { x: [0, 899, below(900)][below(3)], y: [0, 699, below(700)][below(3)] };
    const cell = camera.cellAt(point);
    const distance = ([x, y]) => {
      const at = camera.toDevice(x + 0.5, y + 0.5);
      return Math.hypot(at.x - point.x * camera.ratio - 0.5, at.y - point.y * camera.ratio - 0.5);
    };
    const around = cellsOf({ x: cell.x - 2, y: cell.y - 2, w: 5, h: 5 });
    const context = `seed ${SEED}, round ${round}`;
    assert.ok(distance([cell.x, cell.y]) < Math.min(...around.map(distance)) + 0.05, context);
    assert.ok(contains(camera.visible, cell.x, cell.y), context);
    assert.ok(contains(wantedView(camera, 2 ** 24).rect, cell.x, cell.y), context);
  }
});

test('the board stays under the pointer through a pan and a zoom', () => {
  const camera = hexagonalCamera({ x: 3, y: -8, scale: 20 });
  const cell = camera.cellAt({ x: 100, y: 600 });
  camera.panBy(-300, 450);
  camera.zoomAt({ x: 400.5, y: 150.5 }, 7);
  assert.deepEqual(camera.cellAt({ x: 400, y: 150 }), cell);
});

test('Fit holds all four corners clear of a bar, and a follower gets the leader’s view', () => {
  const camera = hexagonalCamera({});
  camera.findCovered = () => [{ x: 0, y: 0, w: 900, h: 300 }];
  for (const size of [
    { w: 80, h: 5 },
    { w: 5, h: 80 },
    { w: 90, h: 60 },
  ]) {
    const rect = { x: 1000, y: -70, ...size };
    camera.moveTo(camera.fitting(rect, 1, (scale) => scale));
    const [left, top, w, h] = camera.box(rect);
    assert.ok(left >= 0 && top >= 300 && left + w <= 900 && top + h <= 700);
    assert.ok(w === 900 || h === 400, 'it is as large as it can be');
    assert.ok(camera.matching(camera.view).scale > 0.95 * camera.scale);
  }
});

test('a stroke goes from each hexagon to one that touches it', () => {
  for (const [x, y] of cellsOf({ x: -6, y: -6, w: 13, h: 13 })) {
    const cells = hexagonLine({ x: 0, y: 0 }, { x, y });
    assert.equal(`${cells[0]} ${cells.at(-1)}`, `0,0 ${x},${y}`);
    for (const [i, [toX, toY]] of cells.slice(1).entries()) {
      const [dx, dy] = [toX - cells[i][0], toY - cells[i][1]];
      assert.equal(Math.max(Math.abs(dx), Math.abs(dy), Math.abs(dx - dy)), 1);
    }
  }
});
