// The page's copy of the part of a board that is in view.
import { ageAt, CHUNK_SIDE, CHUNK_WORDS, decodeChunk } from './decoder.js';
import { contains, inSquares, intersect, scaled, WORLD } from './geometry.js';

/**
 * @param {Chunk} chunk
 * @param {Rect} area in pixels
 * @returns {Pixel[]} the chunk's lit pixels there
 */
export function pixelsOf({ column, row, lit, color, colors, ages }, area) {
  const left = column * CHUNK_SIDE;
  const top = row * CHUNK_SIDE;
  if (!intersect(area, { x: left, y: top, w: CHUNK_SIDE, h: CHUNK_SIDE })) return [];
  /** @type {Pixel[]} */
  const found = [];
  for (let i = 0; i < CHUNK_WORDS; i++) {
    // Visit the word's bits, lowest first.
    for (let word = lit[i]; word; word &= word - 1) {
      const pixel = i * 32 + 31 - Math.clz32(word & -word);
      const x = left + (pixel % CHUNK_SIDE);
      const y = top + Math.floor(pixel / CHUNK_SIDE);
      if (!contains(area, x, y)) continue;
      const own = colors?.[pixel] ?? color;
      const age = ageAt(ages, pixel);
      found.push(age ? [x, y, own, age + 1] : [x, y, own]);
    }
  }
  return found;
}

/**
 * @param {Pick<Picture, 'level' | 'chunks'>} picture
 * @returns {{area: Rect, color: number}[]} the cells that each of its lit pixels stands for
 */
export function litAreas({ level, chunks }) {
  const board = new Board();
  board.apply({ type: 'snapshot', level, chunks });
  const side = 2 ** level;
  const pixels = board.pixelsIn(inSquares(WORLD, side));
  return pixels.map(([x, y, color]) => ({ area: scaled({ x, y, w: 1, h: 1 }, side), color }));
}

export class Board {
  /** A pixel stands for a square of 2^level cells a side. */
  level = 0;

  /** @type {Rect} in cells; it is a new object whenever chunks may have been dropped */
  view = { x: 0, y: 0, w: 0, h: 0 };

  /** @type {Map<string, Chunk>} by "column,row" */
  chunks = new Map();

  /** That of the latest frame. */
  generation = 0;

  /** Rises with each frame that changes a pixel. */
  version = 0;

  /** @param {ChunkUpdate} frame */
  apply(frame) {
    this.#update(frame, (chunk, text) => decodeChunk(text, chunk));
  }

  /**
   * Applies a frame, and gives what another board needs to `mirror` it.
   * @param {ChunkUpdate} frame
   */
  applyAndShare(frame) {
    /** @type {Chunk[]} */
    const changed = [];
    this.#update(frame, (chunk, text) => {
      decodeChunk(text, chunk);
      changed.push(chunk);
    });
    const length = changed.reduce((sum, { ages }) => sum + 1 + (1 + ages.length) * CHUNK_WORDS, 0);
    const shared = new Int32Array(length);
    let at = 0;
    for (const { lit, ages } of changed) {
      shared[at++] = ages.length;
      for (const plane of [lit, ...ages]) {
        shared.set(plane, at);
        at += CHUNK_WORDS;
      }
    }
    return shared;
  }

  /**
   * Applies a frame that has been decoded elsewhere. A mirror has no colours.
   * @param {ChunkUpdate} frame
   * @param {Int32Array} shared for each of its chunks: the number of `ages`, `lit`, and the `ages`
   */
  mirror(frame, shared) {
    let at = 0;
    const nextPlane = () => shared.subarray(at, (at += CHUNK_WORDS));
    this.#update(frame, (chunk) => {
      chunk.ages.length = shared[at++];
      chunk.lit.set(nextPlane());
      for (let bit = 0; bit < chunk.ages.length; bit++) chunk.ages[bit] = nextPlane().slice();
    });
  }

  /**
   * Whether a cell is known to be alive or dying, which is only ever so at level 0.
   * @param {Point} cell
   */
  isAlive(cell) {
    return this.level === 0 && this.pixelsIn({ ...cell, w: 1, h: 1 }).length > 0;
  }

  /**
   * @param {Rect} area in pixels of the present level
   * @returns {Pixel[]}
   */
  pixelsIn(area) {
    return [...this.chunks.values()].flatMap((chunk) => pixelsOf(chunk, area));
  }

  /**
   * @param {ChunkUpdate} frame
   * @param {(chunk: Chunk, text: string) => void} change
   */
  #update(frame, change) {
    if (frame.type === 'snapshot') {
      this.chunks.clear();
      this.level = frame.level;
    }
    if (frame.view) this.#setView(frame.view);
    this.generation = frame.generation ?? 0;

    const list = frame.chunks ?? [];
    if (frame.view || list.length > 0) this.version++;
    for (let i = 0; i < list.length; i += 3) {
      const chunk = this.#chunkAt(Number(list[i]), Number(list[i + 1]));
      change(chunk, String(list[i + 2]));
      chunk.dirty = true;
    }
  }

  /** @param {Rect} view */
  #setView(view) {
    this.view = view;
    const side = CHUNK_SIDE * 2 ** this.level;
    for (const [key, { column, row }] of this.chunks) {
      if (!contains(view, column * side, row * side)) this.chunks.delete(key);
    }
  }

  /**
   * Adds an empty chunk if there is none there.
   * @param {number} column
   * @param {number} row
   */
  #chunkAt(column, row) {
    const key = `${column},${row}`;
    let chunk = this.chunks.get(key);
    if (!chunk) {
      const lit = new Int32Array(CHUNK_WORDS);
      chunk = { column, row, lit, color: 0, colors: null, ages: [], dirty: true };
      this.chunks.set(key, chunk);
    }
    return chunk;
  }
}
