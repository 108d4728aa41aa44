// Follows the mouse and the fingers on the board, and feeds them to one gesture at a time.
import { middleOf } from '../model/geometry.js';
import { pinch, pointOf } from './gestures.js';

export class PointerTracker {
  #camera;
  #editor;
  #startGesture;

  /** @type {Map<number, Point>} the pointers that are down, by id */
  #pressed = new Map();

  /** Whether the latest press, anywhere on the page, was a mouse's. */
  usesMouse = matchMedia('(pointer: fine)').matches;

  /** @type {Gesture | null} */
  #gesture = null;

  /** @type {Point | null} where the pointer last was, while it is over the board */
  #position = null;

  /**
   * @param {Scope} scope
   * @param {HTMLCanvasElement} canvas
   * @param {Deps<'camera' | 'editor'> & {startGesture: (press: PointerEvent) => Gesture}} deps
   */
  constructor(scope, canvas, { camera, editor, startGesture }) {
    this.#camera = camera;
    this.#editor = editor;
    this.#startGesture = startGesture;

    scope.listen(
      window,
      'pointerdown',
      (event) => (this.usesMouse = event.pointerType === 'mouse'),
    );
    scope.listen(canvas, 'pointerdown', (event) => {
      canvas.setPointerCapture(event.pointerId);
      this.#press(event);
    });
    scope.listen(canvas, 'pointermove', (event) => this.#move(event));
    scope.listen(canvas, 'pointerup', ({ pointerId }) => {
      this.#pressed.delete(pointerId);
      this.#gesture?.end();
      this.#gesture = null;
    });
    scope.listen(canvas, 'pointercancel', ({ pointerId }) => {
      this.#pressed.delete(pointerId);
      this.cancelGesture();
    });
    scope.listen(canvas, 'pointerleave', () => this.#hover(null, true));
    // The board's focus ring is only for those who tab to it.
    scope.listen(canvas, 'click', () => canvas.blur());
    scope.listen(canvas, 'contextmenu', (event) => event.preventDefault());
    // The board can move under a mouse that holds still.
    scope.on(camera.changed, () => this.#hover(this.#position, false));
  }

  /** Takes back what the present drag has done, and says if there was one. */
  cancelGesture() {
    const gesture = this.#gesture;
    this.#gesture = null;
    gesture?.cancel();
    return gesture !== null;
  }

  /** @param {PointerEvent} event */
  #press(event) {
    // A first finger means that no other is down, even if its release was never reported.
    if (event.isPrimary) this.#pressed.clear();
    this.#pressed.set(event.pointerId, pointOf(event));
    // A second finger means a pinch, so what the first began is taken back.
    this.cancelGesture();
    this.#editor.setCaret(null);
    const { ghost } = this.#editor;
    if (ghost && event.pointerType !== 'mouse') this.#editor.moveGhost(middleOf(ghost), true);
    if (this.#pressed.size === 1) this.#gesture = this.#startGesture(event);
  }

  /** @param {PointerEvent} event */
  #move(event) {
    const pressed = this.#pressed;
    const point = pointOf(event);
    const before = [...pressed.values()];
    if (pressed.has(event.pointerId)) pressed.set(event.pointerId, point);
    if (pressed.size > 1) {
      pinch(this.#camera, before, [...pressed.values()]);
      return;
    }

    // The browser merges the moves within a frame, which would cut a fast curve's corners.
    const merged = event.getCoalescedEvents?.() ?? [];
    for (const each of [...merged, event]) this.#gesture?.move(pointOf(each));

    this.#hover(point, true);
  }

  /**
   * @param {Point | null} point
   * @param {boolean} byHand whether the pointer moved, rather than the board under it
   */
  #hover(point, byHand) {
    this.#position = point;
    const cell = point && this.#camera.cellAt(point);
    const { hover } = this.#editor;
    if (cell?.x !== hover?.x || cell?.y !== hover?.y) this.#editor.setHover(cell, byHand);
  }
}
