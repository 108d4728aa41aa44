// What the player has in hand and the board does not have yet.
import { contains, rectOf } from './geometry.js';
import { sizeOf, TRANSFORMS } from './shapes.js';
import { Signal } from './signal.js';

const MAX_DRAFT_STEPS = 100;
const MAX_PREVIEW_AREA = 250_000;

/**
 * The corner that puts the middle cell of something this size at a point.
 * @type {(size: Size, middle: Point) => Point}
 */
function cornerFor({ w, h }, middle) {
  return { x: middle.x - Math.floor(w / 2), y: middle.y - Math.floor(h / 2) };
}

/**
 * How the board will look once a dragged selection is put down.
 * @type {(board: Board, selection: SelectedArea) => Preview}
 */
export function previewMove(board, selection) {
  const { w, h, dx, dy } = selection;
  const showsCells = board.level === 0 && w * h <= MAX_PREVIEW_AREA;
  const cells = showsCells ? board.pixelsIn(selection) : [];
  return {
    erased: rectOf(selection),
    alive: cells.map(([x, y, color]) => [x + dx, y + dy, color]),
  };
}

export class Editor {
  /** @type {Tool} */
  tool = 'move';

  /** @type {Point | null} the cell under the mouse */
  hover = null;

  /** @type {Point | null} the cell that the keyboard is on */
  caret = null;

  /** @type {SelectedArea | null} */
  selection = null;

  /** @type {Ghost | null} */
  ghost = null;

  /** @type {Preview | null} the stroke being drawn */
  stroke = null;

  /** @type {Set<Preview>} edits sent and not yet answered, oldest first */
  pending = new Set();

  /** Whether edits go to the draft rather than to the board. */
  drafting = false;

  changed = new Signal();

  /** @type {Map<string, Cell>[]} the draft after each change, by "x,y", for undo and redo */
  #draftHistory = [new Map()];
  #draftIndex = 0;

  get draft() {
    return [...this.#draftCells.values()];
  }

  get #draftCells() {
    return this.#draftHistory[this.#draftIndex];
  }

  /** Whether the selection has been dragged or nudged, and not yet put down. */
  get selectionMoved() {
    return Boolean(this.selection?.dx || this.selection?.dy);
  }

  /** @param {Partial<Editor>} changes */
  set(changes) {
    Object.assign(this, changes);
    this.changed.emit();
  }

  /** Puts away whatever needs the right to edit. */
  stopEditing() {
    this.set({ tool: this.tool === 'draw' ? 'move' : this.tool, ghost: null, drafting: false });
  }

  /**
   * Whether the player sees a live cell there: in the draft, or on the board with their edits.
   * @type {(cell: Point, board: Board) => boolean}
   */
  showsAlive({ x, y }, board) {
    if (this.drafting) return this.#draftCells.has(`${x},${y}`);
    /** @param {Cell} cell */
    const isHere = (cell) => cell[0] === x && cell[1] === y;
    for (const { alive, dead, erased } of [...this.pending].reverse()) {
      if (alive?.some(isHere)) return true;
      if (dead?.some(isHere) || (erased && contains(erased, x, y))) return false;
    }
    return board.isAlive({ x, y });
  }

  /** @param {Preview} change */
  changeDraft({ alive = [], dead = [] }) {
    const draft = new Map(this.#draftCells);
    for (const cell of dead) draft.delete(`${cell}`);
    for (const cell of alive) draft.set(`${cell}`, cell);
    const earlier = this.#draftHistory.slice(0, this.#draftIndex + 1);
    this.#draftHistory = [...earlier, draft].slice(-MAX_DRAFT_STEPS);
    this.#draftIndex = this.#draftHistory.length - 1;
    this.changed.emit();
  }

  /** @param {-1 | 1} by -1 undoes, 1 redoes */
  stepDraft(by) {
    if (this.#draftHistory[this.#draftIndex + by]) this.#draftIndex += by;
    this.changed.emit();
  }

  /**
   * Makes a ghost of a pattern.
   * @type {(pattern: Pattern, middle: Point) => void}
   */
  hold(pattern, middle) {
    const size = sizeOf(pattern.cells);
    this.set({ ghost: { ...pattern, ...size, ...cornerFor(size, middle) }, selection: null });
  }

  /** @param {Cell[]} cells the ghost's new shape, about the same middle */
  reshapeGhost(cells) {
    if (!this.ghost) return;
    const { x, y, w, h } = this.ghost;
    this.hold({ ...this.ghost, cells }, { x: x + Math.floor(w / 2), y: y + Math.floor(h / 2) });
  }

  /** @param {keyof typeof TRANSFORMS} name */
  transformGhost(name) {
    const { ghost } = this;
    if (ghost) this.reshapeGhost(ghost.cells.map((cell) => TRANSFORMS[name](cell, ghost)));
  }

  /** @param {Point} middle */
  moveGhost(middle) {
    if (!this.ghost) return;
    Object.assign(this.ghost, cornerFor(this.ghost, middle));
    this.changed.emit();
  }
}
