// What an edit does to cells, for the draft and for previews of the board.
import { contains, cornerFor, middleOf, rectOf } from './geometry.js';
import { placedAt, shapeOf, sizeOf, transformed } from './shapes.js';

/** @param {Cell} cell */
const keyOf = ([x, y]) => `${x},${y}`;

/** @type {(cells: Cell[], change: Change) => Cell[]} */
export function applyChange(cells, { alive = [], dead = [], erased }) {
  const named = new Set([...alive, ...dead].map(keyOf));
  /** @param {Cell} cell */
  const stays = (cell) =>
    !(erased && contains(erased, cell[0], cell[1])) && !named.has(keyOf(cell));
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

/** @typedef {{to: Rect, convert: (cells: Cell[]) => Cell[]}} Turn where cells end up, and how */

/**
 * Turns or flips an area about its middle.
 * @type {(area: Rect, name: Transform) => Turn}
 */
export function transformArea(area, name) {
  const { x, y, w, h } = area;
  const size = name === 'left' || name === 'right' ? { w: h, h: w } : { w, h };
  const to = { ...cornerFor(size, middleOf(area)), ...size };
  // Two opposite corners go along, so that the margins are kept.
  const corners = [
    [x, y],
    [x + w - 1, y + h - 1],
  ];
  /** @param {Cell[]} cells */
  const convert = (cells) => placedAt(transformed([...corners, ...cells], name).slice(2), to);
  return { to, convert };
}

/**
 * Turns or flips hexagons about their own middle. A turned area is no rectangle, and the one around
 * it would grow with every turn.
 * @type {(shown: Cell[], name: Transform) => Turn}
 */
export function transformHexagons(shown, name) {
  /** @param {Cell[]} cells */
  function convert(cells) {
    const shape = transformed(cells, name, true);
    return placedAt(shape, cornerFor(sizeOf(shape), middleOf(shapeOf(cells))));
  }
  return { to: rectOf(shapeOf(convert(shown))), convert };
}
