// The workshop's part of the upper canvas: a forecast, pastes that wait, and marks.
import { grow, intersect, shifted } from '../model/geometry.js';
import { placedAt } from '../model/shapes.js';

/** The red among the players' colours, for cells that would go. */
const RED = 2;

/** A mark is never smaller than this, so that it can be found from afar. */
const MIN_MARK_PIXELS = 10;

/** Below this scale a cross cannot be made out, and a lost cell is tinted instead. */
const CROSS_SCALE = 6;

/** @type {(painter: Painter, text: string, area: Rect, color: string) => void} */
function labelAbove(painter, text, area, color) {
  const { camera } = painter;
  const [left, top] = camera.box(area);
  painter.label(text, left, top - 22 * camera.ratio, color);
}

/** @type {(painter: Painter, cells: Cell[], color: string) => void} */
function crossOut(painter, cells, color) {
  const { context, camera, theme } = painter;
  if (camera.scale < CROSS_SCALE) return painter.cells(cells, color, 0.8);
  painter.cells(cells, theme.paper, 0.7);
  const reach = 0.25 * camera.scale * camera.ratio;
  context.beginPath();
  for (const cell of cells) {
    const { x, y } = camera.toDevice(cell[0] + 0.5, cell[1] + 0.5);
    for (const slope of [1, -1]) {
      context.moveTo(x - reach, y - slope * reach);
      context.lineTo(x + reach, y + slope * reach);
    }
  }
  return painter.paintPath(color, { width: 2 });
}

/**
 * The path is a faint wash, what would be gained is solid, and what would be lost is crossed out.
 * @type {(painter: Painter, forecast: Forecast) => void}
 */
export function drawForecast(painter, { path, gained, lost }) {
  const { accent, colors } = painter.theme;
  painter.cells(path.cells, accent, 0.15);
  painter.cells(gained.cells, accent, 0.6);
  crossOut(painter, lost.cells, colors[RED]);
}

/** @type {(painter: Painter, area: Rect) => void} */
export function drawErasure(painter, area) {
  const red = painter.theme.colors[RED];
  painter.rect(area, red, { fill: 0.06, width: 1, dashed: true });
  labelAbove(painter, 'Erased first', area, red);
}

/** @type {(painter: Painter, paste: WaitingPaste, generation: number, color: string) => void} */
export function drawWaiting(painter, paste, generation, color) {
  const { at_generation: due, period = 1 } = paste.timing;
  const left =
    due >= generation ? due - generation : period - 1 - ((generation - due - 1) % period);
  painter.rect(paste, color, { width: 2, dashed: true });
  painter.cells(placedAt(paste.cells, paste), color, 0.4);
  labelAbove(painter, `Lands in ${left}`, paste, color);
}

/** @type {(painter: Painter, marks: Dependencies['marks'], ghost: Ghost | null) => void} */
export function drawMarks(painter, { areas, label, onGhost }, ghost) {
  const { camera, theme } = painter;
  const corner = onGhost ? ghost : { x: 0, y: 0 };
  if (!corner) return;
  const { visible } = camera;
  for (const [i, area] of areas.entries()) {
    const lacking = MIN_MARK_PIXELS / camera.scale - Math.min(area.w, area.h);
    const shown = grow(shifted(area, corner.x, corner.y), Math.max(0, Math.ceil(lacking / 2)));
    if (!intersect(shown, visible)) continue;
    painter.rect(shown, theme.accent, { fill: 0.1, width: 2 });
    if (i === 0 && label) labelAbove(painter, label, shown, theme.accent);
  }
}
