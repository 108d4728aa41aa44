// What a press on the board begins: a pan, a stroke, a selection or the placing of a ghost.
import { between, contains, grow, line, WORLD } from '../model/geometry.js';
import { pinch, pointOf, startPan } from './steering.js';

const MAX_STROKE_CELLS = 20000;
const FINGER_REACH_PIXELS = 24;

/**
 * A stroke paints or erases, as its first cell decides, and is sent whole on release.
 * @type {(app: App, start: Point) => Gesture}
 */
function startDraw(app, start) {
  const { camera, editor, board, game, edits } = app;
  if (camera.level > 0)
    return { move() {}, cancel() {}, end: () => app.noticed.emit({ text: 'Zoom in to draw.' }) };

  let last = camera.cellAt(start);
  const seen = new Set();
  /** @type {Cell[]} */
  const cells = [];
  const stroke = editor.seesAlive(last, board) ? { dead: cells } : { alive: cells };

  /** @type {Gesture} */
  const gesture = {
    move(point) {
      const next = camera.cellAt(point);
      for (const cell of camera.level ? [] : line(last, next)) {
        const fits =
          cells.length < MAX_STROKE_CELLS && contains(game.grid ?? WORLD, cell[0], cell[1]);
        if (fits && !seen.has(`${cell}`)) cells.push(cell);
        seen.add(`${cell}`);
      }
      last = next;
      editor.set({ stroke });
    },
    end() {
      gesture.cancel();
      if (cells.length) app.attempt(() => edits.draw(stroke));
    },
    cancel: () => editor.set({ stroke: null }),
  };
  gesture.move(start);
  return gesture;
}

/**
 * A drag selects a rectangle, or moves the selection that it starts in.
 * @type {(app: App, start: Point) => Gesture}
 */
function startSelect(app, start) {
  const { camera, editor, edits, game } = app;
  const first = camera.cellAt(start);
  const before = editor.selection;
  const moving = before && game.may('editor') && contains(before, first.x, first.y);
  return {
    move(point) {
      const cell = camera.cellAt(point);
      const offset = { dx: cell.x - first.x, dy: cell.y - first.y };
      if (!offset.dx && !offset.dy && editor.selection === before) return;
      editor.set({
        selection: moving ? { ...before, ...offset } : { ...between(first, cell), dx: 0, dy: 0 },
      });
    },
    end() {
      if (moving) app.attempt(() => edits.moveSelection());
      else if (editor.selection === before) editor.set({ selection: null });
    },
    cancel: () => editor.set({ selection: before }),
  };
}

/**
 * A click places the ghost. A finger cannot hover, so it drags the ghost or taps it into position.
 * @type {(app: App, press: PointerEvent) => Gesture}
 */
function startGhost(app, press) {
  const { camera, editor, edits } = app;
  const ghost = /** @type {Ghost} */ (editor.ghost);
  if (press.pointerType === 'mouse')
    return startPan(app, press, () => edits.placeGhost(press.shiftKey));

  const first = camera.cellAt(pointOf(press));
  if (!contains(grow(ghost, FINGER_REACH_PIXELS / camera.scale), first.x, first.y)) {
    return startPan(app, press, () => editor.moveGhost(first));
  }
  const { x, y } = ghost;
  return {
    move(point) {
      const cell = camera.cellAt(point);
      editor.set({ ghost: { ...ghost, x: x + cell.x - first.x, y: y + cell.y - first.y } });
    },
    end() {},
    cancel: () => editor.set({ ghost }),
  };
}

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
    for (const each of [...(event.getCoalescedEvents?.() ?? []), event])
      gesture?.move(pointOf(each));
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
