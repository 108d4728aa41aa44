// Paints cells, rectangles and labels that are given in the world's coordinates.
import { clamp, contains, grow, intersect } from '../model/geometry.js';

/** From this scale up, cells are drawn one by one, with a gap between them. */
export const GAP_SCALE = 6;

/** From this scale up, their corners are rounded. */
const ROUNDED_SCALE = 10;

/** The grey among the players' colours, which is also used for edges and locks. */
export const GREY = 15;

/**
 * Call this once for a canvas. Firefox refuses a second call in a worker.
 * @param {AnyCanvas} canvas
 */
export function contextOf(canvas) {
  return /** @type {CanvasRenderingContext2D} */ (/** @type {unknown} */ (canvas.getContext('2d')));
}

/** Lasts for one repaint of a canvas, which it begins by clearing. */
export class Painter {
  /**
   * @param {CanvasRenderingContext2D} context
   * @param {Camera} camera
   * @param {Theme} theme
   */
  constructor(context, camera, theme) {
    this.context = context;
    this.camera = camera;
    this.theme = theme;
    /** The width of a thin line, in whole device pixels. */
    this.hairline = Math.max(1, Math.floor(camera.ratio));
    context.clearRect(0, 0, context.canvas.width, context.canvas.height);
  }

  /**
   * @param {Cell[]} cells
   * @param {string} color for those that have none of their own
   */
  cells(cells, color, alpha = 1) {
    const { context, camera, theme } = this;
    const { visible } = camera;
    const gap = camera.scale >= GAP_SCALE ? this.hairline : 0;
    // Paper is painted to hide a cell, so it has to cover the corners too.
    const rounded = camera.scale >= ROUNDED_SCALE && color !== theme.paper;
    const radius = camera.scale * camera.ratio * 0.2;

    let currentFill = '';
    context.globalAlpha = alpha;
    for (const [x, y, ownColor] of cells) {
      if (!contains(visible, x, y)) continue;
      // Setting the style parses it, which is slow.
      const fill = theme.colors[ownColor] ?? color;
      if (fill !== currentFill) {
        context.fillStyle = fill;
        currentFill = fill;
      }
      const [left, top, w, h] = camera.box({ x, y, w: 1, h: 1 });
      if (rounded) {
        context.beginPath();
        context.roundRect(left + gap, top + gap, w - gap, h - gap, radius);
        context.fill();
      } else {
        context.fillRect(left + gap, top + gap, w - gap, h - gap);
      }
    }
    context.globalAlpha = 1;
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
   * @param {Rect} rect
   * @param {string} color
   * @param {{fill?: number, width?: number, dashed?: boolean}} style the opacity of the inside, and
   *   the width of the outline in hairlines
   */
  rect(rect, color, { fill = 0, width = 0, dashed = false }) {
    const { context, camera } = this;
    // A canvas cannot place an edge that is a long way off.
    const near = intersect(rect, grow(camera.visible, Math.ceil(8 / camera.scale)));
    if (!near) return;
    const [left, top, w, h] = camera.box(near);
    context.fillStyle = color;
    context.globalAlpha = fill;
    context.fillRect(left, top, w, h);
    context.globalAlpha = 1;
    if (!width) return;

    context.strokeStyle = color;
    context.lineWidth = width * this.hairline;
    context.setLineDash(dashed ? [5 * camera.ratio, 4 * camera.ratio] : []);
    // A line of odd width is sharp only along the middle of a pixel.
    const inset = (context.lineWidth % 2) / 2;
    context.strokeRect(left + inset, top + inset, w, h);
  }

  /**
   * Draws a tag whose top-left corner is at a device pixel.
   * @type {(text: string, x: number, y: number, color: string) => void}
   */
  label(text, x, y, color) {
    const { context, camera, theme } = this;
    context.save();
    context.translate(x, y);
    context.scale(camera.ratio, camera.ratio);
    context.font = '600 11px Inter, system-ui, sans-serif';
    context.fillStyle = color;
    context.beginPath();
    context.roundRect(0, 0, context.measureText(text).width + 12, 19, 6);
    context.fill();
    // Stacked accents in a name must not spill over the board.
    context.clip();
    context.fillStyle = theme.paper;
    context.fillText(text, 6, 13.5);
    context.restore();
  }

  /**
   * Draws a line at every so many cells. The lines fade in as they move apart.
   * @type {(every: number, alpha: number) => void}
   */
  gridLines(every, alpha) {
    const { context, camera, hairline } = this;
    const { x, y, w, h } = camera.visible;
    const strength = clamp((every * camera.scale - 5) / (10 * Math.sqrt(every)), 0, 1);
    if (!strength) return;
    context.globalAlpha = alpha * strength;
    context.fillStyle = this.theme.ink;
    for (let at = Math.ceil(x / every) * every; at <= x + w; at += every) {
      context.fillRect(camera.left(at), 0, hairline, context.canvas.height);
    }
    for (let at = Math.ceil(y / every) * every; at <= y + h; at += every) {
      context.fillRect(0, camera.top(at), context.canvas.width, hairline);
    }
    context.globalAlpha = 1;
  }
}
