// The edges of a bounded grid. Where two are joined, matching arrows stand at the places that meet.
import { boundsOf, joinedEdges } from '../model/grids.js';
import { GREY } from './painter.js';

/** For each pair of edges: a player's colour, the arrow in CSS pixels, and names for its places. */
const STYLES = [
  { color: 6, arrow: 'M-2 -4l4 4-4 4', names: [...'ABCDEFGHJKLMNPRSTUVWXYZ'] },
  { color: 4, arrow: 'M-5 -4l4 4-4 4M1 -4l4 4-4 4', names: [...'abcdefghkmnpqrstuvwxyz'] },
];

/** An edge has one arrow, or two, four and so on if they can stand this far apart. */
const MIN_SPACING_PIXELS = 170;

/** A smaller grid has no room for arrows. */
const MIN_GRID_PIXELS = 40;

// How far outside the edge things stand, and how far behind its arrow a name does.
const OUTSIDE_PIXELS = 11;
const NAME_PIXELS = 14;

/** @type {(value: number, length: number) => number} */
const wrap = (value, length) => value - length * Math.floor(value / length);

/**
 * Where an edge's arrows in sight stand, which place of the seam each marks, and out of how many.
 * @param {import('../model/grids.js').Edge} edge
 * @param {Rect} bounds
 * @param {Pick<Camera, 'visible' | 'scale'>} camera
 */
export function arrowsOn({ side, offset, direction }, bounds, { visible, scale }) {
  const isAcross = side === 'top' || side === 'bottom';
  const [along, size] = /** @type {['x' | 'y', 'w' | 'h']} */ (isAcross ? ['x', 'w'] : ['y', 'h']);
  const length = bounds[size];
  const count = 2 ** Math.max(0, Math.floor(Math.log2((length * scale) / MIN_SPACING_PIXELS)));
  const spacing = length / count;
  const corner = {
    x: side === 'right' ? bounds.x + bounds.w : bounds.x,
    y: side === 'bottom' ? bounds.y + bounds.h : bounds.y,
  };

  const phase = wrap(offset + spacing / 2, spacing);
  const start = visible[along] - bounds[along];
  const first = Math.max(0, Math.floor((start - phase) / spacing));
  const last = Math.min(count - 1, Math.ceil((start + visible[size] - phase) / spacing));
  return Array.from({ length: Math.max(0, last - first + 1) }, (_, i) => {
    const at = phase + (first + i) * spacing;
    const place = Math.floor(wrap(direction * (at - offset), length) / spacing);
    return { ...corner, [along]: corner[along] + at, place, count };
  });
}

/**
 * @param {Painter} painter
 * @param {import('../model/grids.js').Edge} edge
 * @param {Rect} bounds
 * @param {(typeof STYLES)[number]} style
 */
function drawArrows({ context, camera, theme }, edge, bounds, { color, arrow, names }) {
  const { side, direction } = edge;
  const isAcross = side === 'top' || side === 'bottom';
  const angle = isAcross ? 0 : Math.atan2(camera.rowPitch, -camera.rowOffset);
  // A hexagon reaches a little beyond its row.
  const reach = OUTSIDE_PIXELS + (camera.hexagonal ? camera.scale / 6 : 0);
  const outward = side === 'top' || side === 'right' ? -reach : reach;
  context.strokeStyle = context.fillStyle = theme.colors[color];

  for (const { x, y, place, count } of arrowsOn(edge, bounds, camera)) {
    const at = camera.toDevice(x, y);
    context.setTransform(camera.ratio, 0, 0, camera.ratio, at.x, at.y);
    context.rotate(angle);
    context.translate(0, outward);
    context.scale(direction, direction);
    context.stroke(new Path2D(arrow));
    if (count === 1) continue;
    context.translate(-NAME_PIXELS, 0);
    context.scale(direction, direction);
    context.rotate(-angle);
    context.fillText(names[place % names.length], 0, 0.5);
  }
}

/** @type {(painter: Painter, grid: Grid) => void} */
export function drawEdges(painter, grid) {
  const { context, camera, theme } = painter;
  const bounds = boundsOf(grid);
  painter.rect(bounds, theme.colors[GREY], { width: 2, dashed: grid.kind !== 'plane' });
  if (Math.max(bounds.w, bounds.h) * camera.scale < MIN_GRID_PIXELS) return;

  context.save();
  context.setLineDash([]);
  context.lineWidth = 2;
  context.lineCap = context.lineJoin = 'round';
  context.font = '600 11px Inter, system-ui, sans-serif';
  context.textAlign = 'center';
  context.textBaseline = 'middle';
  for (const [i, pair] of joinedEdges(grid).entries()) {
    for (const edge of pair) drawArrows(painter, edge, bounds, STYLES[i]);
  }
  context.restore();
}
