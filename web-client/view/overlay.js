// The upper canvas: unconfirmed edits, locks, what is in hand, and other players' cursors.
import { moveChange } from '../model/changes.js';
import { contains, shifted } from '../model/geometry.js';
import { placedAt } from '../model/shapes.js';
import { drawBoundaries } from './boundaries.js';
import { GAP_SCALE } from './painter.js';
import { drawErasure, drawForecast, drawMarks, drawWaiting } from './workshop.js';

const ARROW = new Path2D('M0 0l14 6-6 2-2 6z');
const MAX_NAME_CHARACTERS = 24;

/** @type {(painter: Painter, preview: Change, color: string) => void} */
function drawPreview(painter, { alive = [], dead = [], erased }, color) {
  const { paper } = painter.theme;
  if (erased) painter.rect(erased, paper, { fill: 0.85 });
  painter.cells(dead, paper);
  painter.cells(alive, color);
}

/**
 * Draws the cells that the player has added or removed, and the board does not show yet.
 * @type {(painter: Painter, deps: Deps<'editor' | 'edits'>, color: string) => void}
 */
function drawUnconfirmed(painter, { editor, edits }, color) {
  for (const preview of edits.board.pending) drawPreview(painter, preview, color);
  if (editor.drafting) {
    painter.rect(painter.camera.visible, painter.theme.paper, { fill: 0.55 });
    painter.cells(editor.draft.cells, color);
  }
  if (editor.stroke) drawPreview(painter, editor.stroke, color);
}

/** @type {(painter: Painter, selection: SelectedArea, target: Target, color: string) => void} */
function drawSelection(painter, selection, target, color) {
  const { dx, dy } = selection;
  if (dx || dy) drawPreview(painter, moveChange(selection, target.peek(selection)), color);
  painter.rect(shifted(selection, dx, dy), painter.theme.accent, { fill: 0.08, width: 2 });
}

/** @type {(painter: Painter, ghost: Ghost, color: string) => void} */
function drawGhost(painter, ghost, color) {
  painter.rect(ghost, color, { fill: 0.07, width: 1, dashed: true });
  painter.cells(placedAt(ghost.cells, ghost), color, 0.65);
  for (const area of ghost.outline?.areas ?? []) {
    painter.rect(shifted(area, ghost.x, ghost.y), color, { fill: 0.5 });
  }
}

/** @type {(painter: Painter, seat: Seat) => void} */
function drawCursor(painter, { cursor, name, color }) {
  const { context, camera, theme } = painter;
  if (!cursor || !contains(camera.visible, cursor.x, cursor.y)) return;
  const x = camera.left(cursor.x, cursor.y);
  const y = camera.top(cursor.y);

  context.setTransform(camera.ratio, 0, 0, camera.ratio, x, y);
  context.setLineDash([]);
  context.fillStyle = theme.colors[color];
  context.strokeStyle = theme.paper;
  context.lineWidth = 3;
  context.lineJoin = 'round';
  context.stroke(ARROW);
  context.fill(ARROW);
  context.resetTransform();

  const shortName = [...name].slice(0, MAX_NAME_CHARACTERS).join('');
  painter.label(shortName, x + 11 * camera.ratio, y + 13 * camera.ratio, theme.colors[color]);
}

/**
 * @param {Painter} painter
 * @param {Deps<'game' | 'people' | 'editor' | 'edits' | 'settings' | 'aim' | 'marks'>} deps
 */
export function drawOverlay(painter, { game, people, editor, edits, settings, aim, marks }) {
  const { camera, theme } = painter;
  const { ghost, selection, hover, caret } = editor;
  const color = theme.colors[game.you.color];

  drawUnconfirmed(painter, { editor, edits }, color);
  if (selection) drawSelection(painter, selection, edits.target, color);
  if (aim.forecast) drawForecast(painter, aim.forecast);
  for (const paste of edits.board.waiting) drawWaiting(painter, paste, game.generation, color);
  if (ghost?.replaces && !editor.drafting) drawErasure(painter, ghost.replaces);
  if (ghost) drawGhost(painter, ghost, color);
  drawMarks(painter, marks, ghost);
  if (settings.controlsHidden) return;

  if (game.status) drawBoundaries(painter, game.status);
  const clickEdits = !ghost && game.may('editor') && editor.tool !== 'select';
  if (hover && clickEdits && camera.scale >= GAP_SCALE) {
    painter.cells([[hover.x, hover.y]], color, 0.25);
  }
  if (caret) painter.rect({ ...caret, w: 1, h: 1 }, theme.accent, { width: 2 });

  for (const seat of people.seats.values()) {
    if (seat.id !== game.you.id) drawCursor(painter, seat);
  }
}
