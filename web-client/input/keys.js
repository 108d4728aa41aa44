// The keyboard: presses become commands on any layout, and the arrows pan, nudge or move the caret.
import { between, contains, grow } from '../model/geometry.js';

const PAN_PIXELS = 96;

/** @type {Record<string, string>} what these keys give on a US keyboard, plain and shifted */
const US_KEYS = {
  BracketLeft: '[[',
  BracketRight: ']]',
  Comma: ',<',
  Period: '.>',
  Slash: '/?',
  Minus: '--',
  Equal: '=+',
};

/**
 * Names a key by what it types. Where that is not Latin, its place on the keyboard stands in.
 * @param {Pick<KeyboardEvent, 'key' | 'code' | 'shiftKey' | 'ctrlKey' | 'metaKey' | 'altKey'>} event
 */
export function keyName({ key, code, shiftKey, ctrlKey, metaKey, altKey }) {
  if (key === 'Dead' || /[^ -~]/.test(key))
    key = US_KEYS[code]?.[Number(shiftKey)] ?? code.replace('Key', '');
  // Many layouts need Shift, AltGr or Option for a symbol, and Windows reports AltGr as Ctrl and Alt.
  if (/^[^a-z ]$/i.test(key)) return (ctrlKey && !altKey) || metaKey ? `Ctrl+${key}` : key;
  const name = key === ' ' ? 'Space' : key.length === 1 ? key.toUpperCase() : key;
  const shifted = shiftKey && (name.length > 1 || ctrlKey || metaKey);
  return `${ctrlKey || metaKey ? 'Ctrl+' : ''}${altKey ? 'Alt+' : ''}${shifted ? 'Shift+' : ''}${name}`;
}

/** @type {(command: Command) => string} */
export const keyLabel = ({ keys }) => (keys?.[0] ?? '').replace('ArrowLeft', 'Arrows');

/** @type {(target: EventTarget | null) => boolean} */
export const isField = (target) =>
  target instanceof Element && target.matches('input, textarea, select');

/** @param {App} app */
export function listenToKeys(app) {
  addEventListener('keydown', (event) => {
    if (!event.key || event.isComposing) return;
    const key = keyName(event);
    const target = /** @type {Element} */ (event.target);
    if (isField(target) && key !== 'Escape') return;
    if (target.closest('button') && ['Enter', 'Space'].includes(key)) return;
    if (target.closest('#panel') && key.includes('Arrow')) return;
    if (key === 'Ctrl+C' && String(getSelection())) return;
    const command = Object.values(app.commands).find(
      ({ keys, when }) => keys?.includes(key) && (!when || when()),
    );
    if (!command) return;
    event.preventDefault();
    // Holding Enter would otherwise place a shape and go on to start and stop the board.
    if (!(event.repeat && key === 'Enter')) app.perform(command, key);
  });
}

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
  if (!contains(grow(camera.visible, -2), caret.x, caret.y))
    camera.panBy(x * camera.scale, y * camera.scale);
  editor.set({ caret });
}
