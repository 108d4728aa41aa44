// A click places the ghost. A finger cannot hover, so it drags the ghost or taps it into position.
import { contains, grow } from '../model/geometry.js';
import { startPan } from './pan.js';

const FINGER_REACH_PIXELS = 24;

/** @type {(app: App, press: PointerEvent) => Gesture} */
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
