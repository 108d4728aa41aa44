// The gestures that edit: drawing, selecting and placing a ghost.
import { between, contains, grow, line, WORLD } from '../model/geometry.js';
import { startPan } from './pan.js';

const MAX_STROKE_CELLS = 20000;
const FINGER_REACH_PIXELS = 24;

/**
 * A stroke paints or erases, as its first cell decides, and is sent whole on release.
 * @type {(app: App, start: Point) => Gesture}
 */
export function startDraw(app, start) {
  const { camera, editor, board, game, edits } = app;
  if (camera.level > 0) return { move() {}, cancel() {}, end: () => app.noticed.emit({ text: 'Zoom in to draw.' }) };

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
        const fits = cells.length < MAX_STROKE_CELLS && contains(game.grid ?? WORLD, cell[0], cell[1]);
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
export function startSelect(app, start) {
  const { camera, editor, edits, game } = app;
  const first = camera.cellAt(start);
  const before = editor.selection;
  const moving = before && game.may('editor') && contains(before, first.x, first.y);
  return {
    move(point) {
      const cell = camera.cellAt(point);
      const offset = { dx: cell.x - first.x, dy: cell.y - first.y };
      if (!offset.dx && !offset.dy && editor.selection === before) return;
      editor.set({ selection: moving ? { ...before, ...offset } : { ...between(first, cell), dx: 0, dy: 0 } });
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
export function startGhost(app, press) {
  const { camera, editor, edits } = app;
  const ghost = /** @type {Ghost} */ (editor.ghost);
  if (press.pointerType === 'mouse') return startPan(app, press, () => edits.placeGhost(press.shiftKey));

  const first = camera.cellAt({ x: press.clientX, y: press.clientY });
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
