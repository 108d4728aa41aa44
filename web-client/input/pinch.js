// Two fingers pan and zoom at once, keeping the cells under them.

/** @param {Point[]} fingers */
const span = ([a, b]) => ({ x: (a.x + b.x) / 2, y: (a.y + b.y) / 2, length: Math.hypot(a.x - b.x, a.y - b.y) || 1 });

/** @type {(camera: App['camera'], before: Point[], after: Point[]) => void} */
export function pinch(camera, before, after) {
  const [from, to] = [span(before), span(after)];
  camera.panBy(from.x - to.x, from.y - to.y);
  camera.zoomAt(to, (camera.scale * to.length) / from.length);
}
