// The page's copy of the part of a board that is in view.
import { CHUNK_SIDE, CHUNK_WORDS, decodeChunk } from './decoder.js';
import { contains, intersect } from './geometry.js';

export class Board {
  /** A pixel stands for a square of 2^level cells a side. */
  level = 0;

  /** @type {Rect} in cells; it is a new object whenever chunks may have been dropped */
  view = { x: 0, y: 0, w: 0, h: 0 };

  /** @type {Map<string, Chunk>} by "column,row" */
  chunks = new Map();

  /** @param {ChunkUpdate} frame */
  apply(frame) {
    if (frame.type === 'snapshot') {
      this.chunks.clear();
      this.level = frame.level;
    }
    if (frame.view) this.#setView(frame.view);

    const list = frame.chunks ?? [];
    for (let i = 0; i < list.length; i += 3) {
      const chunk = this.#chunkAt(Number(list[i]), Number(list[i + 1]));
      decodeChunk(String(list[i + 2]), chunk);
      chunk.dirty = true;
    }
  }

  /**
   * Whether a cell is known to be alive, which is only ever so at level 0.
   * @param {Point} cell
   */
  isAlive(cell) {
    return this.level === 0 && this.pixelsIn({ ...cell, w: 1, h: 1 }).length > 0;
  }

  /**
   * @param {Rect} area in pixels of the present level
   * @returns {Cell[]} the lit pixels, with their colours
   */
  pixelsIn(area) {
    const found = [];
    for (const { column, row, lit, color, colors } of this.chunks.values()) {
      const left = column * CHUNK_SIDE;
      const top = row * CHUNK_SIDE;
      const part = intersect(area, { x: left, y: top, w: CHUNK_SIDE, h: CHUNK_SIDE });
      if (!part) continue;
      for (let y = part.y - top; y < part.y - top + part.h; y++) {
        for (let x = part.x - left; x < part.x - left + part.w; x++) {
          const pixel = y * CHUNK_SIDE + x;
          const isLit = lit[pixel >> 5] & (1 << (pixel & 31));
          if (isLit) found.push([left + x, top + y, colors?.[pixel] ?? color]);
        }
      }
    }
    return found;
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
      chunk = { column, row, lit, color: 0, colors: null, dirty: true };
      this.chunks.set(key, chunk);
    }
    return chunk;
  }
}
