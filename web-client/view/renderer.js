// Keeps a board's two canvases at the right size, and repaints each when it is out of date.
import { repaintScheduler } from './animation.js';
import { drawOverlay } from './overlay.js';
import { contextOf, Painter } from './painter.js';

/**
 * Calls `resize` now, and whenever the element's size in device pixels changes.
 * @type {(scope: Scope, element: Element, resize: () => void) => void}
 */
export function watchSize(scope, element, resize) {
  scope.observeSize(element, resize);

  // Moving the window to another screen changes the pixel ratio and nothing else.
  function watchRatio() {
    const query = matchMedia(`(resolution: ${devicePixelRatio}dppx)`);
    scope.listen(query, 'change', watchRatio, { once: true });
    resize();
  }
  watchRatio();
}

/** @type {(deps: Deps<'camera' | 'game'> & {settings: {theme: Theme}}) => CellScene} */
export function sceneOf({ camera, game, settings }) {
  const { x, y, scale, width, height, ratio, hexagonal } = camera;
  return {
    camera: { x, y, scale, width, height, ratio, hexagonal },
    theme: settings.theme,
    states: game.states,
    grid: game.status?.grid ?? null,
    arena: game.status?.arena ?? null,
    blank: game.online && !game.may('viewer'),
  };
}

/**
 * @param {Scope} scope
 * @param {HTMLCanvasElement} canvas the overlay, which lies on top of the cells
 * @param {Deps<'session' | 'camera' | 'editor' | 'edits' | 'settings' | 'cellLayer' | 'aim'
 *   | 'marks'>} deps
 */
export function startRenderer(scope, canvas, deps) {
  const { session, camera, editor, edits, settings, cellLayer, aim, marks } = deps;
  const { game, people, preview } = session;
  const context = contextOf(canvas);

  function paintCells() {
    cellLayer.calm = settings.calm && Boolean(game.status?.running);
    cellLayer.show(sceneOf({ camera, game, settings }));
  }

  function paintOverlay() {
    const painter = new Painter(context, camera, settings.theme, game.states);
    // What lies over the board belongs to the present.
    if (!preview.active) {
      drawOverlay(painter, { game, people, editor, edits, settings, aim, marks });
    }
  }

  // Each step of a glide changes the camera, and so asks for the next frame.
  const schedule = repaintScheduler(scope, (elapsedMs) => {
    camera.advance(elapsedMs);
    paintOverlay();
  });

  const affectBoth = [camera.changed, settings.changed, game.changed, edits.board.settled];
  scope.on(affectBoth, paintCells);
  scope.on([...affectBoth, editor.changed, edits.board.sent, people.moved], schedule);
  scope.on([aim.changed, marks.changed, edits.board.waitingChanged], schedule);
  scope.on(game.countsChanged, () => edits.board.waiting.size > 0 && schedule());
  scope.defer(() => cellLayer.showInstead(null));
  scope.on(preview.changed, () => {
    cellLayer.showInstead(preview.picture);
    schedule();
  });
  // A lifted selection shows the cells as they now are.
  scope.on(
    session.frameApplied,
    () => editor.holding === 'lifted' && !cellLayer.calm && schedule(),
  );

  watchSize(scope, canvas, () => {
    const { width, height } = canvas.getBoundingClientRect();
    canvas.width = Math.round(width * devicePixelRatio);
    canvas.height = Math.round(height * devicePixelRatio);
    camera.resize(width || 1, height || 1, devicePixelRatio);
    // Resizing has cleared the canvas, so waiting for the next frame would flicker.
    paintOverlay();
  });
}
