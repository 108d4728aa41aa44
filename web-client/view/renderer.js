// Paints the two canvases, at most once an animation frame: the board, and what lies over it.
import { contains } from '../model/geometry.js';
import { throttle } from '../model/signal.js';
import { Bitmap, contextOf } from './bitmap.js';
import { Brush, TILE_SCALE } from './brush.js';

const CALM_REPAINT_MS = 1000;
const ARROW = new Path2D('M0 0l14 6-6 2-2 6z');
const MAX_LABEL_CHARACTERS = 24;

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
  if (board.level === 0 && camera.scale >= TILE_SCALE)
    brush.cells(board.pixelsIn(camera.visible), theme.ink);
  else bitmap.draw(context, board, camera, theme);
  if (grid)
    brush.rect(grid, theme.colors[15], { width: 2, dashed: game.status?.grid?.kind === 'torus' });
}

/** @type {(brush: Brush, preview: Preview, color: string) => void} */
function drawPreview(brush, { alive = [], dead = [], erased }, color) {
  if (erased) brush.rect(erased, brush.theme.paper, { fill: 0.85 });
  brush.cells(dead, brush.theme.paper);
  brush.cells(alive, color);
}

/** @type {(brush: Brush, seat: Seat) => void} */
function drawCursor(brush, { cursor, name, color }) {
  const { context, camera, theme } = brush;
  if (!cursor || !contains(camera.visible, cursor.x, cursor.y)) return;
  const [x, y] = [camera.left(cursor.x), camera.top(cursor.y)];
  context.setTransform(camera.ratio, 0, 0, camera.ratio, x, y);
  context.setLineDash([]);
  Object.assign(context, {
    fillStyle: theme.colors[color],
    strokeStyle: theme.paper,
    lineWidth: 3,
    lineJoin: 'round',
  });
  context.stroke(ARROW);
  context.fill(ARROW);
  context.resetTransform();
  const short = [...name].slice(0, MAX_LABEL_CHARACTERS).join('');
  brush.label(short, x + 11 * camera.ratio, y + 13 * camera.ratio, theme.colors[color]);
}

/** @type {(brush: Brush, app: App) => void} */
function drawOverlay(brush, { editor, edits, game, people, settings }) {
  const { camera, theme } = brush;
  const { ghost, selection, hover, caret } = editor;
  const mine = theme.colors[game.you.color];

  for (const preview of editor.pending) drawPreview(brush, preview, mine);
  if (editor.drafting) {
    brush.rect(camera.visible, theme.paper, { fill: 0.55 });
    brush.cells(editor.draft, mine);
  }
  if (editor.stroke) drawPreview(brush, editor.stroke, mine);
  if (settings.bare) return;

  for (const lock of game.status?.locks ?? []) {
    brush.rect(lock, theme.colors[15], { fill: 0.12, width: 1, dashed: true });
    const [x, y, w] = camera.box(lock);
    if (w > 60 * camera.ratio) brush.label('Locked', x, y - 22 * camera.ratio, theme.colors[15]);
  }
  if (selection) {
    const { x, y, dx, dy } = selection;
    if (dx || dy) drawPreview(brush, edits.lifted(selection), mine);
    brush.rect({ ...selection, x: x + dx, y: y + dy }, theme.accent, { fill: 0.08, width: 2 });
  }
  if (ghost) {
    brush.rect(ghost, mine, { fill: 0.07, width: 1, dashed: true });
    const cells = ghost.cells.map(([x, y]) => [ghost.x + x, ghost.y + y]);
    brush.cells(cells, mine, 0.65);
  } else if (
    hover &&
    camera.scale >= TILE_SCALE &&
    game.may('editor') &&
    editor.tool !== 'select'
  ) {
    brush.cells([[hover.x, hover.y]], mine, 0.25);
  }
  if (caret) brush.rect({ ...caret, w: 1, h: 1 }, theme.accent, { width: 2 });
  for (const seat of people.seats.values()) if (seat.id !== game.you.id) drawCursor(brush, seat);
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
    matchMedia(`(resolution: ${devicePixelRatio}dppx)`).addEventListener('change', watchRatio, {
      once: true,
    });
    resize();
  }

  const repaintCalmly = throttle(CALM_REPAINT_MS, repaintBoard);
  app.framed.on(({ view, chunks }) => {
    if (view || chunks?.length)
      (settings.calm && game.status?.running && !view ? repaintCalmly : repaintBoard)();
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
