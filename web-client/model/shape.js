// Lists of cells that start at (0,0): measuring, turning and spelling them.

/** @type {(rows: string) => Cell[]} */
export const fromRows = (rows) =>
  rows.split(' ').flatMap((row, y) => [...row].flatMap((mark, x) => (mark === 'o' ? [[x, y]] : [])));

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
