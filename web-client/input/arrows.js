// The arrow keys: they pan or nudge, and with Shift they move the caret, which edits without a pointer.
import { between, contains, grow } from '../model/geometry.js';

const PAN_PIXELS = 96;

/** @type {(key: string) => Point} */
const directionOf = (key) => ({
  x: Number(key.endsWith('Right')) - Number(key.endsWith('Left')),
  y: Number(key.endsWith('Down')) - Number(key.endsWith('Up')),
});

/** @type {(app: App, key: string) => void} */
export function nudge({ camera, editor, game }, key) {
  const { x, y } = directionOf(key);
  const { ghost, selection } = editor;
  if (ghost) editor.set({ ghost: { ...ghost, x: ghost.x + x, y: ghost.y + y } });
  else if (selection && game.may('editor')) {
    editor.set({ selection: { ...selection, dx: selection.dx + x, dy: selection.dy + y } });
  } else camera.panBy(x * PAN_PIXELS, y * PAN_PIXELS, true);
}

/** @type {(app: App) => Point} the caret, or the middle of the window if it is not in sight */
export function caretOf({ camera, editor: { caret } }) {
  return caret && contains(camera.visible, caret.x, caret.y) ? caret : camera.cellAt(camera.middle);
}

/** @type {(app: App, key: string) => void} with the select tool, it stretches the selection */
export function moveCaret(app, key) {
  const { camera, editor } = app;
  const { x, y } = directionOf(key);
  const { selection } = editor;
  const from = selection && !editor.caret ? { x: selection.x, y: selection.y } : caretOf(app);
  const caret = { x: from.x + x, y: from.y + y };
  if (editor.tool === 'select') {
    const held = selection ?? between(from, from);
    const anchor = {
      x: from.x === held.x ? held.x + held.w - 1 : held.x,
      y: from.y === held.y ? held.y + held.h - 1 : held.y,
    };
    editor.selection = { ...between(anchor, caret), dx: 0, dy: 0 };
  }
  if (!contains(grow(camera.visible, -2), caret.x, caret.y)) camera.panBy(x * camera.scale, y * camera.scale);
  editor.set({ caret });
}
