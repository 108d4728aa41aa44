// The lower canvas: the grid and the live cells.
import { GAP_SCALE, GREY } from './painter.js';

/** A canvas cannot place an edge that is much further off than this, in device pixels. */
const FAR_PIXELS = 1e5;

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
 * @param {Deps<'board' | 'game'>} deps
 */
export function drawCells(painter, bitmap, { board, game }) {
  const { camera, theme } = painter;
  const { grid } = game;
  if (game.online && !game.may('viewer')) return;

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
  }

  if (grid) {
    const dashed = game.status?.grid?.kind === 'torus';
    painter.rect(grid, theme.colors[GREY], { width: 2, dashed });
  }
}
