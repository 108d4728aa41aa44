// Decides what a press on the board means, from the tool, what is in hand and the player's role.
import { contains, grow, WORLD } from '../model/geometry.js';
import {
  pointOf,
  startGhostDrag,
  startPan,
  startSelect,
  startSelectionDrag,
  startStroke,
} from './gestures.js';

/** A finger this close to the ghost takes hold of it. */
const FINGER_REACH_PIXELS = 24;

/**
 * @param {Deps<'board' | 'game' | 'camera' | 'editor' | 'edits' | 'notifier' | 'dispatcher'>} deps
 * @returns {(press: PointerEvent) => Gesture}
 */
export function gestureChooser({ board, game, camera, editor, edits, notifier, dispatcher }) {
  /**
   * A click places the ghost. A finger cannot hover, so it drags the ghost or taps it into place.
   * @type {(press: PointerEvent, cell: Point, ghost: Ghost) => Gesture}
   */
  function withGhost(press, cell, ghost) {
    if (press.pointerType === 'mouse') {
      const place = () => notifier.attempt(() => edits.placeGhost(press.shiftKey));
      return startPan(press, camera, place);
    }
    if (contains(grow(ghost, FINGER_REACH_PIXELS / camera.scale), cell.x, cell.y)) {
      return startGhostDrag(cell, ghost, { camera, editor });
    }
    return startPan(press, camera, () => editor.moveGhost(cell));
  }

  /** @type {(cell: Point) => Gesture} */
  function withSelect(cell) {
    const { selection } = editor;
    if (selection && game.may('editor') && contains(selection, cell.x, cell.y)) {
      const drop = () => notifier.attempt(() => edits.moveSelection());
      return startSelectionDrag(cell, selection, { camera, editor }, drop);
    }
    return startSelect(cell, { camera, editor });
  }

  /** @type {(point: Point) => Gesture} */
  function withDraw(point) {
    if (camera.level > 0) {
      return { move() {}, end: () => notifier.info('Zoom in to draw.'), cancel() {} };
    }
    const bounds = () => game.grid ?? WORLD;
    return startStroke(point, { camera, editor, board, bounds }, (stroke) =>
      notifier.attempt(() => edits.draw(stroke)),
    );
  }

  return (press) => {
    const point = pointOf(press);
    const cell = camera.cellAt(point);
    if (press.button !== 0) return startPan(press, camera);
    if (editor.ghost) return withGhost(press, cell, editor.ghost);
    if (editor.tool === 'select') return withSelect(cell);
    if (!game.may('editor')) return startPan(press, camera, () => dispatcher.requireRole('editor'));
    if (editor.tool === 'draw') return withDraw(point);
    return startPan(press, camera, () => notifier.attempt(() => edits.toggle(cell)));
  };
}
