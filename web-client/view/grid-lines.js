// The faint lines between cells, which fade in as they move apart.
import { clamp } from '../model/geometry.js';
import { CORNERS, ROW_PITCH } from '../model/hexagons.js';
import { contextOf, SHAPED_SCALE } from './painter.js';

const LINE_ALPHA = 0.06;

/** @type {(camera: Camera, every: number) => number} for a line at every so many cells */
function alphaFor({ scale }, every) {
  return LINE_ALPHA * clamp((every * scale - 5) / (10 * Math.sqrt(every)), 0, 1);
}

/** @type {(painter: Painter, every: number) => void} */
function drawSquares({ context, camera, theme, hairline }, every) {
  const { x, y, w, h } = camera.visible;
  context.globalAlpha = alphaFor(camera, every);
  if (!context.globalAlpha) return;
  context.fillStyle = theme.ink;
  for (let at = Math.ceil(x / every) * every; at <= x + w; at += every) {
    context.fillRect(camera.left(at), 0, hairline, context.canvas.height);
  }
  for (let at = Math.ceil(y / every) * every; at <= y + h; at += every) {
    context.fillRect(0, camera.top(at), context.canvas.width, hairline);
  }
}

/**
 * A honeycomb has too many edges to draw one by one, so a tile of two rows is repeated.
 * @param {Painter} painter
 */
function drawHoneycomb({ context, camera, theme, hairline }) {
  const side = camera.scale * camera.ratio;
  const [w, h] = [side, 2 * ROW_PITCH * side];
  const tile = new OffscreenCanvas(Math.round(w), Math.round(h));
  const pen = contextOf(tile);
  pen.scale(tile.width / w, tile.height / h);
  // The tile has a hexagon in its middle, and the edge that two others share above and below that.
  for (const { x, y } of CORNERS) pen.lineTo(w / 2 + x * side, h / 2 + y * side);
  pen.closePath();
  for (const end of [0, h]) {
    pen.moveTo(w / 2, end);
    pen.lineTo(w / 2, end + (h / 2 - end) / 3);
  }
  pen.strokeStyle = theme.ink;
  pen.lineWidth = hairline;
  pen.stroke();

  const pattern = context.createPattern(tile, 'repeat');
  if (!pattern) return;
  const { x, y } = camera.toDevice(Math.floor(camera.x) + 0.5, Math.floor(camera.y) + 0.5);
  pattern.setTransform({ a: w / tile.width, d: h / tile.height, e: x - w / 2, f: y - h / 2 });
  context.globalAlpha = 1.5 * alphaFor(camera, 1);
  context.fillStyle = pattern;
  context.fillRect(0, 0, context.canvas.width, context.canvas.height);
}

/**
 * @param {Painter} painter
 * @param {Rect | null} bounds of a grid, which the lines stay within
 */
export function drawGridLines(painter, bounds) {
  const { context, camera } = painter;
  context.save();
  if (bounds) {
    painter.trace(bounds);
    context.clip();
  }
  if (!camera.hexagonal) for (const every of [1, 10]) drawSquares(painter, every);
  else if (camera.scale >= SHAPED_SCALE) drawHoneycomb(painter);
  context.restore();
}
