// What the player has in hand and the board does not have yet.
import { contains, sizeOf, TURNS } from './geometry.js';
import { Signal } from './signal.js';

const MAX_DRAFT_STEPS = 100;

export class Editor {
  /** @type {Tool} */
  tool = 'move';

  /** @type {Point | null} the cell under the mouse */
  hover = null;

  /** @type {Point | null} the cell that the keyboard is on */
  caret = null;

  /** @type {Selected | null} */
  selection = null;

  /** @type {Ghost | null} */
  ghost = null;

  /** @type {Preview | null} the stroke being drawn */
  stroke = null;

  /** @type {Set<Preview>} edits sent and not yet answered, oldest first */
  pending = new Set();

  drafting = false;

  /** @type {Map<string, Cell>[]} the draft after each change, for undo and redo */
  #drafts = [new Map()];
  #step = 0;
  changed = new Signal();

  get draft() {
    return [...this.#drafts[this.#step].values()];
  }

  /** @param {Partial<Editor>} changes */
  set(changes) {
    Object.assign(this, changes);
    this.changed.emit();
  }

  /**
   * Whether the player sees a live cell there: in the draft if they are drafting.
   * @type {(cell: Point, board: App['board']) => boolean}
   */
  seesAlive({ x, y }, board) {
    if (this.drafting) return this.#drafts[this.#step].has(`${x},${y}`);
    const here = (/** @type {Cell} */ cell) => cell[0] === x && cell[1] === y;
    for (const { alive, dead, erased } of [...this.pending].reverse()) {
      if (alive?.some(here)) return true;
      if (dead?.some(here) || (erased && contains(erased, x, y))) return false;
    }
    return board.isAlive({ x, y });
  }

  /** @param {Preview} change */
  changeDraft({ alive = [], dead = [] }) {
    const draft = new Map(this.#drafts[this.#step]);
    for (const cell of dead) draft.delete(`${cell}`);
    for (const cell of alive) draft.set(`${cell}`, cell);
    this.#drafts = [...this.#drafts.slice(0, this.#step + 1), draft].slice(-MAX_DRAFT_STEPS);
    this.#step = this.#drafts.length - 1;
    this.changed.emit();
  }

  /** @param {number} by -1 undoes, 1 redoes */
  stepDraft(by) {
    if (this.#drafts[this.#step + by]) this.#step += by;
    this.changed.emit();
  }

  /** @type {(pattern: {name: string, cells: Cell[], rule?: string}, middle: Point) => void} */
  hold(pattern, middle) {
    const { w, h } = sizeOf(pattern.cells);
    const corner = { x: middle.x - Math.floor(w / 2), y: middle.y - Math.floor(h / 2) };
    this.set({ ghost: { ...pattern, w, h, ...corner }, selection: null });
  }

  /** @param {Cell[]} cells the ghost's new shape, about the same middle */
  reshape(cells) {
    if (!this.ghost) return;
    const { x, y, w, h } = this.ghost;
    this.hold({ ...this.ghost, cells }, { x: x + Math.floor(w / 2), y: y + Math.floor(h / 2) });
  }

  /** @param {keyof TURNS} turn */
  turn(turn) {
    const { ghost } = this;
    if (ghost) this.reshape(ghost.cells.map((cell) => TURNS[turn](cell, ghost)));
  }

  /** @param {Point} middle */
  moveGhost(middle) {
    const { ghost } = this;
    if (!ghost) return;
    Object.assign(ghost, {
      x: middle.x - Math.floor(ghost.w / 2),
      y: middle.y - Math.floor(ghost.h / 2),
    });
    this.changed.emit();
  }
}
