// What the arrow keys do: pan, nudge what is in hand, and move the caret.
import { between, middleOf, shifted } from '../model/geometry.js';

export const ARROW_KEYS = ['ArrowLeft', 'ArrowRight', 'ArrowUp', 'ArrowDown'];

const PAN_PIXELS = 96;

/** The view scrolls to keep this many cells in sight ahead of what the arrows move. */
const MARGIN_CELLS = 2;

/** @type {(key: string) => Point} */
function directionOf(key) {
  return {
    x: Number(key.endsWith('Right')) - Number(key.endsWith('Left')),
    y: Number(key.endsWith('Down')) - Number(key.endsWith('Up')),
  };
}

/** @type {(camera: Camera, moved: Rect, direction: Point) => void} */
function scrollAlong(camera, moved, { x, y }) {
  const ahead = shifted(moved, x * MARGIN_CELLS, y * MARGIN_CELLS);
  if (!camera.shows(ahead)) camera.moveTo({ x: camera.goal.x + x, y: camera.goal.y + y });
}

/**
 * Moves the ghost or the selection by a cell, or with neither in hand, pans.
 * @param {string} key
 * @param {Deps<'camera' | 'editor' | 'game'>} deps
 */
export function nudge(key, { camera, editor, game }) {
  const { x, y } = directionOf(key);
  const { ghost, selection } = editor;
  if (ghost) editor.moveGhost(middleOf(shifted(ghost, x, y)), true);
  else if (selection && game.may('editor')) {
    editor.shiftSelection(selection.dx + x, selection.dy + y);
  } else return camera.panBy(x * PAN_PIXELS, y * PAN_PIXELS, true);

  editor.setCaret(null);
  const moved = editor.ghost ?? editor.area;
  if (moved) scrollAlong(camera, moved, { x, y });
}

/**
 * The caret, or the middle of the window if the caret is not in sight.
 * @param {Deps<'camera' | 'editor'>} deps
 */
export function visibleCaret({ camera, editor }) {
  const { caret } = editor;
  return caret && camera.shows(between(caret, caret)) ? caret : camera.openCell;
}

/**
 * Moves one corner of a rectangle, and keeps the opposite one.
 * @type {(rect: Rect, from: Point, to: Point) => Rect}
 */
function stretch({ x, y, w, h }, from, to) {
  const anchor = { x: from.x === x ? x + w - 1 : x, y: from.y === y ? y + h - 1 : y };
  return between(anchor, to);
}

/**
 * Where the caret starts from. With something in hand, that is on it.
 * @type {(deps: Deps<'camera' | 'editor'>) => Point}
 */
function caretStart({ camera, editor }) {
  const { ghost, area, caret } = editor;
  if (ghost) return middleOf(ghost);
  if (!area) return visibleCaret({ camera, editor });
  const right = area.x + area.w - 1;
  const bottom = area.y + area.h - 1;
  return { x: caret?.x === area.x ? area.x : right, y: caret?.y === area.y ? area.y : bottom };
}

/**
 * With the select tool, this also stretches the selection.
 * @param {string} key
 * @param {Deps<'camera' | 'editor'>} deps
 */
export function moveCaret(key, { camera, editor }) {
  const direction = directionOf(key);
  const from = caretStart({ camera, editor });
  const caret = { x: from.x + direction.x, y: from.y + direction.y };
  editor.setCaret(caret);
  if (editor.tool === 'select' && !editor.ghost) {
    editor.select(stretch(editor.area ?? between(from, from), from, caret));
  }
  scrollAlong(camera, between(caret, caret), direction);
}
