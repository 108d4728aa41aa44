// Paints what lies over the board: unanswered edits, the draft, the ghost, the selection and cursors.
import { contains } from '../model/geometry.js';
import { TILE_SCALE } from './brush.js';

/** @typedef {import('./brush.js').Brush} Brush */

const ARROW = new Path2D('M0 0l14 6-6 2-2 6z');
const MAX_LABEL_CHARACTERS = 24;

/** @type {(brush: Brush, preview: Preview, color: string) => void} */
function drawPreview(brush, { alive = [], dead = [], erased }, color) {
  if (erased) brush.rect(erased, brush.theme.paper, { fill: 0.85 });
  brush.cells(dead, brush.theme.paper);
  brush.cells(alive, color);
}

/** @type {(brush: Brush, seat: Seat) => void} */
function drawCursor(brush, { cursor, name, color }) {
  const { context, camera, theme } = brush;
  if (!cursor || !contains(camera.visible, cursor.x, cursor.y)) return;
  const [x, y] = [camera.left(cursor.x), camera.top(cursor.y)];
  context.setTransform(camera.ratio, 0, 0, camera.ratio, x, y);
  context.setLineDash([]);
  Object.assign(context, { fillStyle: theme.colors[color], strokeStyle: theme.paper, lineWidth: 3, lineJoin: 'round' });
  context.stroke(ARROW);
  context.fill(ARROW);
  context.resetTransform();
  const short = [...name].slice(0, MAX_LABEL_CHARACTERS).join('');
  brush.label(short, x + 11 * camera.ratio, y + 13 * camera.ratio, theme.colors[color]);
}

/** @type {(brush: Brush, app: App) => void} */
export function drawOverlay(brush, { editor, edits, game, people, settings }) {
  const { camera, theme } = brush;
  const { ghost, selection, hover, caret } = editor;
  const mine = theme.colors[game.you.color];

  for (const preview of editor.pending) drawPreview(brush, preview, mine);
  if (editor.drafting) {
    brush.rect(camera.visible, theme.paper, { fill: 0.55 });
    brush.cells(editor.draft, mine);
  }
  if (editor.stroke) drawPreview(brush, editor.stroke, mine);
  if (settings.bare) return;

  for (const lock of game.status?.locks ?? []) {
    brush.rect(lock, theme.colors[15], { fill: 0.12, width: 1, dashed: true });
    const [x, y, w] = camera.box(lock);
    if (w > 60 * camera.ratio) brush.label('Locked', x, y - 22 * camera.ratio, theme.colors[15]);
  }
  if (selection) {
    const { x, y, dx, dy } = selection;
    if (dx || dy) drawPreview(brush, edits.lifted(selection), mine);
    brush.rect({ ...selection, x: x + dx, y: y + dy }, theme.accent, { fill: 0.08, width: 2 });
  }
  if (ghost) {
    brush.rect(ghost, mine, { fill: 0.07, width: 1, dashed: true });
    const cells = ghost.cells.map(([x, y]) => [ghost.x + x, ghost.y + y]);
    brush.cells(cells, mine, 0.65);
  } else if (hover && camera.scale >= TILE_SCALE && game.may('editor') && editor.tool !== 'select') {
    brush.cells([[hover.x, hover.y]], mine, 0.25);
  }
  if (caret) brush.rect({ ...caret, w: 1, h: 1 }, theme.accent, { width: 2 });
  for (const seat of people.seats.values()) if (seat.id !== game.you.id) drawCursor(brush, seat);
}
