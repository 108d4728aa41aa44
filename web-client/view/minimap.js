// The whole world in a corner, with the window marked on it. A press goes to the nearest life, and
// a drag goes anywhere.
import { litAreas } from '../model/board.js';
import { Camera } from '../model/camera.js';
import { intersect, middleOf, union, WORLD } from '../model/geometry.js';
import { repaintScheduler } from './animation.js';
import { contextOf, cornersOf, GREY, Painter } from './painter.js';

/** The share of the minimap that the live cells and the window take together. */
const CONTENT_SHARE = 0.86;
const DOT_PIXELS = 2;
const WINDOW_STYLE = { fill: 0.07, width: 1 };

/** A press that moves no further than this is not a drag. */
const SLOP_PIXELS = 6;

/**
 * @param {Scope} scope
 * @param {HTMLCanvasElement} canvas
 * @param {Deps<'camera' | 'game' | 'settings'> & {goToLife: (area: Rect) => unknown}} deps
 */
export function startMinimap(scope, canvas, { camera, game, settings, goToLife }) {
  const context = contextOf(canvas);
  const mapCamera = new Camera();
  /** @type {ReturnType<typeof litAreas>} */
  let lit = [];
  /** @type {{start: Point, dragged: boolean} | null} */
  let press = null;

  const schedule = repaintScheduler(scope, () => {
    const { clientWidth, clientHeight } = canvas;
    if (!clientWidth || !clientHeight) return;
    canvas.width = clientWidth * camera.ratio;
    canvas.height = clientHeight * camera.ratio;
    mapCamera.resize(clientWidth, clientHeight, camera.ratio);
    mapCamera.hexagonal = camera.hexagonal;

    // The map must hold still under a finger. It may zoom further out than `moveTo` allows.
    const { visible } = camera;
    const content = union(intersect(game.overview?.bounds ?? visible, WORLD) ?? visible, visible);
    if (!press) Object.assign(mapCamera, mapCamera.framing(content, CONTENT_SHARE));

    const painter = new Painter(context, mapCamera, settings.theme);
    for (const { area, color } of lit) painter.dot(area, color, DOT_PIXELS);
    const { accent, colors } = painter.theme;
    if (game.status?.arena) painter.rect(game.status.arena, colors[GREY], { width: 1 });
    if (!camera.hexagonal) return painter.rect(visible, accent, WINDOW_STYLE);
    const corners = cornersOf({ x: 0, y: 0, w: camera.width, h: camera.height });
    painter.tracePolygon(corners.map((corner) => camera.toWorld(corner)));
    painter.paintPath(accent, WINDOW_STYLE);
  });

  scope.watch([game.overviewChanged], () => {
    if (game.overview) lit = litAreas(game.overview.map);
    schedule();
  });
  scope.on([camera.changed, settings.changed, game.changed], schedule);
  // It cannot be painted while it is out of the layout, and a stopped board gives no other cue.
  scope.observeSize(canvas, schedule);

  /** @param {Point} point of the minimap */
  function goToNearestLife(point) {
    const wanted = mapCamera.toWorld(point);
    /** @param {Point} cell */
    const distance = ({ x, y }) => Math.hypot(x - wanted.x, y - wanted.y);
    const areas = lit.map(({ area }) => area);
    const [nearest] = areas.sort((a, b) => distance(middleOf(a)) - distance(middleOf(b)));
    if (nearest) goToLife(nearest);
    else camera.moveTo(wanted);
  }

  function release() {
    press = null;
    schedule();
  }

  scope.listen(canvas, 'pointerdown', ({ pointerId, offsetX, offsetY }) => {
    canvas.setPointerCapture(pointerId);
    press = { start: { x: offsetX, y: offsetY }, dragged: false };
  });
  scope.listen(canvas, 'pointermove', ({ offsetX: x, offsetY: y }) => {
    if (!press) return;
    press.dragged ||= Math.hypot(x - press.start.x, y - press.start.y) > SLOP_PIXELS;
    if (press.dragged) camera.moveTo(mapCamera.toWorld({ x, y }));
  });
  scope.listen(canvas, 'pointerup', () => {
    if (press && !press.dragged) goToNearestLife(press.start);
    release();
  });
  scope.listen(canvas, 'pointercancel', release);
}
