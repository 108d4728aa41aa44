// Points and rectangles.

export const MAX_COORDINATE = 1e12;

/** @type {Rect} all the cells that a request can name */
export const WORLD = {
  x: -MAX_COORDINATE,
  y: -MAX_COORDINATE,
  w: 2 * MAX_COORDINATE + 1,
  h: 2 * MAX_COORDINATE + 1,
};

/** @type {(value: number, low: number, high: number) => number} */
export function clamp(value, low, high) {
  return Math.max(low, Math.min(high, value));
}

/**
 * A copy without the other fields that the object may have.
 * @type {(rect: Rect) => Rect}
 */
export function rectOf({ x, y, w, h }) {
  return { x, y, w, h };
}

/** @type {(rect: Rect, x: number, y: number) => boolean} */
export function contains(rect, x, y) {
  return x >= rect.x && y >= rect.y && x < rect.x + rect.w && y < rect.y + rect.h;
}

/** @type {(outer: Rect, inner: Rect) => boolean} */
export function covers(outer, { x, y, w, h }) {
  return contains(outer, x, y) && contains(outer, x + w - 1, y + h - 1);
}

/** @type {(rect: Rect, by: number) => Rect} */
export function grow({ x, y, w, h }, by) {
  return { x: x - by, y: y - by, w: w + 2 * by, h: h + 2 * by };
}

/** @type {(rect: Rect, by: number) => Rect} */
export function scaled({ x, y, w, h }, by) {
  return { x: x * by, y: y * by, w: w * by, h: h * by };
}

/** @type {(rect: Rect, dx: number, dy: number) => Rect} */
export function shifted({ x, y, w, h }, dx, dy) {
  return { x: x + dx, y: y + dy, w, h };
}

/** @type {(rect: Rect) => Point} the middle cell */
export function middleOf({ x, y, w, h }) {
  return { x: x + Math.floor(w / 2), y: y + Math.floor(h / 2) };
}

/**
 * The corner that puts the middle cell of something this size at a point.
 * @type {(size: Size, middle: Point) => Point}
 */
export function cornerFor({ w, h }, middle) {
  return { x: middle.x - Math.floor(w / 2), y: middle.y - Math.floor(h / 2) };
}

/** @type {(rect: Rect) => Cell[]} */
export function cellsOf({ x, y, w, h }) {
  return Array.from({ length: w * h }, (_, i) => [x + (i % w), y + Math.floor(i / w)]);
}

/** @type {(a: Rect, b: Rect) => Rect | null} */
export function intersect(a, b) {
  const x = Math.max(a.x, b.x);
  const y = Math.max(a.y, b.y);
  const w = Math.min(a.x + a.w, b.x + b.w) - x;
  const h = Math.min(a.y + a.h, b.y + b.h) - y;
  return w > 0 && h > 0 ? { x, y, w, h } : null;
}

/** @type {(a: Rect, b: Rect) => Rect} */
export function union(a, b) {
  const x = Math.min(a.x, b.x);
  const y = Math.min(a.y, b.y);
  const w = Math.max(a.x + a.w, b.x + b.w) - x;
  const h = Math.max(a.y + a.h, b.y + b.h) - y;
  return { x, y, w, h };
}

/**
 * The parts of a rectangle on each side of another. They may overlap each other.
 * @type {(rect: Rect, hole: Rect) => Rect[]}
 */
export function around(rect, hole) {
  if (!intersect(rect, hole)) return [rect];
  const right = hole.x + hole.w;
  const bottom = hole.y + hole.h;
  const parts = [
    { ...rect, w: hole.x - rect.x },
    { ...rect, h: hole.y - rect.y },
    { ...rect, x: right, w: rect.x + rect.w - right },
    { ...rect, y: bottom, h: rect.y + rect.h - bottom },
  ];
  return parts.filter(({ w, h }) => w > 0 && h > 0);
}

/**
 * The rectangle that has these two cells at its corners.
 * @type {(a: Point, b: Point) => Rect}
 */
export function between(a, b) {
  return union({ ...a, w: 1, h: 1 }, { ...b, w: 1, h: 1 });
}

/**
 * The squares that a rectangle touches, counted in a grid of squares of that side.
 * @type {(rect: Rect, side: number) => Rect}
 */
export function inSquares(rect, side) {
  const x = Math.floor(rect.x / side);
  const y = Math.floor(rect.y / side);
  const w = Math.ceil((rect.x + rect.w) / side) - x;
  const h = Math.ceil((rect.y + rect.h) / side) - y;
  return { x, y, w, h };
}

/**
 * An unbroken line of cells, both ends included.
 * @type {(from: Point, to: Point) => Cell[]}
 */
export function line(from, to) {
  const dx = to.x - from.x;
  const dy = to.y - from.y;
  const steps = Math.max(Math.abs(dx), Math.abs(dy));
  return Array.from({ length: steps + 1 }, (_, i) => {
    const part = i / (steps || 1);
    return [from.x + Math.round(dx * part), from.y + Math.round(dy * part)];
  });
}
