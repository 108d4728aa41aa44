// A mouse's wheel zooms in notches; a trackpad's scroll pans and its pinch zooms.
import { pointOf } from './pointer.js';

const BURST_GAP_MS = 200;
const NOTCH_PIXELS = 50;

/** On a Mac, a mouse's wheel reports multiples of this. */
const MAC_NOTCH = 4.000244140625;

/** @type {(event: WheelEvent) => boolean} no browser says which device it was */
const looksNotched = ({ deltaMode, deltaX, deltaY }) =>
  deltaMode !== 0 || (deltaX === 0 && deltaY !== 0 && (Math.abs(deltaY) >= NOTCH_PIXELS || deltaY % MAC_NOTCH === 0));

/** @type {(app: App, canvas: HTMLCanvasElement) => void} */
export function listenToWheel({ camera }, canvas) {
  let notched = false;
  let lastMs = -Infinity;
  /** @param {WheelEvent} event */
  function turn(event) {
    event.preventDefault();
    // A flick on a trackpad starts small and grows, so its first event decides for the rest.
    if (event.timeStamp - lastMs > BURST_GAP_MS) notched = looksNotched(event);
    lastMs = event.timeStamp;
    if (notched && event.deltaY) camera.zoomStep(pointOf(event), -Math.sign(event.deltaY));
    else if (event.ctrlKey) camera.zoomAt(pointOf(event), camera.goal.scale * Math.exp(-event.deltaY / 100));
    else camera.panBy(event.deltaX, event.deltaY);
  }
  canvas.addEventListener('wheel', turn, { passive: false });
}
