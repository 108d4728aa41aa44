// Decides what a press on the board means, from the tool, what is in hand and the player's role.
import { contains, grow } from '../model/geometry.js';
import {
  pointOf,
  startGhostDrag,
  startPan,
  startSelect,
  startSelectionDrag,
  startStroke,
} from './gestures.js';
import { LEGIBLE_SCALE, zoomToCells } from './navigation.js';

/** A finger this close to the ghost takes hold of it. */
const FINGER_REACH_PIXELS = 24;

/** A finger cannot pick out a cell that is smaller than this. */
const FINGER_SCALE = 6;

/**
 * What a press on the board would now do, in a form that can only be compared.
 * @type {(deps: Deps<'camera' | 'editor'>) => string}
 */
export function pressMeaning({ camera, editor }) {
  const { scale } = camera.goal;
  return [editor.ghost !== null, scale < LEGIBLE_SCALE, scale < FINGER_SCALE].join();
}

/**
 * @param {Deps<'game' | 'preview' | 'camera' | 'editor' | 'edits' | 'notifier' | 'dispatcher'
 *   | 'inspector'>} deps
 * @returns {(press: PointerEvent) => Gesture}
 */
export function gestureChooser(deps) {
  const { game, preview, camera, editor, edits, notifier, dispatcher, inspector } = deps;

  /** @param {Point} cell */
  const nameObject = (cell) => inspector.active && inspector.askAbout(cell);

  /**
   * A click on the ghost places it, and one elsewhere fetches it. A finger cannot hover, so it only
   * ever moves the ghost.
   * @type {(press: PointerEvent, cell: Point, ghost: Ghost) => Gesture}
   */
  function withGhost(press, cell, ghost) {
    const isMouse = press.pointerType === 'mouse';
    const reach = isMouse ? 0 : FINGER_REACH_PIXELS / camera.scale;
    if (!contains(grow(ghost, reach), cell.x, cell.y)) {
      return startPan(press, camera, () => editor.moveGhost(cell, !isMouse));
    }
    const place = () => notifier.attempt(() => edits.placeGhost(press.shiftKey));
    if (isMouse && !ghost.pinned) return startPan(press, camera, place);
    const onClick = isMouse ? place : () => editor.moveGhost(cell, true);
    return startGhostDrag(press, ghost, { camera, editor }, onClick);
  }

  /** @type {(cell: Point) => Gesture} */
  function withSelect(cell) {
    const { selection, area } = editor;
    if (selection && area && game.may('editor') && contains(area, cell.x, cell.y)) {
      const drop = () => notifier.attempt(() => edits.putDown());
      return startSelectionDrag(cell, selection, { camera, editor }, drop);
    }
    return startSelect(cell, { camera, editor }, () => nameObject(cell));
  }

  return (press) => {
    const point = pointOf(press);
    const cell = camera.cellAt(point);
    if (press.button !== 0 || preview.active) return startPan(press, camera);
    if (editor.ghost) return withGhost(press, cell, editor.ghost);
    if (editor.tool === 'select') return withSelect(cell);

    const zoomIn = () => zoomToCells(camera, point);
    const isTooSmall =
      camera.scale < (press.pointerType === 'touch' ? FINGER_SCALE : LEGIBLE_SCALE);
    if (editor.tool === 'draw' && camera.level === 0) {
      const bounds = () => game.bounds;
      const erases = edits.showsAlive(cell);
      return startStroke(point, erases, { camera, editor, bounds }, (stroke, length) =>
        isTooSmall && length === 1 ? zoomIn() : notifier.attempt(() => edits.draw(stroke)),
      );
    }
    if (editor.tool === 'draw') return { move() {}, end: zoomIn, cancel() {} };
    if (inspector.active && camera.level === 0) {
      return startPan(press, camera, () => nameObject(cell));
    }
    if (isTooSmall) return startPan(press, camera, zoomIn);
    const toggle = () => notifier.attempt(() => edits.target.toggle(cell));
    return startPan(press, camera, () => dispatcher.requireRole('editor') && toggle());
  };
}
