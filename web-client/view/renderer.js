// Keeps the two canvases painted, at most once an animation frame: the board, and what lies over it.
import { throttle } from '../model/signal.js';
import { Bitmap, contextOf } from './bitmap.js';
import { Brush, TILE_SCALE } from './brush.js';
import { drawOverlay } from './overlay.js';

const CALM_REPAINT_MS = 1000;

/** @type {(brush: Brush, bitmap: Bitmap, app: App) => void} */
function drawBoard(brush, bitmap, { board, game }) {
  const { context, camera, theme } = brush;
  const { grid } = game;
  if (!game.may('viewer') && game.link === 'online') return;
  if (grid) {
    brush.rect(camera.visible, theme.ink, { fill: 0.07 });
    brush.rect(grid, theme.paper, { fill: 1 });
  }
  context.save();
  if (grid) {
    const [x, y, w, h] = camera.box(grid);
    const [left, top] = [Math.max(x, 0), Math.max(y, 0)];
    context.beginPath();
    context.rect(left, top, Math.min(x + w, 1e5) - left, Math.min(y + h, 1e5) - top);
    context.clip();
  }
  brush.grid(1, 0.06);
  brush.grid(10, 0.06);
  context.restore();
  if (board.level === 0 && camera.scale >= TILE_SCALE) brush.cells(board.pixelsIn(camera.visible), theme.ink);
  else bitmap.draw(context, board, camera, theme);
  if (grid) brush.rect(grid, theme.colors[15], { width: 2, dashed: game.status?.grid?.kind === 'torus' });
}

/** @type {(app: App, under: HTMLCanvasElement, over: HTMLCanvasElement) => void} */
export function startRenderer(app, under, over) {
  const { camera, settings, game } = app;
  const bitmap = new Bitmap();
  let [boardStale, overlayStale, scheduled] = [true, true, false];
  let lastMs = 0;

  function schedule() {
    if (scheduled) return;
    scheduled = true;
    lastMs = performance.now();
    requestAnimationFrame(paint);
  }

  function paint() {
    const elapsedMs = performance.now() - lastMs;
    scheduled = false;
    camera.advance(elapsedMs);
    if (boardStale) drawBoard(new Brush(contextOf(under), camera, settings.theme), bitmap, app);
    if (overlayStale) drawOverlay(new Brush(contextOf(over), camera, settings.theme), app);
    boardStale = overlayStale = false;
  }

  function repaintBoard() {
    schedule();
    return (boardStale = true);
  }

  function repaintOverlay() {
    schedule();
    overlayStale = true;
  }

  function resize() {
    const { width, height } = over.getBoundingClientRect();
    for (const canvas of [under, over]) {
      canvas.width = Math.round(width * devicePixelRatio);
      canvas.height = Math.round(height * devicePixelRatio);
    }
    camera.resize(width || 1, height || 1, devicePixelRatio);
    paint();
  }

  /** Moving the window to another screen changes the ratio and nothing else. */
  function watchRatio() {
    matchMedia(`(resolution: ${devicePixelRatio}dppx)`).addEventListener('change', watchRatio, { once: true });
    resize();
  }

  const repaintCalmly = throttle(CALM_REPAINT_MS, repaintBoard);
  app.framed.on(({ view, chunks }) => {
    if (view || chunks?.length) (settings.calm && game.status?.running && !view ? repaintCalmly : repaintBoard)();
  });
  for (const signal of [camera.changed, settings.changed, game.changed]) {
    signal.on(repaintBoard);
    signal.on(repaintOverlay);
  }
  app.edited.on(repaintBoard);
  app.editor.changed.on(repaintOverlay);
  app.people.moved.on(repaintOverlay);
  new ResizeObserver(resize).observe(over);
  watchRatio();
}
