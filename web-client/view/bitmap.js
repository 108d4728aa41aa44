// The held chunks as one image, with a pixel for each of theirs.
import { CHUNK_SIDE } from '../model/board.js';
import { contains, inSquares, intersect, scaled } from '../model/geometry.js';

/** @type {(canvas: HTMLCanvasElement) => CanvasRenderingContext2D} */
export const contextOf = (canvas) =>
  /** @type {CanvasRenderingContext2D} */ (canvas.getContext('2d'));

/** @type {(theme: Theme) => Int32Array} image pixels by colour */
function paletteOf({ colors }) {
  const bytes = colors.flatMap((color) =>
    [1, 3, 5].map((at) => parseInt(color.slice(at, at + 2), 16)).concat(255),
  );
  return new Int32Array(new Uint8Array(bytes).buffer);
}

/** @type {(chunk: Chunk, palette: Int32Array, out: Int32Array, left: number, stride: number) => void} */
function paintChunk({ lit, color, colors }, palette, out, left, stride) {
  const sole = palette[color];
  // With `| 0` the engine need not allow for sums that overflow.
  for (let i = 0; i < lit.length; i++) {
    const to = (left + Math.imul(i >> 1, stride) + (i & 1) * 32) | 0;
    for (let word = lit[i]; word;) {
      const low = word & (-word | 0);
      const x = 31 - Math.clz32(low);
      out[(to + x) | 0] = colors ? palette[colors[i * 32 + x]] : sole;
      word ^= low;
    }
  }
}

export class Bitmap {
  #canvas = document.createElement('canvas');

  /** One row of chunks, which is small enough to stay in the processor's cache. */
  #band = new ImageData(1, 1);

  /** @type {{view?: Rect, theme?: Theme}} what the image was laid out for */
  #source = {};

  /** @type {(context: CanvasRenderingContext2D, board: App['board'], camera: App['camera'], theme: Theme) => void} */
  draw(context, board, camera, theme) {
    const seen = intersect(camera.visible, board.view);
    if (!seen) return;
    const side = 2 ** board.level;
    const held = inSquares(board.view, side);
    const part = inSquares(seen, side);
    this.#update(board, theme, held, inSquares(part, CHUNK_SIDE));
    // Small pixels that straddle the screen's would shimmer.
    const size = side * camera.scale * camera.ratio;
    context.imageSmoothingEnabled = size < 2 && size !== 1;
    context.drawImage(
      this.#canvas,
      part.x - held.x,
      part.y - held.y,
      part.w,
      part.h,
      ...camera.box(scaled(part, side)),
    );
  }

  /** @type {(board: App['board'], theme: Theme, held: Rect, shown: Rect) => void} */
  #update({ view, chunks }, theme, held, shown) {
    if (this.#source.view !== view || this.#source.theme !== theme) {
      this.#source = { view, theme };
      Object.assign(this.#canvas, { width: held.w, height: held.h });
      for (const chunk of chunks.values()) chunk.dirty = true;
    }
    const { x, y, w } = scaled(shown, CHUNK_SIDE);
    if (this.#band.width !== w) this.#band = new ImageData(w, CHUNK_SIDE);
    const out = new Int32Array(this.#band.data.buffer);
    const palette = paletteOf(theme);
    /** @type {Record<number, Chunk[]>} */
    const bands = {};
    for (const chunk of chunks.values()) {
      if (contains(shown, chunk.column, chunk.row)) (bands[chunk.row - shown.y] ??= []).push(chunk);
    }
    for (let i = 0; i < shown.h; i++) {
      const band = bands[i];
      if (!band?.some((chunk) => chunk.dirty)) continue;
      out.fill(0);
      for (const chunk of band) {
        paintChunk(chunk, palette, out, chunk.column * CHUNK_SIDE - x, w);
        chunk.dirty = false;
      }
      contextOf(this.#canvas).putImageData(this.#band, x - held.x, y - held.y + i * CHUNK_SIDE);
    }
  }
}
