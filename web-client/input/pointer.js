// Decides which gesture a press begins, and feeds it the pointer.
import { pinch, startPan } from './pan.js';
import { startDraw, startGhost, startSelect } from './tools.js';

/** @type {(event: MouseEvent) => Point} */
export const pointOf = (event) => ({ x: event.clientX, y: event.clientY });

/** @type {(app: App, event: PointerEvent) => Gesture} */
function startGesture(app, event) {
  const { editor, camera, edits, game } = app;
  const point = pointOf(event);
  if (event.button !== 0) return startPan(app, event);
  if (editor.ghost) return startGhost(app, event);
  if (editor.tool === 'select') return startSelect(app, point);
  if (!game.may('editor')) return startPan(app, event, () => app.needs('editor'));
  if (editor.tool === 'draw') return startDraw(app, point);
  const cell = camera.cellAt(point);
  return startPan(app, event, () => edits.toggle(cell));
}

/** @type {(app: App, canvas: HTMLCanvasElement) => void} */
export function listenToPointer(app, canvas) {
  const { editor, camera } = app;
  /** @type {Map<number, Point>} */
  const pressed = new Map();
  /** @type {Gesture | null} */
  let gesture = null;
  /** @type {Point | null} */
  let pointer = null;

  /** @param {Point | null} point */
  function hover(point) {
    pointer = point;
    const cell = point && camera.cellAt(point);
    if (cell?.x === editor.hover?.x && cell?.y === editor.hover?.y) return false;
    editor.set({ hover: cell });
    return true;
  }

  function cancel() {
    gesture?.cancel();
    gesture = null;
  }

  canvas.onpointerdown = (event) => {
    canvas.setPointerCapture(event.pointerId);
    if (event.isPrimary) pressed.clear();
    pressed.set(event.pointerId, pointOf(event));
    // A second finger means a pinch: what the first began is taken back.
    cancel();
    editor.set({ caret: null });
    if (pressed.size === 1) gesture = startGesture(app, event);
  };
  canvas.onpointermove = (event) => {
    const point = pointOf(event);
    const before = [...pressed.values()];
    if (pressed.has(event.pointerId)) pressed.set(event.pointerId, point);
    if (pressed.size > 1) return pinch(camera, before, [...pressed.values()]);
    // The browser merges the moves within a frame, which would cut a fast curve's corners.
    for (const each of [...(event.getCoalescedEvents?.() ?? []), event]) gesture?.move(pointOf(each));
    if (hover(point) && editor.hover && !pressed.size) editor.moveGhost(editor.hover);
  };
  canvas.onpointerup = (event) => {
    pressed.delete(event.pointerId);
    gesture?.end();
    gesture = null;
  };
  canvas.onpointercancel = (event) => {
    pressed.delete(event.pointerId);
    cancel();
  };
  canvas.onpointerleave = () => hover(null);
  // The board's focus ring is for those who tab to it.
  canvas.onclick = () => canvas.blur();
  canvas.oncontextmenu = (event) => event.preventDefault();
  camera.changed.on(() => hover(pointer));
  app.cancelled.on(cancel);
}
