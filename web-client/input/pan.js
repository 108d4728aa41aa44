// A drag pans; a press that hardly moves is a click.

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
