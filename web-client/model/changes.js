// What an edit does to cells, for the draft and for previews of the board.
import { contains, cornerFor, middleOf, rectOf } from './geometry.js';
import { placedAt, TRANSFORMS } from './shapes.js';

/** @type {(cells: Cell[], change: Change) => Cell[]} */
export function applyChange(cells, { alive = [], dead = [], erased }) {
  const named = new Set([...alive, ...dead].map(String));
  /** @param {Cell} cell */
  const stays = (cell) => !(erased && contains(erased, cell[0], cell[1])) && !named.has(`${cell}`);
  return [...cells.filter(stays), ...alive];
}

/**
 * Putting down a lifted selection.
 * @param {SelectedArea} selection
 * @param {Clip | null} clip its cells, if they are known
 * @returns {Change}
 */
export function moveChange(selection, clip) {
  const alive = placedAt(clip?.cells ?? [], { x: selection.dx, y: selection.dy });
  return { erased: rectOf(selection), alive };
}

/**
 * Turns or flips an area about its middle. Gives where it ends up, and what moves its cells there.
 * @type {(area: Rect, name: Transform) => {to: Rect, convert: (cells: Cell[]) => Cell[]}}
 */
export function transformArea(area, name) {
  const { x, y, w, h } = area;
  const size = name === 'left' || name === 'right' ? { w: h, h: w } : { w, h };
  const to = { ...cornerFor(size, middleOf(area)), ...size };
  /** @param {Cell} cell */
  const transform = (cell) => TRANSFORMS[name]([cell[0] - x, cell[1] - y], area);
  return { to, convert: (cells) => placedAt(cells.map(transform), to) };
}
