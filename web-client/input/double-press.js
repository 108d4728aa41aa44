// Keeps the second half of a double click or tap from doing what the player never aimed at.
import { pointOf } from './gestures.js';

const DOUBLE_PRESS_MS = 500;
const MOUSE_REACH_PIXELS = 8;
const FINGER_REACH_PIXELS = 32;

/** Browsers act on some of these whatever became of the `pointerdown`. */
const LATER_EVENTS = /** @type {const} */ ([
  'touchstart',
  'mousedown',
  'pointerup',
  'mouseup',
  'click',
]);

/** @param {EventTarget | null} target */
function controlOf(target) {
  return target instanceof Element ? (target.closest('button, label, a') ?? target) : null;
}

/** @type {(point: Point, event: PointerEvent) => boolean} */
function isNear({ x, y }, { clientX, clientY, pointerType }) {
  const reach = pointerType === 'mouse' ? MOUSE_REACH_PIXELS : FINGER_REACH_PIXELS;
  return Math.hypot(clientX - x, clientY - y) <= reach;
}

/** @param {Event} event */
function swallow(event) {
  event.stopImmediatePropagation();
  if (event.cancelable) event.preventDefault();
}

/**
 * A second press is dropped if the first changed what lies under it, or what a press there means,
 * or was on a button that is not marked `data-repeats`.
 * @param {Scope} scope
 * @param {(control: Element | null) => string} meaningOf differs when a press would do otherwise
 */
export function guardDoublePresses(scope, meaningOf) {
  /** @type {{control: Element | null, meaning: string, point: Point, endMs: number} | null} */
  let last = null;
  let dropping = false;

  /** @param {PointerEvent} press */
  function isAccident(press) {
    if (!last || press.timeStamp - last.endMs > DOUBLE_PRESS_MS) return false;
    if (!isNear(last.point, press)) return false;
    const { control, meaning, point } = last;
    const isStillThere = controlOf(document.elementFromPoint(point.x, point.y)) === control;
    if (!isStillThere || meaningOf(control) !== meaning) return true;
    const isSame = controlOf(press.target) === control;
    return isSame && Boolean(control?.matches('button:not([data-repeats])'));
  }

  const first = { capture: true, passive: false };
  scope.listen(
    window,
    'pointerdown',
    (press) => {
      const counts = press.isPrimary && press.button === 0;
      dropping = counts && isAccident(press);
      if (dropping) return swallow(press);
      const control = controlOf(press.target);
      const meaning = meaningOf(control);
      last = counts ? { control, meaning, point: pointOf(press), endMs: -Infinity } : null;
    },
    first,
  );
  for (const type of LATER_EVENTS) {
    // A click that a key or a script made is no part of a press.
    const belongs = (/** @type {UIEvent} */ event) => type !== 'click' || event.detail > 0;
    scope.listen(window, type, (event) => dropping && belongs(event) && swallow(event), first);
  }
  scope.listen(
    window,
    'pointerup',
    (release) => {
      // A drag is not the first half of anything.
      if (last && isNear(last.point, release)) last.endMs = release.timeStamp;
    },
    first,
  );
  // Nor is a press that a key has followed.
  scope.listen(window, 'keydown', ({ repeat }) => repeat || (last = null), first);
}
