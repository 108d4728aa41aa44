// Paints cells, rectangles and labels that are given in the world's coordinates.
import { clamp, contains, grow, intersect } from '../model/geometry.js';

/** From this scale up, cells are tiles with a gap between them. */
export const TILE_SCALE = 6;

/** What a painter needs, with the marks that it can make. */
export class Brush {
  /**
   * @param {CanvasRenderingContext2D} context
   * @param {App['camera']} camera
   * @param {Theme} theme
   */
  constructor(context, camera, theme) {
    this.context = context;
    this.camera = camera;
    this.theme = theme;
    this.hairline = Math.max(1, Math.floor(camera.ratio));
    context.clearRect(0, 0, context.canvas.width, context.canvas.height);
  }

  /** @type {(cells: Cell[], color: string, alpha?: number) => void} `color` is for those without one */
  cells(cells, color, alpha = 1) {
    const { context, camera, theme } = this;
    const { visible } = camera;
    const gap = camera.scale >= TILE_SCALE ? this.hairline : 0;
    const radius =
      camera.scale >= 10 && color !== theme.paper ? camera.scale * camera.ratio * 0.2 : 0;
    let current = '';
    context.globalAlpha = alpha;
    for (const [x, y, own] of cells) {
      if (!contains(visible, x, y)) continue;
      const fill = theme.colors[own] ?? color;
      if (fill !== current) context.fillStyle = current = fill;
      const [left, top, w, h] = camera.box({ x, y, w: 1, h: 1 });
      if (radius) {
        context.beginPath();
        context.roundRect(left + gap, top + gap, w - gap, h - gap, radius);
        context.fill();
      } else context.fillRect(left + gap, top + gap, w - gap, h - gap);
    }
    context.globalAlpha = 1;
  }

  /** @type {(rect: Rect, color: string, style: {fill?: number, width?: number, dashed?: boolean}) => void} */
  rect(rect, color, { fill = 0, width = 0, dashed }) {
    const { context, camera } = this;
    // A canvas cannot place an edge that is a long way off.
    const near = intersect(rect, grow(camera.visible, Math.ceil(8 / camera.scale)));
    if (!near) return;
    const box = camera.box(near);
    context.fillStyle = context.strokeStyle = color;
    context.globalAlpha = fill;
    context.fillRect(...box);
    context.globalAlpha = 1;
    if (!width) return;
    context.lineWidth = width * this.hairline;
    context.setLineDash(dashed ? [5 * camera.ratio, 4 * camera.ratio] : []);
    const inset = (context.lineWidth % 2) / 2;
    context.strokeRect(box[0] + inset, box[1] + inset, box[2], box[3]);
  }

  /** @type {(text: string, x: number, y: number, color: string) => void} at device pixels */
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
    context.clip();
    context.fillStyle = theme.paper;
    context.fillText(text, 6, 13.5);
    context.restore();
  }

  /** @type {(every: number, alpha: number) => void} lines that fade in as they move apart */
  grid(every, alpha) {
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
