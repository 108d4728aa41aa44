// The drags that a press on the board can begin, and the pinch. None of them sends anything itself.
import { between, contains, line } from '../model/geometry.js';

// A press that moves no further than this is a click.
const MOUSE_SLOP_PIXELS = 4;
const FINGER_SLOP_PIXELS = 10;

const MAX_STROKE_CELLS = 20_000;

/** @type {(event: MouseEvent) => Point} */
export function pointOf(event) {
  return { x: event.clientX, y: event.clientY };
}

/**
 * @param {PointerEvent} press
 * @param {Camera} camera
 * @param {() => unknown} [onClick] is called instead if the pointer hardly moves
 * @returns {Gesture}
 */
export function startPan(press, camera, onClick) {
  const slop = press.pointerType === 'mouse' ? MOUSE_SLOP_PIXELS : FINGER_SLOP_PIXELS;
  let last = pointOf(press);
  let dragged = false;
  return {
    move(point) {
      dragged ||= Math.hypot(point.x - last.x, point.y - last.y) > slop;
      if (!dragged) return;
      camera.panBy(last.x - point.x, last.y - point.y);
      last = point;
    },
    end() {
      if (!dragged) onClick?.();
    },
    cancel() {},
  };
}

/**
 * A stroke paints, or erases if it starts on a live cell.
 * @param {Point} start
 * @param {Deps<'camera' | 'editor' | 'board'> & {bounds: () => Rect}} deps it stays within `bounds`
 * @param {(stroke: Preview) => unknown} onFinish is given the whole stroke on release
 * @returns {Gesture}
 */
export function startStroke(start, { camera, editor, board, bounds }, onFinish) {
  let last = camera.cellAt(start);
  const visited = new Set();
  /** @type {Cell[]} */
  const cells = [];
  const stroke = editor.showsAlive(last, board) ? { dead: cells } : { alive: cells };

  /** @param {Cell} cell */
  function visit(cell) {
    const fits = cells.length < MAX_STROKE_CELLS && contains(bounds(), cell[0], cell[1]);
    if (fits && !visited.has(`${cell}`)) cells.push(cell);
    visited.add(`${cell}`);
  }

  /** @param {Point} point */
  function move(point) {
    const next = camera.cellAt(point);
    // The player may zoom out in mid-stroke, to where one move crosses billions of cells.
    if (camera.level === 0) line(last, next).forEach(visit);
    last = next;
    editor.set({ stroke });
  }

  move(start);
  return {
    move,
    end() {
      editor.set({ stroke: null });
      if (cells.length > 0) onFinish(stroke);
    },
    cancel: () => editor.set({ stroke: null }),
  };
}

/**
 * Selects a rectangle. A press that never leaves its cell drops the selection instead.
 * @param {Point} first the cell that was pressed
 * @param {Deps<'camera' | 'editor'>} deps
 * @returns {Gesture}
 */
export function startSelect(first, { camera, editor }) {
  const before = editor.selection;
  return {
    move(point) {
      const cell = camera.cellAt(point);
      if (cell.x === first.x && cell.y === first.y && editor.selection === before) return;
      editor.set({ selection: { ...between(first, cell), dx: 0, dy: 0 } });
    },
    end() {
      if (editor.selection === before) editor.set({ selection: null });
    },
    cancel: () => editor.set({ selection: before }),
  };
}

/**
 * @param {Point} first the cell that was pressed
 * @param {SelectedArea} selection
 * @param {Deps<'camera' | 'editor'>} deps
 * @param {() => unknown} onDrop
 * @returns {Gesture}
 */
export function startSelectionDrag(first, selection, { camera, editor }, onDrop) {
  return {
    move(point) {
      const cell = camera.cellAt(point);
      const dx = cell.x - first.x;
      const dy = cell.y - first.y;
      if (dx === 0 && dy === 0 && editor.selection === selection) return;
      editor.set({ selection: { ...selection, dx, dy } });
    },
    end: onDrop,
    cancel: () => editor.set({ selection }),
  };
}

/**
 * @param {Point} first the cell that was pressed
 * @param {Ghost} ghost
 * @param {Deps<'camera' | 'editor'>} deps
 * @returns {Gesture}
 */
export function startGhostDrag(first, ghost, { camera, editor }) {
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

/**
 * The point between two fingers, and how far apart they are.
 * @param {Point[]} fingers
 */
function spanOf([a, b]) {
  return { x: (a.x + b.x) / 2, y: (a.y + b.y) / 2, length: Math.hypot(a.x - b.x, a.y - b.y) || 1 };
}

/**
 * Moves the camera so that the board stays under two fingers.
 * @type {(camera: Camera, before: Point[], after: Point[]) => void}
 */
export function pinch(camera, before, after) {
  const from = spanOf(before);
  const to = spanOf(after);
  camera.panBy(from.x - to.x, from.y - to.y);
  camera.zoomAt(to, (camera.scale * to.length) / from.length);
}
