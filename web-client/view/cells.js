// The lower canvas: the grid and the live cells.
import { pixelsOf } from '../model/board.js';
import { inSquares, scaled } from '../model/geometry.js';
import { GAP_SCALE, GREY } from './painter.js';

/** A canvas cannot place an edge that is much further off than this, in device pixels. */
const FAR_PIXELS = 1e5;

/** Zoomed out, a chunk with no more lit pixels than this has them enlarged. */
const MAX_LONE_PIXELS = 12;
const LONE_DOT_PIXELS = 4;

/** @param {Chunk} chunk */
function isSparse({ lit }) {
  let count = 0;
  for (let i = 0; i < lit.length && count <= MAX_LONE_PIXELS; i++) {
    for (let word = lit[i]; word; word &= word - 1) count++;
  }
  return count <= MAX_LONE_PIXELS;
}

/**
 * A pattern that is far from all others would be one faint pixel.
 * @type {(painter: Painter, board: Board) => void}
 */
function drawLonePixels(painter, { chunks, level }) {
  const side = 2 ** level;
  const visible = inSquares(painter.camera.visible, side);
  for (const chunk of chunks.values()) {
    if (!isSparse(chunk)) continue;
    for (const [x, y, color] of pixelsOf(chunk, visible)) {
      painter.dot(scaled({ x, y, w: 1, h: 1 }, side), color, LONE_DOT_PIXELS);
    }
  }
}

/**
 * @param {Painter} painter
 * @param {Rect | null} grid a bounded grid, which the lines stay within
 */
function drawGridLines(painter, grid) {
  const { context, camera } = painter;
  context.save();
  if (grid) {
    const [x, y, w, h] = camera.box(grid);
    const left = Math.max(x, 0);
    const top = Math.max(y, 0);
    context.beginPath();
    context.rect(left, top, Math.min(x + w, FAR_PIXELS) - left, Math.min(y + h, FAR_PIXELS) - top);
    context.clip();
  }
  painter.gridLines(1, 0.06);
  painter.gridLines(10, 0.06);
  context.restore();
}

/**
 * @param {Painter} painter
 * @param {import('./bitmap.js').Bitmap} bitmap of the same board
 * @param {Board} board
 * @param {CellScene} scene
 */
export function drawCells(painter, bitmap, board, { grid, wraps, blank }) {
  const { camera, theme } = painter;
  if (blank) return;

  if (grid) {
    // Shade all that is outside the grid.
    painter.rect(camera.visible, theme.ink, { fill: 0.07 });
    painter.rect(grid, theme.paper, { fill: 1 });
  }
  drawGridLines(painter, grid);

  if (board.level === 0 && camera.scale >= GAP_SCALE) {
    painter.cells(board.pixelsIn(camera.visible), theme.ink);
  } else {
    bitmap.draw(painter);
    if (camera.level > 0) drawLonePixels(painter, board);
  }

  if (grid) painter.rect(grid, theme.colors[GREY], { width: 2, dashed: wraps });
}
