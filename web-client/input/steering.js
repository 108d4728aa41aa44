// The gestures that move the camera: a drag, two fingers, a wheel and a trackpad.

const MOUSE_SLOP_PIXELS = 4;
const FINGER_SLOP_PIXELS = 10;
const BURST_GAP_MS = 200;
const NOTCH_PIXELS = 50;

/** On a Mac, a mouse's wheel reports multiples of this. */
const MAC_NOTCH = 4.000244140625;

/** @type {(event: MouseEvent) => Point} */
export const pointOf = (event) => ({ x: event.clientX, y: event.clientY });

/** @type {(app: App, press: PointerEvent, click?: () => unknown) => Gesture} one that hardly moves is a click */
export function startPan(app, press, click) {
  const slop = press.pointerType === 'mouse' ? MOUSE_SLOP_PIXELS : FINGER_SLOP_PIXELS;
  let last = pointOf(press);
  let dragged = false;
  return {
    move(point) {
      dragged ||= Math.hypot(point.x - last.x, point.y - last.y) > slop;
      if (!dragged) return;
      app.camera.panBy(last.x - point.x, last.y - point.y);
      last = point;
    },
    end() {
      if (!dragged && click) app.attempt(click);
    },
    cancel() {},
  };
}

/** @param {Point[]} fingers */
const span = ([a, b]) => ({
  x: (a.x + b.x) / 2,
  y: (a.y + b.y) / 2,
  length: Math.hypot(a.x - b.x, a.y - b.y) || 1,
});

/** @type {(camera: App['camera'], before: Point[], after: Point[]) => void} */
export function pinch(camera, before, after) {
  const [from, to] = [span(before), span(after)];
  camera.panBy(from.x - to.x, from.y - to.y);
  camera.zoomAt(to, (camera.scale * to.length) / from.length);
}

/** @type {(event: WheelEvent) => boolean} no browser says which device it was */
const looksNotched = ({ deltaMode, deltaX, deltaY }) =>
  deltaMode !== 0 ||
  (deltaX === 0 && deltaY !== 0 && (Math.abs(deltaY) >= NOTCH_PIXELS || deltaY % MAC_NOTCH === 0));

/** @type {(app: App, canvas: HTMLCanvasElement) => void} a wheel zooms in notches; a trackpad pans and pinches */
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
    else if (event.ctrlKey)
      camera.zoomAt(pointOf(event), camera.goal.scale * Math.exp(-event.deltaY / 100));
    else camera.panBy(event.deltaX, event.deltaY);
  }
  canvas.addEventListener('wheel', turn, { passive: false });
}
