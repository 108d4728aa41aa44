// A board's chunks as one image, with a pixel for each of theirs.
import { CHUNK_SIDE } from '../model/decoder.js';
import { contains, inSquares, intersect, scaled } from '../model/geometry.js';
import { contextOf } from './painter.js';

/**
 * @param {Theme} theme
 * @returns {Int32Array} the RGBA pixel for each colour, in the machine's byte order
 */
function paletteOf({ colors }) {
  const bytes = colors.flatMap((color) => {
    const rgb = [1, 3, 5].map((at) => parseInt(color.slice(at, at + 2), 16));
    return [...rgb, 255];
  });
  return new Int32Array(new Uint8Array(bytes).buffer);
}

/**
 * Writes a chunk's lit pixels. `| 0` keeps the sums in the engine's integer type.
 * @param {Chunk} chunk
 * @param {Int32Array} palette
 * @param {Int32Array} out an image as high as a chunk
 * @param {number} left the chunk's first column in it
 * @param {number} stride its width
 */
function paintChunk({ lit, color, colors }, palette, out, left, stride) {
  const onlyColor = palette[color];
  for (let i = 0; i < lit.length; i++) {
    // A row of the chunk is two words.
    const start = (left + Math.imul(i >> 1, stride) + (i & 1) * 32) | 0;
    let word = lit[i];
    while (word) {
      const lowestBit = word & (-word | 0);
      const x = 31 - Math.clz32(lowestBit);
      out[(start + x) | 0] = colors ? palette[colors[i * 32 + x]] : onlyColor;
      word ^= lowestBit;
    }
  }
}

export class Bitmap {
  #board;
  #canvas = new OffscreenCanvas(1, 1);
  #context = contextOf(this.#canvas);

  /** One row of chunks, which is small enough to stay in the processor's cache. */
  #band = new ImageData(1, 1);

  /** @type {{view?: Rect, paper?: string}} what the image was laid out for */
  #layout = {};

  /** @param {Board} board */
  constructor(board) {
    this.#board = board;
  }

  /** @param {Painter} painter */
  draw({ context, camera, theme }) {
    const { view, level } = this.#board;
    const visible = intersect(camera.visible, view);
    if (!visible) return;

    // These two are in the pixels of the board's level.
    const side = 2 ** level;
    const whole = inSquares(view, side);
    const part = inSquares(visible, side);
    this.#layOut(whole, theme);
    this.#repaint(whole, inSquares(part, CHUNK_SIDE), theme);

    // Small pixels that straddle the screen's would shimmer without smoothing.
    const pixelSize = side * camera.scale * camera.ratio;
    context.imageSmoothingEnabled = pixelSize < 2 && pixelSize !== 1;
    const box = camera.box(scaled(part, side));
    context.drawImage(this.#canvas, part.x - whole.x, part.y - whole.y, part.w, part.h, ...box);
  }

  /**
   * Starts a blank image if the view or the theme has changed.
   * @type {(size: Size, theme: Theme) => void}
   */
  #layOut({ w, h }, theme) {
    const { view, chunks } = this.#board;
    if (this.#layout.view === view && this.#layout.paper === theme.paper) return;
    this.#layout = { view, paper: theme.paper };
    this.#canvas.width = w;
    this.#canvas.height = h;
    for (const chunk of chunks.values()) chunk.dirty = true;
  }

  /**
   * Repaints each visible row of chunks in which one has changed.
   * @param {Point} origin the image's first pixel
   * @param {Rect} visible in chunks
   * @param {Theme} theme
   */
  #repaint(origin, visible, theme) {
    /** @type {Chunk[][]} */
    const rows = Array.from({ length: visible.h }, () => []);
    for (const chunk of this.#board.chunks.values()) {
      if (contains(visible, chunk.column, chunk.row)) rows[chunk.row - visible.y].push(chunk);
    }

    const { x, y, w } = scaled(visible, CHUNK_SIDE);
    if (this.#band.width !== w) this.#band = new ImageData(w, CHUNK_SIDE);
    const out = new Int32Array(this.#band.data.buffer);
    const palette = paletteOf(theme);
    for (const [i, row] of rows.entries()) {
      if (!row.some((chunk) => chunk.dirty)) continue;
      out.fill(0);
      for (const chunk of row) {
        paintChunk(chunk, palette, out, chunk.column * CHUNK_SIDE - x, w);
        chunk.dirty = false;
      }
      this.#context.putImageData(this.#band, x - origin.x, y - origin.y + i * CHUNK_SIDE);
    }
  }
}
