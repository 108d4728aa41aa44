// The whole world in a corner, with the window marked on it. Pressing it goes there.
import { Board } from '../model/board.js';
import { Camera } from '../model/camera.js';
import { inSquares, scaled, union, WORLD } from '../model/geometry.js';
import { contextOf } from './bitmap.js';
import { Brush } from './brush.js';

/** @type {(app: App, canvas: HTMLCanvasElement) => void} */
export function startMinimap({ camera, game, settings }, canvas) {
  const lens = new Camera();
  /** @type {Cell[]} */
  let pixels = [];
  let [side, dragging, scheduled] = [1, false, false];

  function paint() {
    scheduled = false;
    const { clientWidth, clientHeight } = canvas;
    if (!clientWidth) return;
    Object.assign(canvas, {
      width: clientWidth * camera.ratio,
      height: clientHeight * camera.ratio,
    });
    lens.resize(clientWidth, clientHeight, camera.ratio);
    const { visible } = camera;
    // The map must hold still under a finger.
    if (!dragging)
      Object.assign(lens, lens.framing(union(game.overview?.bounds ?? visible, visible), 0.86));
    const brush = new Brush(contextOf(canvas), lens, settings.theme);
    for (const [x, y, color] of pixels) {
      brush.context.fillStyle = brush.theme.colors[color];
      brush.context.fillRect(...lens.box(scaled({ x, y, w: 1, h: 1 }, side)));
    }
    brush.rect(visible, brush.theme.accent, { fill: 0.07, width: 1 });
  }

  function schedule() {
    if (!scheduled) requestAnimationFrame(paint);
    scheduled = true;
  }

  game.surveyed.on(() => {
    const map = new Board();
    map.apply({ type: 'snapshot', ...game.overview?.map });
    side = 2 ** map.level;
    pixels = map.pixelsIn(inSquares(WORLD, side));
    schedule();
  });
  camera.changed.on(schedule);
  settings.changed.on(schedule);

  canvas.onpointerdown = (event) => {
    canvas.setPointerCapture(event.pointerId);
    dragging = true;
    canvas.onpointermove?.(event);
  };
  canvas.onpointermove = ({ offsetX: x, offsetY: y }) =>
    dragging && camera.moveTo(lens.toWorld({ x, y }));
  canvas.onpointerup = canvas.onpointercancel = () => {
    dragging = false;
    schedule();
  };
}
