// Rectangles, and shapes: lists of cells that start at (0,0).

export const MAX_COORDINATE = 1e12;

/** @type {Rect} all that a request can name */
export const WORLD = {
  x: -MAX_COORDINATE,
  y: -MAX_COORDINATE,
  w: 2 * MAX_COORDINATE + 1,
  h: 2 * MAX_COORDINATE + 1,
};

/** @type {(value: number, low: number, high: number) => number} */
export const clamp = (value, low, high) => Math.max(low, Math.min(high, value));

/** @type {(rect: Rect) => Rect} without the other fields that it may have */
export const rectOf = ({ x, y, w, h }) => ({ x, y, w, h });

/** @type {(rect: Rect, x: number, y: number) => boolean} */
export const contains = (rect, x, y) =>
  x >= rect.x && y >= rect.y && x < rect.x + rect.w && y < rect.y + rect.h;

/** @type {(outer: Rect, inner: Rect) => boolean} */
export const covers = (outer, { x, y, w, h }) =>
  contains(outer, x, y) && contains(outer, x + w - 1, y + h - 1);

/** @type {(rect: Rect, by: number) => Rect} */
export const grow = ({ x, y, w, h }, by) => ({
  x: x - by,
  y: y - by,
  w: w + 2 * by,
  h: h + 2 * by,
});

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
  return { x, y, w: Math.max(a.x + a.w, b.x + b.w) - x, h: Math.max(a.y + a.h, b.y + b.h) - y };
}

/** @type {(a: Point, b: Point) => Rect} the rectangle with these cells at its corners */
export const between = (a, b) => union({ ...a, w: 1, h: 1 }, { ...b, w: 1, h: 1 });

/** @type {(rect: Rect, side: number) => Rect} the squares of that side that a rectangle touches */
export function inSquares(rect, side) {
  const x = Math.floor(rect.x / side);
  const y = Math.floor(rect.y / side);
  return {
    x,
    y,
    w: Math.ceil((rect.x + rect.w) / side) - x,
    h: Math.ceil((rect.y + rect.h) / side) - y,
  };
}

/** @type {(rect: Rect, by: number) => Rect} */
export const scaled = ({ x, y, w, h }, by) => ({ x: x * by, y: y * by, w: w * by, h: h * by });

/** @type {(from: Point, to: Point) => Cell[]} touching cells, both ends included */
export function line(from, to) {
  const steps = Math.max(Math.abs(to.x - from.x), Math.abs(to.y - from.y));
  return Array.from({ length: steps + 1 }, (_, i) => {
    const part = i / (steps || 1);
    return [
      from.x + Math.round((to.x - from.x) * part),
      from.y + Math.round((to.y - from.y) * part),
    ];
  });
}

/** @type {(rows: string) => Cell[]} */
export const fromRows = (rows) =>
  rows
    .split(' ')
    .flatMap((row, y) => [...row].flatMap((mark, x) => (mark === 'o' ? [[x, y]] : [])));

/** @param {Cell[]} cells */
export const sizeOf = (cells) => ({
  w: cells.reduce((most, [x]) => Math.max(most, x + 1), 0),
  h: cells.reduce((most, [, y]) => Math.max(most, y + 1), 0),
});

/** @satisfies {Record<string, (cell: Cell, size: {w: number, h: number}) => Cell>} */
export const TURNS = {
  right: ([x, y], { h }) => [h - 1 - y, x],
  left: ([x, y], { w }) => [y, w - 1 - x],
  flipX: ([x, y], { w }) => [w - 1 - x, y],
  flipY: ([x, y], { h }) => [x, h - 1 - y],
};

/** @type {(count: number, mark: string) => string} */
const run = (count, mark) => (count > 1 ? count + mark : count ? mark : '');

/** @type {(cells: Cell[], rule: string) => string} */
export function toRle(cells, rule) {
  const { w, h } = sizeOf(cells);
  let text = `x = ${w}, y = ${h}, rule = ${rule}\n`;
  let [column, row, alive] = [0, 0, 0];
  for (const [x, y] of [...cells].sort((a, b) => a[1] - b[1] || a[0] - b[0])) {
    if (y !== row || x !== column) {
      text += run(alive, 'o') + run(y - row, '$') + run(y === row ? x - column : x, 'b');
      alive = 0;
    }
    [column, row, alive] = [x + 1, y, alive + 1];
  }
  return `${text}${run(alive, 'o')}!`;
}
