// Small drawings: icons, patterns' thumbnails, the server's pictures and the population graph.
import { litAreas } from '../model/board.js';
import { grow, union } from '../model/geometry.js';
import { ROW_OFFSET, ROW_PITCH } from '../model/hexagons.js';
import { shapeOf } from '../model/shapes.js';
import { alphaOf } from '../model/themes.js';

const FLASK = 'M7 3h6M8 3v5l-4.5 8a.7.7 0 00.6 1h11.8a.7.7 0 00.6-1L12 8V3M6 12h8';
const MAGNIFIER = 'M14 9A5 5 0 114 9a5 5 0 0110 0M13 13l4 4';

/** @type {Record<string, string>} strokes on a grid of 20, by command */
const ICONS = {
  move: 'M4 3l13 5.5-5.5 3-3 5.5z',
  draw: 'M3 17l1-4L14 3l3 3L7 16zM12 5l3 3',
  select: 'M3 6V3h3M14 3h3v3M17 14v3h-3M6 17H3v-3M9 3h2M9 17h2M3 9v2M17 9v2',
  draft: 'M10 3l8 4.5-8 4.5-8-4.5zM2 12.5L10 17l8-4.5',
  library: 'M3 3h5v5H3zM3 12h5v5H3zM12 12h5v5h-5zM14.5 2.5v6M11.5 5.5h6',
  undo: 'M7 4L3 8l4 4M3 8h10a4 4 0 010 8H9',
  redo: 'M13 4l4 4-4 4M17 8H7a4 4 0 000 8h4',
  start: 'M6 4l10 6-10 6z',
  stop: 'M7 4v12M13 4v12',
  step: 'M5 5l7 5-7 5zM15 5v10',
  back: 'M15 5l-7 5 7 5zM5 5v10',
  reset: 'M3 3v4h4M3.7 7A7 7 0 113 11',
  history: 'M10 6v4l3 2M17 10a7 7 0 11-14 0 7 7 0 0114 0',
  newGame: 'M3 6h14M3 14h14M7 3v6M13 11v6',
  boards: 'M3 3h6v6H3zM11 3h6v6h-6zM3 11h6v6H3zM11 11h6v6h-6z',
  toBoard: 'M9 3H3v14h14v-6M12 3h5v5M17 3l-7 7',
  chat: 'M5 4h10a2 2 0 012 2v6a2 2 0 01-2 2H8l-4 3v-3l-1-2V6a2 2 0 012-2',
  menu: 'M4 5h12M4 10h12M4 15h12',
  zoomIn: 'M5 10h10M10 5v10',
  zoomOut: 'M5 10h10',
  fit: 'M3 7V3h4M13 3h4v4M17 13v4h-4M7 17H3v-4',
  home: 'M3 10l7-7 7 7M5 8.5V17h10V8.5',
  cancel: 'M5 5l10 10M15 5L5 15',
  turnRight: 'M17 3v4h-4M16.3 7A7 7 0 1017 11',
  flipX: 'M10 2v16M7 6v8H2zM13 6v8h5z',
  flipY: 'M2 10h16M6 7h8V2zM6 13h8v5z',
  copy: 'M7 7h10v10H7zM13 4V3H3v10h1',
  cut: 'M5 2l8 11M15 2L7 13M7 15a2 2 0 11-4 0 2 2 0 014 0M17 15a2 2 0 11-4 0 2 2 0 014 0',
  erase: 'M8 17l-5-5 9-9 6 6-8 8zM7 8l6 6M10 17h7',
  fill: 'M3 3h14v14H3zM7 7h.1M13 7h.1M10 10h.1M7 13h.1M13 13h.1',
  downloadArea: 'M10 3v10M6 9l4 4 4-4M4 17h12',
  whoEdited: 'M13 6a3 3 0 11-6 0 3 3 0 016 0M4 17a6 5 0 0112 0',
  lock: 'M4 9h12v8H4zM7 9V6a3 3 0 016 0v3',
  crop: 'M6 2v12h12M2 6h12v12',
  showControls: 'M7 3v4H3M13 3v4h4M17 13h-4v4M3 13h4v4',
  advance: 'M5 5l7 5-7 5zM15 5v10',
  sandbox: FLASK,
  tryIt: FLASK,
  identify: MAGNIFIER,
  identifyHeld: MAGNIFIER,
  aim: 'M15 10a5 5 0 11-10 0 5 5 0 0110 0M10 2v5M10 13v5M2 10h5M13 10h5',
  aimEarlier: 'M12 5l-5 5 5 5',
  aimLater: 'M8 5l5 5-5 5',
  keep: 'M5 3h10v14l-5-4-5 4z',
  bringBack: 'M12 3h5v14h-5M13 10H3M7 6l-4 4 4 4',
};

const SVG_NAMESPACE = 'http://www.w3.org/2000/svg';

/** A thumbnail is at least this many cells across, so that a small pattern looks small. */
const MIN_THUMBNAIL_SIDE = 6;
const MAX_THUMBNAIL_SIDE = 50;

/** @param {string} data */
function path(data) {
  const element = document.createElementNS(SVG_NAMESPACE, 'path');
  element.setAttribute('d', data);
  return element;
}

/** @type {(viewBox: string, className: string, ...paths: SVGElement[]) => SVGElement} */
function svg(viewBox, className, ...paths) {
  const root = document.createElementNS(SVG_NAMESPACE, 'svg');
  root.setAttribute('viewBox', viewBox);
  root.setAttribute('class', className);
  root.ariaHidden = 'true';
  root.append(...paths);
  return root;
}

/** @param {string} name of a command, which may have no icon */
export function icon(name) {
  return ICONS[name] ? svg('0 0 20 20', 'icon', path(ICONS[name])) : null;
}

/**
 * @param {Cell[]} shape
 * @param {{neighborhood?: Neighborhood, states?: number}} rule that it is drawn for
 */
export function thumbnail(shape, { neighborhood, states = 2 } = {}) {
  /** @param {Cell} cell */
  const offset = ([x, y, ...state]) => [x - ROW_OFFSET * y, y * ROW_PITCH, ...state];
  const { w, h, cells } = shapeOf(neighborhood === 'hexagonal' ? shape.map(offset) : shape);
  const side = Math.max(w, h, MIN_THUMBNAIL_SIDE);
  // The cells of a large pattern would be too small to see.
  const size = Math.max(neighborhood === 'hexagonal' ? 0.5 : 0.6, side / MAX_THUMBNAIL_SIDE);
  /** @type {Map<number, string>} by state */
  const outlines = new Map();
  for (const [x, y, state = 1] of cells) {
    const square = `M${x + 0.2} ${y + 0.2}h${size}v${size}h-${size}z`;
    outlines.set(state, (outlines.get(state) ?? '') + square);
  }
  const paths = [...outlines].map(([state, outline]) => {
    const element = path(outline);
    element.style.opacity = `${alphaOf(state, states)}`;
    return element;
  });
  return svg(`${(w - side) / 2} ${(h - side) / 2} ${side} ${side}`, 'thumbnail', ...paths);
}

/**
 * Draws pictures in their players' colours, all cropped alike so that they can be compared.
 * @param {Picture[]} pictures
 */
export function miniatures(pictures) {
  const lit = pictures.map(litAreas);
  const areas = lit.flat().map(({ area }) => area);
  // Coordinates are made small, as an SVG has only single precision.
  const unit = 2 ** Math.max(...pictures.map(({ level }) => level));
  const bounds = grow(areas.reduce(union, areas[0] ?? { x: 0, y: 0, w: 1, h: 1 }), unit);
  const [w, h] = [bounds.w / unit, bounds.h / unit];
  const side = Math.max(w, h, MIN_THUMBNAIL_SIDE);

  return lit.map((pixels) => {
    /** @type {Map<number, string>} by colour */
    const outlines = new Map();
    for (const { area, color } of pixels) {
      const [x, y, size] = [area.x - bounds.x, area.y - bounds.y, area.w].map((n) => n / unit);
      outlines.set(color, `${outlines.get(color) ?? ''}M${x} ${y}h${size}v${size}h-${size}z`);
    }
    const paths = [...outlines].map(([color, outline]) => {
      const element = path(outline);
      element.style.color = `var(--color${color})`;
      return element;
    });
    return svg(`${(w - side) / 2} ${(h - side) / 2} ${side} ${side}`, 'miniature', ...paths);
  });
}

/**
 * A line through the samples, scaled to their range, that stretches to fill its parent.
 * @param {number[]} samples
 */
export function graph(samples) {
  const values = samples.length > 1 ? samples : [0, 0];
  const low = Math.min(...values);
  const range = Math.max(...values) - low;
  const points = values.map((value, i) => {
    const x = (100 * i) / (values.length - 1);
    const y = range ? 28 - (26 * (value - low)) / range : 15;
    return `${x} ${y}`;
  });
  const picture = svg('0 0 100 30', 'graph', path(`M${points.join(' ')}`));
  picture.setAttribute('preserveAspectRatio', 'none');
  return picture;
}
