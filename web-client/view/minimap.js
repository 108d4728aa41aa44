// The whole world in a corner, with the window marked on it. Pressing it goes there.
import { Board } from '../model/board.js';
import { Camera } from '../model/camera.js';
import { inSquares, scaled, union, WORLD } from '../model/geometry.js';
import { repaintScheduler } from './animation.js';
import { Painter } from './painter.js';

/** The share of the minimap that the live cells and the window take together. */
const CONTENT_SHARE = 0.86;

/**
 * @param {Overview} overview
 * @returns {{area: Rect, color: number}[]} the cells that each lit pixel of its map stands for
 */
function litAreas({ map }) {
  const board = new Board();
  board.apply({ type: 'snapshot', ...map });
  const side = 2 ** map.level;
  const pixels = board.pixelsIn(inSquares(WORLD, side));
  return pixels.map(([x, y, color]) => ({ area: scaled({ x, y, w: 1, h: 1 }, side), color }));
}

/**
 * @param {Scope} scope
 * @param {HTMLCanvasElement} canvas
 * @param {Deps<'camera' | 'game' | 'settings'>} deps
 */
export function startMinimap(scope, canvas, { camera, game, settings }) {
  const mapCamera = new Camera();
  /** @type {ReturnType<typeof litAreas>} */
  let lit = [];
  let dragging = false;

  const schedule = repaintScheduler(scope, () => {
    const { clientWidth, clientHeight } = canvas;
    if (!clientWidth) return;
    canvas.width = clientWidth * camera.ratio;
    canvas.height = clientHeight * camera.ratio;
    mapCamera.resize(clientWidth, clientHeight, camera.ratio);

    // The map must hold still under a finger. It may zoom further out than `moveTo` allows.
    const { visible } = camera;
    const content = union(game.overview?.bounds ?? visible, visible);
    if (!dragging) Object.assign(mapCamera, mapCamera.framing(content, CONTENT_SHARE));

    const painter = new Painter(canvas, mapCamera, settings.theme);
    for (const { area, color } of lit) {
      painter.context.fillStyle = painter.theme.colors[color];
      painter.context.fillRect(...mapCamera.box(area));
    }
    painter.rect(visible, painter.theme.accent, { fill: 0.07, width: 1 });
  });

  scope.on(game.overviewChanged, () => {
    if (game.overview) lit = litAreas(game.overview);
    schedule();
  });
  scope.on([camera.changed, settings.changed], schedule);

  /** @param {PointerEvent} event */
  function drag({ offsetX, offsetY }) {
    if (dragging) camera.moveTo(mapCamera.toWorld({ x: offsetX, y: offsetY }));
  }

  function release() {
    dragging = false;
    schedule();
  }

  scope.listen(canvas, 'pointerdown', (event) => {
    canvas.setPointerCapture(event.pointerId);
    dragging = true;
    drag(event);
  });
  scope.listen(canvas, 'pointermove', drag);
  scope.listen(canvas, 'pointerup', release);
  scope.listen(canvas, 'pointercancel', release);
}
