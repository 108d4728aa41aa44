// The geometry of offset rows, in which each row lies half a cell left of the one above. A cell's
// six neighbours are then the square's eight without NE and SW, as in a hexagonal rule.

/** How far left a row lies of the one above, and how far below it, in the width of a cell. */
export const ROW_OFFSET = 0.5;
export const ROW_PITCH = Math.sqrt(3) / 2;

/** A hexagon's corners about its middle, clockwise from the upper left, in the width of a cell. */
export const CORNERS = [
  { x: -0.5, y: -ROW_PITCH / 3 },
  { x: 0, y: (-2 * ROW_PITCH) / 3 },
  { x: 0.5, y: -ROW_PITCH / 3 },
  { x: 0.5, y: ROW_PITCH / 3 },
  { x: 0, y: (2 * ROW_PITCH) / 3 },
  { x: -0.5, y: ROW_PITCH / 3 },
];

/**
 * The cell whose hexagon holds a point of the world, which is the one with the nearest middle.
 * @type {(point: Point) => Point}
 */
export function hexagonAt({ x, y }) {
  const above = Math.floor(y - 0.5);
  const [a, b] = [above, above + 1].map((row) => {
    const down = y - (row + 0.5);
    const along = x - ROW_OFFSET * down;
    const column = Math.floor(along);
    return { column, row, distance: Math.hypot(along - column - 0.5, down * ROW_PITCH) };
  });
  const { column, row } = a.distance <= b.distance ? a : b;
  return { x: column, y: row };
}

/**
 * An unbroken line of hexagons, both ends included.
 * @type {(from: Point, to: Point) => Cell[]}
 */
export function hexagonLine(from, to) {
  const dx = to.x - from.x;
  const dy = to.y - from.y;
  const steps = Math.max(Math.abs(dx), Math.abs(dy), Math.abs(dx - dy));
  return Array.from({ length: steps + 1 }, (_, i) => {
    const part = i / (steps || 1);
    // A line along an edge must keep to one side of it.
    const { x, y } = hexagonAt({ x: 0.5 + 1e-6 + dx * part, y: 0.5 + 3e-6 + dy * part });
    return [from.x + x, from.y + y];
  });
}

/**
 * The corners on the way around a rectangle of hexagons, as points of the world.
 * @type {(rect: Rect) => Point[]}
 */
export function hexagonOutline({ x, y, w, h }) {
  /** @type {Point[]} */
  const points = [];
  /** @type {(column: number, row: number, ...corners: number[]) => void} */
  function add(column, row, ...corners) {
    for (const corner of corners) {
      const down = CORNERS[corner].y / ROW_PITCH;
      points.push({ x: column + 0.5 + CORNERS[corner].x + ROW_OFFSET * down, y: row + 0.5 + down });
    }
  }
  for (let i = 0; i < w; i++) add(x + i, y, 0, 1);
  for (let i = 0; i < h; i++) add(x + w - 1, y + i, 2, 3);
  for (let i = w - 1; i >= 0; i--) add(x + i, y + h - 1, 4, 5);
  for (let i = h - 1; i >= 0; i--) add(x, y + i, 5, 0);
  return points;
}
