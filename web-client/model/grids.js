// Bounded grids: how they are spelt after a rule, which cells they have, and how their edges join.
import { WORLD } from './geometry.js';

/** @type {Record<Grid['kind'], {letter: string, label: string, noun: string}>} */
export const GRID_KINDS = {
  plane: { letter: 'P', label: 'Bounded', noun: 'a bounded grid' },
  torus: { letter: 'T', label: 'Torus', noun: 'a torus' },
  klein: { letter: 'K', label: 'Klein bottle', noun: 'a Klein bottle' },
  cross: { letter: 'C', label: 'Cross-surface', noun: 'a cross-surface' },
  sphere: { letter: 'S', label: 'Sphere', noun: 'a sphere' },
};

/** @type {Seam} */
const PLAIN = { twisted: false, shift: 0 };

/** @param {Grid | null} grid as it is written after a rule */
export function gridSuffix(grid) {
  if (!grid) return '';
  const { kind, w, h, horizontal, vertical } = grid;
  /** @type {(length: number, seam?: Seam) => string} */
  const side = (length, { twisted, shift } = PLAIN) =>
    `${length}${twisted && kind === 'klein' ? '*' : ''}${shift > 0 ? '+' : ''}${shift || ''}`;
  const sides = kind === 'sphere' ? w : `${side(w, horizontal)},${side(h, vertical)}`;
  return `:${GRID_KINDS[kind].letter}${sides}`;
}

/**
 * @param {string} rule as the server spells it
 * @returns {Grid | null}
 */
export function gridOf(rule) {
  const [, letter, across, down = across] = /:(.)([^,]+)(?:,(.+))?/.exec(rule) ?? [];
  const kinds = /** @type {Grid['kind'][]} */ (Object.keys(GRID_KINDS));
  const kind = kinds.find((name) => GRID_KINDS[name].letter === letter);
  if (!kind) return null;
  const [horizontal, vertical] = [across, down].map((side) => ({
    twisted: kind === 'cross' || side.includes('*'),
    shift: Number(/[-+]\d+/.exec(side) ?? 0),
  }));
  return { kind, w: parseInt(across, 10), h: parseInt(down, 10), horizontal, vertical };
}

/** @type {(grid: Grid) => Rect} a side of 0 is infinite */
export function boundsOf({ w, h }) {
  return {
    x: w ? -Math.floor(w / 2) : WORLD.x,
    y: h ? -Math.floor(h / 2) : WORLD.y,
    w: w || WORLD.w,
    h: h || WORLD.h,
  };
}

/**
 * One of two joined edges. The place that is t along their seam is `offset + direction * t` from
 * the edge's top or left end, and wraps around.
 * @typedef {{side: 'top' | 'bottom' | 'left' | 'right', offset: number, direction: number}} Edge
 */

/** @type {(side: Edge['side'], seam?: Seam) => Edge} */
function edge(side, { twisted, shift } = PLAIN) {
  return { side, offset: -shift, direction: twisted ? -1 : 1 };
}

/** @type {(grid: Grid) => Edge[][]} the pairs of edges that are joined */
export function joinedEdges({ kind, w, h, horizontal, vertical }) {
  if (kind === 'plane') return [];
  if (kind === 'sphere') {
    return [
      [edge('top'), edge('left')],
      [edge('right'), edge('bottom')],
    ];
  }
  const pairs = [];
  if (h) pairs.push([edge('top'), edge('bottom', horizontal)]);
  if (w) pairs.push([edge('left'), edge('right', vertical)]);
  return pairs;
}
