// The lower canvas: the grid and the cells.
import { pixelsOf } from '../model/board.js';
import { inSquares, intersect, scaled } from '../model/geometry.js';
import { boundsOf } from '../model/grids.js';
import { drawEdges } from './edges.js';
import { drawGridLines } from './grid-lines.js';
import { GAP_SCALE, GREY } from './painter.js';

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
 * @param {import('./bitmap.js').Bitmap} bitmap of the same board
 * @param {Board} board
 * @param {CellScene} scene
 */
export function drawCells(painter, bitmap, board, { grid, arena, blank }) {
  const { camera, theme } = painter;
  if (blank) return;

  const ofGrid = grid && boundsOf(grid);
  const bounds = (ofGrid && arena && intersect(ofGrid, arena)) ?? ofGrid ?? arena;
  if (bounds) {
    // Shade all that is outside the grid or the arena.
    painter.rect(camera.visible, theme.ink, { fill: 0.07 });
    painter.rect(bounds, theme.paper, { fill: 1 });
  }
  drawGridLines(painter, bounds);

  if (board.level === 0 && camera.scale >= GAP_SCALE) {
    painter.pixels(board.pixelsIn(camera.visible));
  } else {
    bitmap.draw(painter);
    if (camera.level > 0) drawLonePixels(painter, board);
  }

  if (arena) painter.rect(arena, theme.colors[GREY], { width: 1 });
  if (grid) drawEdges(painter, grid);
}
