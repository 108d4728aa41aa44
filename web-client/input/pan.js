// A drag pans, though a press that hardly moves is a click. Two fingers pan and zoom at once.

const MOUSE_SLOP_PIXELS = 4;
const FINGER_SLOP_PIXELS = 10;

/** @type {(app: App, press: PointerEvent, click?: () => unknown) => Gesture} */
export function startPan(app, press, click) {
  const slop = press.pointerType === 'mouse' ? MOUSE_SLOP_PIXELS : FINGER_SLOP_PIXELS;
  let last = { x: press.clientX, y: press.clientY };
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
const span = ([a, b]) => ({ x: (a.x + b.x) / 2, y: (a.y + b.y) / 2, length: Math.hypot(a.x - b.x, a.y - b.y) || 1 });

/** @type {(camera: App['camera'], before: Point[], after: Point[]) => void} */
export function pinch(camera, before, after) {
  const [from, to] = [span(before), span(after)];
  camera.panBy(from.x - to.x, from.y - to.y);
  camera.zoomAt(to, (camera.scale * to.length) / from.length);
}
