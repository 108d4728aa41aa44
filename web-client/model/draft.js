// Cells that only their player sees. Every tool edits them just as it would the board.
import { applyChange, moveChange } from './changes.js';
import { Clip } from './clip.js';
import { UserError } from './errors.js';
import { cellsOf, contains } from './geometry.js';
import { placedAt } from './shapes.js';

const MAX_STEPS = 100;

/** A draft is placed by one request, which must hold its cells even at the ends of the world. */
export const MAX_LISTED_CELLS = 30_000;

const TOO_LARGE_TEXT = 'That is too much for a draft. Leave Draft to put it straight on the board.';

/** @implements {Target} */
export class Draft {
  /** @type {Cell[][]} the cells after each change, for undo and redo */
  #history = [[]];
  #index = 0;
  #changed;

  /** @param {Signal} changed */
  constructor(changed) {
    this.#changed = changed;
  }

  get cells() {
    return this.#history[this.#index];
  }

  get size() {
    return this.cells.length;
  }

  /** @param {Rect} area */
  peek(area) {
    return Clip.of(this.cells.filter(([x, y]) => contains(area, x, y)));
  }

  /** @param {Rect} area */
  async read(area) {
    return this.peek(area);
  }

  /** @param {Point} cell */
  toggle({ x, y }) {
    const isAlive = this.peek({ x, y, w: 1, h: 1 }).population > 0;
    this.set(isAlive ? { dead: [[x, y]] } : { alive: [[x, y]] });
  }

  /** @param {Change} change */
  set(change) {
    const cells = applyChange(this.cells, change);
    if (cells.length > MAX_LISTED_CELLS) throw new UserError('too_large', TOO_LARGE_TEXT);
    this.#history = [...this.#history.slice(0, this.#index + 1), cells].slice(-MAX_STEPS);
    this.#goTo(this.#history.length - 1);
  }

  /** @param {Ghost} ghost */
  paste(ghost) {
    if (ghost.outline) throw new UserError('too_large', TOO_LARGE_TEXT);
    this.set({ alive: placedAt(ghost.cells, ghost) });
  }

  /** @param {Rect} area */
  erase(area) {
    this.set({ erased: area });
  }

  /** @param {Rect} area */
  fill(area) {
    if (area.w * area.h > 2 * MAX_LISTED_CELLS) throw new UserError('too_large', TOO_LARGE_TEXT);
    this.set({ erased: area, alive: cellsOf(area).filter(() => Math.random() < 0.5) });
  }

  /** @param {Rect} area */
  crop(area) {
    this.set({ dead: this.cells.filter(([x, y]) => !contains(area, x, y)) });
  }

  /** @param {SelectedArea} selection */
  move(selection) {
    this.set(moveChange(selection, this.peek(selection)));
  }

  /** @type {Target['replace']} */
  async replace(area, convert) {
    const clip = this.peek(area);
    this.set({ erased: area, alive: convert?.(clip.cells) });
    return clip;
  }

  undo() {
    this.#goTo(Math.max(0, this.#index - 1));
  }

  redo() {
    this.#goTo(Math.min(this.#history.length - 1, this.#index + 1));
  }

  /** Empties it, and forgets its history. */
  reset() {
    this.#history = [[]];
    this.#goTo(0);
  }

  /** @param {number} index */
  #goTo(index) {
    this.#index = index;
    this.#changed.emit();
  }
}
