// The drags that a press on the board can begin, and the pinch. None of them sends anything itself.
import { between, contains, line, middleOf } from '../model/geometry.js';
import { hexagonLine } from '../model/hexagons.js';

// A press that moves no further than this is a click.
const MOUSE_SLOP_PIXELS = 4;
const FINGER_SLOP_PIXELS = 10;

const MAX_STROKE_CELLS = 20_000;

/** @type {(event: MouseEvent) => Point} */
export function pointOf(event) {
  return { x: event.clientX, y: event.clientY };
}

/** @type {(press: PointerEvent, point: Point) => boolean} */
function hasLeft(press, { x, y }) {
  const slop = press.pointerType === 'mouse' ? MOUSE_SLOP_PIXELS : FINGER_SLOP_PIXELS;
  return Math.hypot(x - press.clientX, y - press.clientY) > slop;
}

/**
 * @param {PointerEvent} press
 * @param {Camera} camera
 * @param {() => unknown} [onClick] is called instead if the pointer hardly moves
 * @returns {Gesture}
 */
export function startPan(press, camera, onClick) {
  let last = pointOf(press);
  let dragged = false;
  return {
    move(point) {
      dragged ||= hasLeft(press, point);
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
 * @param {Point} start
 * @param {boolean} erases
 * @param {Deps<'camera' | 'editor'> & {bounds: () => Rect}} deps it stays within `bounds`
 * @param {(stroke: Change, length: number) => unknown} onFinish is called on release
 * @returns {Gesture}
 */
export function startStroke(start, erases, { camera, editor, bounds }, onFinish) {
  let last = camera.cellAt(start);
  const visited = new Set();
  /** @type {Cell[]} */
  const cells = [];
  const stroke = erases ? { dead: cells } : { alive: cells };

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
    if (camera.level === 0) (camera.hexagonal ? hexagonLine : line)(last, next).forEach(visit);
    last = next;
    editor.trace(stroke);
  }

  move(start);
  return {
    move,
    end() {
      editor.release();
      if (cells.length > 0) onFinish(stroke, cells.length);
    },
    cancel: () => editor.release(),
  };
}

/**
 * Selects a rectangle. A press that never leaves its cell drops the selection instead.
 * @param {Point} first the cell that was pressed
 * @param {Deps<'camera' | 'editor'>} deps
 * @param {() => unknown} [onClick] is then called too
 * @returns {Gesture}
 */
export function startSelect(first, { camera, editor }, onClick) {
  const before = editor.selection;
  return {
    move(point) {
      const cell = camera.cellAt(point);
      if (cell.x === first.x && cell.y === first.y && editor.selection === before) return;
      editor.select(between(first, cell));
    },
    end() {
      if (editor.selection !== before) return;
      editor.release();
      onClick?.();
    },
    cancel: () => editor.select(before),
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
      editor.shiftSelection(selection.dx + cell.x - first.x, selection.dy + cell.y - first.y);
    },
    end: onDrop,
    cancel: () => editor.shiftSelection(selection.dx, selection.dy),
  };
}

/**
 * @param {PointerEvent} press
 * @param {Ghost} ghost
 * @param {Deps<'camera' | 'editor'>} deps
 * @param {() => unknown} onClick is called instead if the pointer hardly moves
 * @returns {Gesture}
 */
export function startGhostDrag(press, ghost, { camera, editor }, onClick) {
  const first = camera.cellAt(pointOf(press));
  const middle = middleOf(ghost);
  let dragged = false;
  return {
    move(point) {
      dragged ||= hasLeft(press, point);
      if (!dragged) return;
      const { x, y } = camera.cellAt(point);
      editor.moveGhost({ x: middle.x + x - first.x, y: middle.y + y - first.y }, true);
    },
    end() {
      if (!dragged) onClick();
    },
    cancel: () => editor.moveGhost(middle, ghost.pinned),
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
