// A mouse's wheel zooms in notches. A trackpad pans, and zooms smoothly when pinched.
import { pointOf } from './gestures.js';

/** Events closer together than this come from one movement. */
const BURST_GAP_MS = 200;
const MIN_NOTCH_PIXELS = 50;

/** On a Mac, a mouse's wheel reports multiples of this. */
const MAC_NOTCH_PIXELS = 4.000244140625;

/**
 * No browser says which device it was, so this is a guess.
 * @param {WheelEvent} event
 */
function isFromMouseWheel({ deltaMode, deltaX, deltaY }) {
  if (deltaMode !== WheelEvent.DOM_DELTA_PIXEL) return true;
  if (deltaX !== 0 || deltaY === 0) return false;
  return Math.abs(deltaY) >= MIN_NOTCH_PIXELS || deltaY % MAC_NOTCH_PIXELS === 0;
}

/** @type {(scope: Scope, canvas: HTMLCanvasElement, camera: Camera) => void} */
export function listenToWheel(scope, canvas, camera) {
  let fromMouse = false;
  let lastMs = -Infinity;

  /** @param {WheelEvent} event */
  function onWheel(event) {
    event.preventDefault();
    // A flick on a trackpad starts small and grows, so its first event decides for the rest.
    if (event.timeStamp - lastMs > BURST_GAP_MS) fromMouse = isFromMouseWheel(event);
    lastMs = event.timeStamp;

    if (fromMouse && event.deltaY) {
      camera.zoomStep(pointOf(event), -Math.sign(event.deltaY));
    } else if (event.ctrlKey) {
      // Browsers report a pinch on a trackpad as scrolling with Ctrl held.
      camera.zoomAt(pointOf(event), camera.goal.scale * Math.exp(-event.deltaY / 100));
    } else {
      camera.panBy(event.deltaX, event.deltaY);
    }
  }

  scope.listen(canvas, 'wheel', onWheel, { passive: false });
}
