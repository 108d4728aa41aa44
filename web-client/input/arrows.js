// What the arrow keys do: pan, nudge what is in hand, and move the caret.
import { between, contains, grow } from '../model/geometry.js';

export const ARROW_KEYS = ['ArrowLeft', 'ArrowRight', 'ArrowUp', 'ArrowDown'];

const PAN_PIXELS = 96;

/** The view scrolls to keep the caret this many cells from its edge. */
const CARET_MARGIN = 2;

/** @type {(key: string) => Point} */
function directionOf(key) {
  return {
    x: Number(key.endsWith('Right')) - Number(key.endsWith('Left')),
    y: Number(key.endsWith('Down')) - Number(key.endsWith('Up')),
  };
}

/**
 * Moves the ghost or the selection by a cell, or with neither in hand, pans.
 * @param {string} key
 * @param {Deps<'camera' | 'editor' | 'game'>} deps
 */
export function nudge(key, { camera, editor, game }) {
  const { x, y } = directionOf(key);
  const { ghost, selection } = editor;
  if (ghost) {
    editor.set({ ghost: { ...ghost, x: ghost.x + x, y: ghost.y + y } });
  } else if (selection && game.may('editor')) {
    editor.set({ selection: { ...selection, dx: selection.dx + x, dy: selection.dy + y } });
  } else {
    camera.panBy(x * PAN_PIXELS, y * PAN_PIXELS, true);
  }
}

/**
 * The caret, or the middle of the window if the caret is not in sight.
 * @param {Deps<'camera' | 'editor'>} deps
 */
export function visibleCaret({ camera, editor }) {
  const { caret } = editor;
  const inSight = caret && contains(camera.visible, caret.x, caret.y);
  return inSight ? caret : camera.cellAt(camera.middle);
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
 * With the select tool, this also stretches the selection.
 * @param {string} key
 * @param {Deps<'camera' | 'editor'>} deps
 */
export function moveCaret(key, { camera, editor }) {
  const { x, y } = directionOf(key);
  const { selection } = editor;
  const from =
    selection && !editor.caret
      ? { x: selection.x, y: selection.y }
      : visibleCaret({ camera, editor });
  const caret = { x: from.x + x, y: from.y + y };

  if (!contains(grow(camera.visible, -CARET_MARGIN), caret.x, caret.y)) {
    camera.panBy(x * camera.scale, y * camera.scale);
  }
  if (editor.tool === 'select') {
    const stretched = stretch(selection ?? between(from, from), from, caret);
    editor.set({ caret, selection: { ...stretched, dx: 0, dy: 0 } });
  } else {
    editor.set({ caret });
  }
}
