// Keeps a board's two canvases at the right size, and repaints each when it is out of date.
import { repaintScheduler } from './animation.js';
import { Bitmap } from './bitmap.js';
import { drawCells } from './cells.js';
import { drawOverlay } from './overlay.js';
import { Painter } from './painter.js';

const CALM_REPAINT_MS = 1000;

/**
 * Calls `resize` now, and whenever the element's size in device pixels changes.
 * @type {(scope: Scope, element: Element, resize: () => void) => void}
 */
function watchSize(scope, element, resize) {
  const observer = new ResizeObserver(resize);
  observer.observe(element);
  scope.defer(() => observer.disconnect());

  // Moving the window to another screen changes the pixel ratio and nothing else.
  function watchRatio() {
    const query = matchMedia(`(resolution: ${devicePixelRatio}dppx)`);
    scope.listen(query, 'change', watchRatio, { once: true });
    resize();
  }
  watchRatio();
}

/**
 * @param {Scope} scope
 * @param {{cells: HTMLCanvasElement, overlay: HTMLCanvasElement}} canvases one on top of the other
 * @param {Deps<'session' | 'camera' | 'editor' | 'edits' | 'settings'>} deps
 */
export function startRenderer(scope, canvases, { session, camera, editor, edits, settings }) {
  const { board, game, people } = session;
  const bitmap = new Bitmap(board);
  let cellsStale = true;
  let overlayStale = true;

  function paint() {
    if (cellsStale) {
      drawCells(new Painter(canvases.cells, camera, settings.theme), bitmap, { board, game });
    }
    if (overlayStale) {
      const painter = new Painter(canvases.overlay, camera, settings.theme);
      drawOverlay(painter, { board, game, people, editor, settings });
    }
    cellsStale = false;
    overlayStale = false;
  }

  // Each step of a glide changes the camera, and so asks for the next frame.
  const schedule = repaintScheduler(scope, (elapsedMs) => {
    camera.advance(elapsedMs);
    paint();
  });

  function invalidateCells() {
    cellsStale = true;
    schedule();
  }

  function invalidateOverlay() {
    overlayStale = true;
    schedule();
  }

  const invalidateCellsCalmly = scope.throttle(CALM_REPAINT_MS, () => {
    invalidateCells();
    return true;
  });

  scope.on(session.frameApplied, ({ view, chunks }) => {
    if (!view && !chunks?.length) return;
    // Calm mode delays what the tick changes, but not what a pan uncovers.
    if (settings.calm && game.status?.running && !view) invalidateCellsCalmly();
    else invalidateCells();
  });
  const affectBoth = [camera.changed, settings.changed, game.changed];
  scope.on([...affectBoth, edits.settled], invalidateCells);
  scope.on([...affectBoth, editor.changed, people.moved], invalidateOverlay);

  watchSize(scope, canvases.overlay, () => {
    const { width, height } = canvases.overlay.getBoundingClientRect();
    for (const canvas of Object.values(canvases)) {
      canvas.width = Math.round(width * devicePixelRatio);
      canvas.height = Math.round(height * devicePixelRatio);
    }
    camera.resize(width || 1, height || 1, devicePixelRatio);
    // Resizing has cleared the canvases, so waiting for the next frame would flicker.
    paint();
  });
}
