// Cells as lists of [x, y] in reading order: from RLE, and one generation on, the slow way.

export const GLIDER = 'bo$2bo$3o!';
export const R_PENTOMINO = 'b2o$2o$bo!';

const inReadingOrder = (cells) => cells.sort((a, b) => a[1] - b[1] || a[0] - b[0]);

export function cellsOfRle(text) {
  const [left, top] = (/Pos=(-?\d+),(-?\d+)/.exec(text) ?? [0, 0, 0]).slice(1).map(Number);
  const body = text.replace(/^[#x].*$/gm, '').replace(/\s/g, '');
  const cells = [];
  let [x, y] = [left, top];
  for (const [, digits, tag] of body.matchAll(/(\d*)([bo$])/g)) {
    const count = Number(digits || 1);
    if (tag === 'o') for (let i = 0; i < count; i++) cells.push([x + i, y]);
    [x, y] = tag === '$' ? [left, y + count] : [x + count, y];
  }
  return cells;
}

/** By B3/S23. */
export function nextGeneration(cells) {
  // A neighbour counts 2 and the cell itself 1.
  const scores = new Map();
  for (const [x, y] of cells) {
    for (let i = 0; i < 9; i++) {
      const key = `${x + (i % 3) - 1},${y + Math.floor(i / 3) - 1}`;
      scores.set(key, (scores.get(key) ?? 0) + (i === 4 ? 1 : 2));
    }
  }
  const alive = [...scores].filter(([, score]) => score >= 5 && score <= 7);
  return inReadingOrder(alive.map(([key]) => key.split(',').map(Number)));
}

/** The whole board, as that client can export it. */
export async function boardCells(client) {
  return cellsOfRle((await client.request('export')).pattern);
}

/** Life on a torus, which is never hashed: a glider's long step there does not end. */
export const SLOW_RULE = 'B3/S23:T256,256';
