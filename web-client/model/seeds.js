// What one press takes from a board into a sandbox.
import { isForOtherRule } from './game.js';
import { grow, intersect, rectOf, union, WORLD } from './geometry.js';
import { shapeOf, toRle } from './shapes.js';

/** A draft or a ghost takes the board's cells within this distance along. */
const SURROUNDINGS = 64;

/** @type {(from: SandboxOrigin['from'], area: Rect, unmade?: Edit[]) => Seed} */
function copyOf(from, area, unmade = []) {
  const place = intersect(area, WORLD) ?? WORLD;
  return { fields: { copy: true, ...place }, origin: { from, place }, unmade };
}

/** @type {(shape: Rect & Omit<Pattern, 'name'>, rule: string) => Edit} */
function pasteOf({ x, y, cells, outline, source }, rule) {
  const text = (outline && source) || { pattern: toRle(cells, rule) };
  return { type: 'paste', fields: { ...text, x, y } };
}

/**
 * The selection, else the ghost or the draft with the cells around it, else the view.
 * @type {(deps: Deps<'editor' | 'camera' | 'game'>) => Seed}
 */
export function seedFor({ editor, camera, game }) {
  const { ghost, selection, drafting, draft } = editor;
  if (selection && !drafting) return copyOf('selection', rectOf(selection));
  if (ghost?.rule && isForOtherRule(ghost, game)) {
    return { fields: ghost.source ?? { pattern: toRle(ghost.cells, ghost.rule) }, unmade: [] };
  }

  const drafted = drafting && draft.size > 0 ? shapeOf(draft.cells) : null;
  const shapes = [drafted, ghost].filter((shape) => shape !== null);
  if (shapes.length === 0) return copyOf('view', camera.visible);
  const area = shapes.map(rectOf).reduce(union);
  const pastes = shapes.map((shape) => pasteOf(shape, game.rule));
  return copyOf(ghost ? 'pattern' : 'draft', grow(area, SURROUNDINGS), pastes);
}
