// The part of the board that the page holds, kept up to date by packed frames.
import { contains, intersect } from './geometry.js';
import { applyChunk, CHUNK_SIDE, CHUNK_WORDS } from './packed.js';

export class Board {
  level = 0;

  /** @type {Rect} in cells, and a new object whenever chunks were dropped */
  view = { x: 0, y: 0, w: 0, h: 0 };

  /** @type {Map<string, Chunk>} */
  chunks = new Map();

  /** @param {Message} frame a snapshot or a diff */
  apply(frame) {
    if (frame.type === 'snapshot') {
      this.chunks.clear();
      this.level = frame.level;
    }
    if (frame.view) {
      this.view = frame.view;
      const side = CHUNK_SIDE * 2 ** this.level;
      for (const [key, { column, row }] of this.chunks) {
        if (!contains(this.view, column * side, row * side)) this.chunks.delete(key);
      }
    }
    const list = frame.chunks ?? [];
    for (let i = 0; i < list.length; i += 3) {
      const key = `${list[i]},${list[i + 1]}`;
      let chunk = this.chunks.get(key);
      if (!chunk) {
        const lit = new Int32Array(CHUNK_WORDS);
        chunk = { column: list[i], row: list[i + 1], lit, color: 0, colors: null, dirty: true };
        this.chunks.set(key, chunk);
      }
      applyChunk(list[i + 2], chunk);
      chunk.dirty = true;
    }
  }

  /**
   * Whether a cell is known to be alive. Only level 0 tells.
   * @param {Point} cell
   */
  isAlive(cell) {
    return this.level === 0 && this.pixelsIn({ ...cell, w: 1, h: 1 }).length > 0;
  }

  /**
   * @param {Rect} area in pixels of the held level
   * @returns {Cell[]} the lit ones, with their colours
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
          if (lit[pixel >> 5] & (1 << pixel)) found.push([left + x, top + y, colors?.[pixel] ?? color]);
        }
      }
    }
    return found;
  }
}
