// The cells of an area at one moment, as the page knows them or as the server exported them.
import { makeCell, shapeOf, stateOfTag, toRle } from './shapes.js';

/**
 * Reads only the RLE that the server writes.
 * @param {string} text
 * @returns {Generator<[x: number, y: number, length: number, state: number]>} the runs of cells
 */
export function* runsIn(text) {
  const [, left, top] = /Pos=(-?\d+),(-?\d+)/.exec(text) ?? ['', 0, 0];
  const body = text.replace(/^(#.*\n)*x.*\n/, '').replaceAll('\n', '');
  let x = Number(left);
  let y = Number(top);
  for (const [, digits, tag] of body.matchAll(/(\d*)([bo$.]|[p-y]?[A-X])/g)) {
    const count = Number(digits || 1);
    if (!'b$.'.includes(tag)) yield [x, y, count, stateOfTag(tag)];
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
    this.#cells ??= [...runsIn(this.#exported)].flatMap(([x, y, length, state]) =>
      Array.from({ length }, (_, i) => makeCell(x + i, y, state)),
    );
    return this.#cells;
  }

  /** @param {string} rule */
  toRle(rule) {
    if (this.#exported) return this.#exported;
    const { x, y, cells } = shapeOf(this.cells);
    return `#CXRLE Pos=${x},${y} Gen=${this.generation}\n${toRle(cells, rule)}\n`;
  }
}
