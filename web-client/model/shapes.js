// Shapes: lists of cells whose bounding box starts at (0,0).

/** RLE has a letter for each of this many states, and a prefix for each further set of them. */
const LETTERS = 'ABCDEFGHIJKLMNOPQRSTUVWX';
const PREFIXES = ['', ...'pqrstuvwxy'];

/**
 * @param {string} rows of `.`, `o` and the digits of dying states, with a space between rows
 * @returns {Cell[]}
 */
export function fromRows(rows) {
  const cells = [];
  for (const [y, row] of rows.split(' ').entries()) {
    for (const [x, mark] of [...row].entries()) {
      if (mark === 'o') cells.push([x, y]);
      else if (mark !== '.') cells.push([x, y, Number(mark)]);
    }
  }
  return cells;
}

/** @type {(x: number, y: number, state?: number) => Cell} */
export function makeCell(x, y, state = 1) {
  return state > 1 ? [x, y, state] : [x, y];
}

/**
 * The fewest states that a rule must have to hold these cells.
 * @param {Cell[]} cells
 */
export function statesIn(cells) {
  return cells.reduce((most, [, , state = 1]) => Math.max(most, state + 1), 2);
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
  return cells.map(([x, y, state]) => makeCell(corner.x + x, corner.y + y, state));
}

/**
 * The shape of cells that may lie anywhere, and the rectangle that they take.
 * @type {(cells: Cell[]) => Rect & {cells: Cell[]}}
 */
export function shapeOf(cells) {
  const [x, y] = [0, 1].map((axis) =>
    cells.reduce((least, cell) => Math.min(least, cell[axis]), cells[0]?.[axis] ?? 0),
  );
  const shape = placedAt(cells, { x: -x, y: -y });
  return { x, y, ...sizeOf(shape), cells: shape };
}

/** @typedef {Record<Transform, (x: number, y: number) => number[]>} Symmetries about (0,0) */

/** @type {Symmetries} */
const OF_SQUARES = {
  right: (x, y) => [-y, x],
  left: (x, y) => [y, -x],
  flipX: (x, y) => [-x, y],
  flipY: (x, y) => [x, -y],
};

/** @type {Symmetries} with offset rows, these look like turns of 60° and plain flips */
const OF_HEXAGONS = {
  right: (x, y) => [x - y, x],
  left: (x, y) => [y, y - x],
  flipX: (x, y) => [y - x, y],
  flipY: (x, y) => [x - y, -y],
};

/**
 * The shape of cells that are turned or flipped, in a way that the neighbourhood is too.
 * @type {(cells: Cell[], name: Transform, hexagonal?: boolean) => Cell[]}
 */
export function transformed(cells, name, hexagonal) {
  const move = (hexagonal ? OF_HEXAGONS : OF_SQUARES)[name];
  return shapeOf(cells.map(([x, y, ...state]) => [...move(x, y), ...state])).cells;
}

/** @param {string} tag of RLE, other than `$` */
export function stateOfTag(tag) {
  if (tag === 'o') return 1;
  const letter = LETTERS.indexOf(tag.slice(-1));
  return PREFIXES.indexOf(tag.slice(0, -1)) * LETTERS.length + letter + 1;
}

/** @param {number} state */
function tagOfState(state) {
  const prefix = PREFIXES[Math.floor((state - 1) / LETTERS.length)];
  return state ? prefix + LETTERS[(state - 1) % LETTERS.length] : '.';
}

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
  /** @type {(state: number) => string} */
  const tagOf = statesIn(cells) > 2 ? tagOfState : (state) => 'bo'[state];

  // A run of one state is still to be written. It ends just before this column of this row.
  let column = 0;
  let row = 0;
  let run = { length: 0, state: 1 };
  for (const [x, y, state = 1] of inReadingOrder) {
    if (y !== row || x !== column || state !== run.state) {
      const dead = y === row ? x - column : x;
      text += rleRun(run.length, tagOf(run.state)) + rleRun(y - row, '$') + rleRun(dead, tagOf(0));
      run = { length: 0, state };
    }
    column = x + 1;
    row = y;
    run.length++;
  }
  return `${text}${rleRun(run.length, tagOf(run.state))}!`;
}
