// Shapes: lists of cells whose bounding box starts at (0,0).

/**
 * @param {string} rows of `.` and `o`, with a space between rows
 * @returns {Cell[]}
 */
export function fromRows(rows) {
  const cells = [];
  for (const [y, row] of rows.split(' ').entries()) {
    for (const [x, mark] of [...row].entries()) {
      if (mark === 'o') cells.push([x, y]);
    }
  }
  return cells;
}

/** @type {(cells: Cell[]) => Size} */
export function sizeOf(cells) {
  return {
    w: cells.reduce((most, [x]) => Math.max(most, x + 1), 0),
    h: cells.reduce((most, [, y]) => Math.max(most, y + 1), 0),
  };
}

/**
 * The cells of a shape whose corner is put at a point.
 * @type {(cells: Cell[], corner: Point) => Cell[]}
 */
export function placedAt(cells, corner) {
  return cells.map(([x, y]) => [corner.x + x, corner.y + y]);
}

/** @satisfies {Record<string, (cell: Cell, size: Size) => Cell>} */
export const TRANSFORMS = {
  right: ([x, y], { h }) => [h - 1 - y, x],
  left: ([x, y], { w }) => [y, w - 1 - x],
  flipX: ([x, y], { w }) => [w - 1 - x, y],
  flipY: ([x, y], { h }) => [x, h - 1 - y],
};

/** @type {(count: number, tag: string) => string} */
function rleRun(count, tag) {
  if (count === 0) return '';
  return count === 1 ? tag : `${count}${tag}`;
}

/** @type {(cells: Cell[], rule: string) => string} */
export function toRle(cells, rule) {
  const { w, h } = sizeOf(cells);
  const inReadingOrder = [...cells].sort((a, b) => a[1] - b[1] || a[0] - b[0]);
  let text = `x = ${w}, y = ${h}, rule = ${rule}\n`;

  // A run of `alive` cells is still to be written. It ends just before this column of this row.
  let column = 0;
  let row = 0;
  let alive = 0;
  for (const [x, y] of inReadingOrder) {
    if (y !== row || x !== column) {
      const dead = y === row ? x - column : x;
      text += rleRun(alive, 'o') + rleRun(y - row, '$') + rleRun(dead, 'b');
      alive = 0;
    }
    column = x + 1;
    row = y;
    alive++;
  }
  return `${text}${rleRun(alive, 'o')}!`;
}
