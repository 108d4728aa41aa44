// Paints cells, rectangles and labels that are given in the world's coordinates.
import { clamp, contains, grow, intersect } from '../model/geometry.js';
import { CORNERS, hexagonOutline } from '../model/hexagons.js';
import { alphaOf } from '../model/themes.js';

/** From this scale up, cells are drawn one by one, with a gap between them. */
export const GAP_SCALE = 6;

/** From this scale up, their corners are rounded, or they are hexagons. */
export const SHAPED_SCALE = 10;

/** A dying cell is then this much smaller on each side, so it cannot pass for a pale live one. */
const DYING_INSET = 0.09;

/** The grey among the players' colours, which is also used for edges and locks. */
export const GREY = 15;

/**
 * Call this once for a canvas. Firefox refuses a second call in a worker.
 * @param {AnyCanvas} canvas
 */
export function contextOf(canvas) {
  return /** @type {CanvasRenderingContext2D} */ (/** @type {unknown} */ (canvas.getContext('2d')));
}

/** @type {(rect: Rect) => Point[]} */
export function cornersOf({ x, y, w, h }) {
  return [
    { x, y },
    { x: x + w, y },
    { x: x + w, y: y + h },
    { x, y: y + h },
  ];
}

/**
 * The opacity of the inside, and the width of the outline in hairlines.
 * @typedef {{fill?: number, width?: number, dashed?: boolean}} Style
 */

/** Lasts for one repaint of a canvas, which it begins by clearing. */
export class Painter {
  /**
   * @param {CanvasRenderingContext2D} context
   * @param {Camera} camera
   * @param {Theme} theme
   * @param {number} states of the rule, over which dying cells fade
   */
  constructor(context, camera, theme, states = 2) {
    this.context = context;
    this.camera = camera;
    this.theme = theme;
    this.states = states;
    /** The width of a thin line, in whole device pixels. */
    this.hairline = Math.max(1, Math.floor(camera.ratio));
    context.clearRect(0, 0, context.canvas.width, context.canvas.height);
  }

  /** @type {(cells: Cell[], color: string, alpha?: number) => void} */
  cells(cells, color, alpha = 1) {
    const paint = this.#brush(alpha);
    for (const [x, y, state = 1] of cells) paint(x, y, color, state);
    this.context.globalAlpha = 1;
  }

  /** @param {Pixel[]} pixels of level 0, which have their own colours */
  pixels(pixels) {
    const paint = this.#brush(1);
    for (const [x, y, color, state = 1] of pixels) paint(x, y, this.theme.colors[color], state);
    this.context.globalAlpha = 1;
  }

  /** @type {(alpha: number) => (x: number, y: number, color: string, state: number) => void} */
  #brush(alpha) {
    const { context, camera, theme } = this;
    const { visible } = camera;
    const gap = camera.scale >= GAP_SCALE ? this.hairline : 0;
    const side = camera.scale * camera.ratio;
    let currentColor = '';
    let currentState = 0;

    return (x, y, color, state) => {
      if (!contains(visible, x, y)) return;
      // Setting the style parses it, which is slow.
      if (color !== currentColor) context.fillStyle = currentColor = color;
      if (state !== currentState) context.globalAlpha = alpha * alphaOf(state, this.states);
      currentState = state;

      // Paper is painted to hide a cell, so it has to cover the corners too.
      const hides = color === theme.paper;
      const inset = state > 1 && !hides ? Math.round(side * DYING_INSET) : 0;
      const [left, top, w, h] = camera.box({ x, y, w: 1, h: 1 });
      if (camera.scale < SHAPED_SCALE || (hides && !camera.hexagonal)) {
        context.fillRect(left + gap, top + gap, w - gap, h - gap);
        return;
      }
      context.beginPath();
      if (camera.hexagonal) {
        const middle = camera.toDevice(x + 0.5, y + 0.5);
        const size = hides ? side : side - gap - 2 * inset;
        for (const to of CORNERS) context.lineTo(middle.x + to.x * size, middle.y + to.y * size);
      } else {
        const less = gap + 2 * inset;
        context.roundRect(left + gap + inset, top + gap + inset, w - less, h - less, side * 0.2);
      }
      context.fill();
    };
  }

  /**
   * Paints cells so that they can be seen, however small they are.
   * @type {(rect: Rect, color: number, minPixels: number) => void}
   */
  dot(rect, color, minPixels) {
    const { context, camera, theme } = this;
    const [left, top, w, h] = camera.box(rect);
    const extra = Math.max(0, Math.round(minPixels * camera.ratio) - Math.min(w, h));
    context.fillStyle = theme.colors[color];
    context.fillRect(left - (extra >> 1), top - (extra >> 1), w + extra, h + extra);
  }

  /**
   * Makes the outline of some cells the context's path.
   * @param {Rect} rect
   * @param {number} shift of a square outline, in device pixels
   */
  trace(rect, shift = 0) {
    const { context, camera } = this;
    context.beginPath();
    // A canvas cannot place an edge that is a long way off.
    const near = intersect(rect, grow(camera.visible, Math.ceil(8 / camera.scale)));
    if (!near) return;
    const [left, top, w, h] = camera.box(near);
    // A box is at least a pixel each way.
    if (!camera.hexagonal || Math.min(w, h) === 1) context.rect(left + shift, top + shift, w, h);
    else this.tracePolygon(camera.scale >= SHAPED_SCALE ? hexagonOutline(near) : cornersOf(near));
  }

  /** @param {Point[]} points of the world */
  tracePolygon(points) {
    const { context, camera } = this;
    context.beginPath();
    for (const point of points) {
      const { x, y } = camera.toDevice(point.x, point.y);
      context.lineTo(x, y);
    }
    context.closePath();
  }

  /** @type {(rect: Rect, color: string, style: Style) => void} */
  rect(rect, color, style) {
    // A line of odd width is sharp only along the middle of a pixel.
    this.trace(rect, (((style.width ?? 0) * this.hairline) % 2) / 2);
    this.paintPath(color, style);
  }

  /** @type {(color: string, style: Style) => void} */
  paintPath(color, { fill = 0, width = 0, dashed = false }) {
    const { context, camera } = this;
    context.fillStyle = color;
    context.globalAlpha = fill;
    if (fill) context.fill();
    context.globalAlpha = 1;
    if (!width) return;

    context.strokeStyle = color;
    context.lineWidth = width * this.hairline;
    context.lineJoin = 'miter';
    context.setLineDash(dashed ? [5 * camera.ratio, 4 * camera.ratio] : []);
    context.stroke();
  }

  /**
   * Draws a tag whose top-left corner is at a device pixel. A centred one stays in the window.
   * @type {(text: string, x: number, y: number, color: string, how?: {centred?: boolean}) => void}
   */
  label(text, x, y, color, { centred } = {}) {
    const { context, camera, theme } = this;
    context.save();
    context.font = '600 11px Inter, system-ui, sans-serif';
    const [width, height] = [context.measureText(text).width + 12, 19];
    const [left, top] = [x / camera.ratio, y / camera.ratio];
    context.scale(camera.ratio, camera.ratio);
    if (!centred) context.translate(left, top);
    else context.translate(clamp(left - width / 2, 0, camera.width - width), top - height / 2);
    context.fillStyle = color;
    context.beginPath();
    context.roundRect(0, 0, width, height, 6);
    context.fill();
    // Stacked accents in a name must not spill over the board.
    context.clip();
    context.fillStyle = theme.paper;
    context.fillText(text, 6, 13.5);
    context.restore();
  }
}
