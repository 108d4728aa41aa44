// The live cells of an area at one moment, as the page knows them or as the server exported them.
import { placedAt, toRle } from './shapes.js';

/**
 * Reads only the RLE that the server writes, which has a position and two states.
 * @param {string} text
 * @returns {Generator<[x: number, y: number, length: number]>} the runs of live cells
 */
export function* runsIn(text) {
  const [header, left, top] = /Pos=(-?\d+),(-?\d+).*\n.*\n/.exec(text) ?? ['', 0, 0];
  const body = text.slice(text.indexOf(header) + header.length).replaceAll('\n', '');
  let x = Number(left);
  let y = Number(top);
  for (const [, digits, tag] of body.matchAll(/(\d*)([bo$])/g)) {
    const count = Number(digits || 1);
    if (tag === 'o') yield [x, y, count];
    x = tag === '$' ? Number(left) : x + count;
    if (tag === '$') y += count;
  }
}

export class Clip {
  population = 0;
  generation = 0;

  /** @type {Cell[] | null} */
  #cells = null;
  #exported = '';

  /** @param {Cell[]} cells */
  static of(cells, generation = 0) {
    const clip = Object.assign(new Clip(), { population: cells.length, generation });
    clip.#cells = cells;
    return clip;
  }

  /** @param {{pattern: string, generation: number}} ack of an `export` */
  static exported({ pattern, generation }) {
    const clip = Object.assign(new Clip(), { generation });
    clip.#exported = pattern;
    for (const [, , length] of runsIn(pattern)) clip.population += length;
    return clip;
  }

  /** An export may hold millions, so they are listed only on demand. */
  get cells() {
    this.#cells ??= [...runsIn(this.#exported)].flatMap(([x, y, length]) =>
      Array.from({ length }, (_, i) => [x + i, y]),
    );
    return this.#cells;
  }

  /** @param {string} rule */
  toRle(rule) {
    if (this.#exported) return this.#exported;
    const { cells } = this;
    const [x, y] = [0, 1].map((axis) =>
      cells.reduce((least, cell) => Math.min(least, cell[axis]), cells[0]?.[axis] ?? 0),
    );
    const rle = toRle(placedAt(cells, { x: -x, y: -y }), rule);
    return `#CXRLE Pos=${x},${y} Gen=${this.generation}\n${rle}\n`;
  }
}
