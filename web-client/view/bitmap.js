// The held chunks as one image, with a pixel for each of theirs.
import { contains, inSquares, intersect, scaled } from '../model/geometry.js';
import { CHUNK_SIDE } from '../model/packed.js';

/** @type {(canvas: HTMLCanvasElement) => CanvasRenderingContext2D} */
export const contextOf = (canvas) => /** @type {CanvasRenderingContext2D} */ (canvas.getContext('2d'));

/** @type {(theme: Theme) => Int32Array} image pixels by chunk value; unlit ones are clear */
function paletteOf({ colors }) {
  const bytes = colors.flatMap((color) => [1, 3, 5].map((at) => parseInt(color.slice(at, at + 2), 16)).concat(255));
  return new Int32Array(new Uint8Array([0, 0, 0, 0, ...bytes]).buffer);
}

/** @type {(pixels: Uint8Array, palette: Int32Array, out: Int32Array, at: number, stride: number) => void} */
function paintChunk(pixels, palette, out, at, stride) {
  for (let from = 0; from < pixels.length; at += stride - CHUNK_SIDE) {
    for (const end = from + CHUNK_SIDE; from < end; from += 4, at += 4) {
      out[at] = palette[pixels[from]];
      out[at + 1] = palette[pixels[from + 1]];
      out[at + 2] = palette[pixels[from + 2]];
      out[at + 3] = palette[pixels[from + 3]];
    }
  }
}

export class Bitmap {
  #canvas = document.createElement('canvas');
  #image = new ImageData(1, 1);

  /** @type {{view?: Rect, theme?: Theme}} what the image was laid out for */
  #source = {};

  /**
   * @param {CanvasRenderingContext2D} context
   * @param {App['board']} board
   * @param {App['camera']} camera
   * @param {Theme} theme
   */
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
    const to = camera.box(scaled(part, side));
    context.drawImage(this.#canvas, part.x - held.x, part.y - held.y, part.w, part.h, ...to);
  }

  /** @type {(board: App['board'], theme: Theme, held: Rect, shown: Rect) => void} */
  #update({ view, chunks }, theme, held, shown) {
    if (this.#source.view !== view || this.#source.theme !== theme) {
      this.#source = { view, theme };
      if (this.#image.width === held.w && this.#image.height === held.h) this.#image.data.fill(0);
      else this.#image = new ImageData(held.w, held.h);
      Object.assign(this.#canvas, { width: held.w, height: held.h });
      for (const chunk of chunks.values()) chunk.dirty = true;
    }
    const out = new Int32Array(this.#image.data.buffer);
    const palette = paletteOf(theme);
    let painted = false;
    for (const chunk of chunks.values()) {
      if (!chunk.dirty || !contains(shown, chunk.column, chunk.row)) continue;
      const at = (chunk.row * CHUNK_SIDE - held.y) * held.w + chunk.column * CHUNK_SIDE - held.x;
      paintChunk(chunk.pixels, palette, out, at, held.w);
      chunk.dirty = false;
      painted = true;
    }
    const { x, y, w, h } = scaled(shown, CHUNK_SIDE);
    if (painted) contextOf(this.#canvas).putImageData(this.#image, 0, 0, x - held.x, y - held.y, w, h);
  }
}
