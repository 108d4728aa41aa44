// A board's chunks as one image, with a pixel for each of theirs.
import { ageAt, CHUNK_SIDE, CHUNK_WORDS } from '../model/decoder.js';
import { contains, inSquares, intersect, scaled } from '../model/geometry.js';
import { MAX_STATES } from '../model/rule-text.js';
import { alphaOf } from '../model/themes.js';
import { contextOf } from './painter.js';

const COLORS = 16;

/**
 * @param {Theme} theme
 * @param {number} states
 * @returns {Int32Array} the RGBA pixel at `COLORS * age + color`, in the machine's byte order
 */
function paletteOf({ colors }, states) {
  const rgbs = colors.map((color) => [1, 3, 5].map((at) => parseInt(color.slice(at, at + 2), 16)));
  const bytes = Array.from({ length: MAX_STATES }, (_, age) =>
    rgbs.flatMap((rgb) => [...rgb, Math.round(255 * alphaOf(age + 1, states))]),
  );
  return new Int32Array(new Uint8Array(bytes.flat()).buffer);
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

/**
 * Writes the dying ones again, faded.
 * @type {typeof paintChunk}
 */
function fadeChunk({ color, colors, ages }, palette, out, left, stride) {
  for (let i = 0; i < CHUNK_WORDS; i++) {
    const start = left + (i >> 1) * stride + (i & 1) * 32;
    let word = 0;
    for (const plane of ages) word |= plane[i];
    for (; word; word &= word - 1) {
      const x = 31 - Math.clz32(word & -word);
      const pixel = i * 32 + x;
      out[start + x] = palette[COLORS * ageAt(ages, pixel) + (colors ? colors[pixel] : color)];
    }
  }
}

export class Bitmap {
  #board;
  #canvas = new OffscreenCanvas(1, 1);
  #context = contextOf(this.#canvas);

  /** One row of chunks, which is small enough to stay in the processor's cache. */
  #band = new ImageData(1, 1);

  /** @type {{view?: Rect, paper?: string, states?: number}} what the image was laid out for */
  #layout = {};

  /** @type {Int32Array} */
  #palette = new Int32Array();

  /** @param {Board} board */
  constructor(board) {
    this.#board = board;
  }

  /** @param {Painter} painter */
  draw({ context, camera, theme, states }) {
    const { view, level } = this.#board;
    const visible = intersect(camera.visible, view);
    if (!visible) return;

    // These two are in the pixels of the board's level.
    const side = 2 ** level;
    const whole = inSquares(view, side);
    const part = inSquares(visible, side);
    this.#layOut(whole, theme, states);
    this.#repaint(whole, inSquares(part, CHUNK_SIDE));

    // Small pixels that straddle the screen's would shimmer without smoothing.
    const pixelSize = side * camera.scale * camera.ratio;
    context.imageSmoothingEnabled = pixelSize < 2 && (pixelSize !== 1 || camera.hexagonal);
    const source = /** @type {const} */ ([part.x - whole.x, part.y - whole.y, part.w, part.h]);
    if (camera.hexagonal) {
      const { x, y } = camera.toDevice(part.x * side, part.y * side);
      const { rowOffset, rowPitch } = camera;
      context.setTransform(pixelSize, 0, -rowOffset * pixelSize, rowPitch * pixelSize, x, y);
      context.drawImage(this.#canvas, ...source, 0, 0, part.w, part.h);
      context.resetTransform();
    } else {
      context.drawImage(this.#canvas, ...source, ...camera.box(scaled(part, side)));
    }
  }

  /**
   * Starts a blank image if the view or the colours have changed.
   * @type {(size: Size, theme: Theme, states: number) => void}
   */
  #layOut({ w, h }, theme, states) {
    const { view, chunks } = this.#board;
    const sameColors = this.#layout.paper === theme.paper && this.#layout.states === states;
    if (this.#layout.view === view && sameColors) return;
    this.#layout = { view, paper: theme.paper, states };
    if (!sameColors) this.#palette = paletteOf(theme, states);
    this.#canvas.width = w;
    this.#canvas.height = h;
    for (const chunk of chunks.values()) chunk.dirty = true;
  }

  /**
   * Repaints each visible row of chunks in which one has changed.
   * @param {Point} origin the image's first pixel
   * @param {Rect} visible in chunks
   */
  #repaint(origin, visible) {
    /** @type {Chunk[][]} */
    const rows = Array.from({ length: visible.h }, () => []);
    for (const chunk of this.#board.chunks.values()) {
      if (contains(visible, chunk.column, chunk.row)) rows[chunk.row - visible.y].push(chunk);
    }

    const { x, y, w } = scaled(visible, CHUNK_SIDE);
    if (this.#band.width !== w) this.#band = new ImageData(w, CHUNK_SIDE);
    const out = new Int32Array(this.#band.data.buffer);
    for (const [i, row] of rows.entries()) {
      if (!row.some((chunk) => chunk.dirty)) continue;
      out.fill(0);
      for (const chunk of row) {
        const left = chunk.column * CHUNK_SIDE - x;
        paintChunk(chunk, this.#palette, out, left, w);
        if (chunk.ages.length > 0) fadeChunk(chunk, this.#palette, out, left, w);
        chunk.dirty = false;
      }
      this.#context.putImageData(this.#band, x - origin.x, y - origin.y + i * CHUNK_SIDE);
    }
  }
}
