// Locks, walls and the arena's name, over the board.
import { intersect } from '../model/geometry.js';
import { GREY } from './painter.js';

/** A narrower area has no room for its label. */
const LABELLED_PIXELS = 60;

/** Cells pass through a dashed line, here as at the edge of a grid. */
const LOCK_STYLE = { fill: 0.12, width: 1, dashed: true };
const WALL_STYLE = { fill: 0.12, width: 4 };

/** @type {(painter: Painter, lock: LockedArea) => void} */
function drawLock(painter, lock) {
  const { camera, theme } = painter;
  painter.rect(lock, theme.colors[GREY], lock.wall ? WALL_STYLE : LOCK_STYLE);
  if (lock.w * camera.scale > LABELLED_PIXELS) {
    const [x, y] = [camera.left(lock.x, lock.y), camera.top(lock.y)];
    painter.label(lock.wall ? 'Walled in' : 'Locked', x, y - 22 * camera.ratio, theme.colors[GREY]);
  }
}

/**
 * An arena is seldom all in sight, so its name stands in the middle of the first edge that is.
 * @type {(painter: Painter, arena: Rect) => void}
 */
function labelArena(painter, arena) {
  const { camera, theme } = painter;
  const { visible } = camera;
  const shown = intersect(arena, visible);
  if (!shown || arena.w * camera.scale <= 2 * LABELLED_PIXELS) return;
  const { x, y, w, h } = shown;
  const middles = [
    x > visible.x && { x, y: y + h / 2 },
    x + w < visible.x + visible.w && { x: x + w, y: y + h / 2 },
    y > visible.y && { x: x + w / 2, y },
    y + h < visible.y + visible.h && { x: x + w / 2, y: y + h },
  ];
  const middle = middles.find(Boolean);
  if (!middle) return;
  const at = camera.toDevice(middle.x, middle.y);
  painter.label('Arena’s edge', at.x, at.y, theme.colors[GREY], { centred: true });
}

/** @type {(painter: Painter, status: Status) => void} */
export function drawBoundaries(painter, { arena, locks }) {
  if (arena) labelArena(painter, arena);
  for (const lock of locks) drawLock(painter, lock);
}
