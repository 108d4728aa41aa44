// The editor's modes. There is one target, the board or the draft, and one thing in hand:
//
//   in hand     comes by                    goes by
//   stroke      trace                       release
//   ghost       hold                        release, chooseTool
//   selection   select, shiftSelection to 0 release, chooseTool, hold, a change of target
//   lifted      shiftSelection              the same, and select once it is put down
//
// Only the methods here change the mode, so no two of these can hold at once.
import { Draft } from './draft.js';
import { cornerFor, middleOf, rectOf, shifted } from './geometry.js';
import { sizeOf, transformed } from './shapes.js';
import { Signal } from './signal.js';

/**
 * @typedef {{kind: 'empty'}
 *   | {kind: 'stroke', stroke: Change}
 *   | {kind: 'ghost', ghost: Ghost}
 *   | {kind: 'selection' | 'lifted', selection: SelectedArea}} Hand
 */

/** @type {Hand} */
const EMPTY = { kind: 'empty' };

export class Editor {
  changed = new Signal();
  draft = new Draft(this.changed);

  /** @type {Tool} */
  #tool = 'move';
  #hand = EMPTY;
  #drafting = false;

  /** @type {Point | null} */
  #hover = null;

  /** @type {Point | null} */
  #caret = null;
  #caretLeads = false;

  get tool() {
    return this.#tool;
  }

  /** Whether the target is the draft rather than the board. */
  get drafting() {
    return this.#drafting;
  }

  get holding() {
    return this.#hand.kind;
  }

  get stroke() {
    return 'stroke' in this.#hand ? this.#hand.stroke : null;
  }

  get ghost() {
    return 'ghost' in this.#hand ? this.#hand.ghost : null;
  }

  get selection() {
    return 'selection' in this.#hand ? this.#hand.selection : null;
  }

  /** @returns {Rect | null} where the selection is shown, which is where commands act */
  get area() {
    const { selection } = this;
    return selection && shifted(selection, selection.dx, selection.dy);
  }

  /** What Place would put down, if anything. */
  get placeable() {
    const { holding } = this;
    if (holding === 'ghost' || holding === 'lifted') return holding;
    return this.#drafting && this.draft.size > 0 && holding !== 'stroke' ? 'draft' : null;
  }

  /** The cell under the mouse. */
  get hover() {
    return this.#hover;
  }

  /** The cell that the keyboard is on. */
  get caret() {
    return this.#caret;
  }

  /** The caret or the cell under the mouse, whichever the player moved last. */
  get focus() {
    return this.#caretLeads ? this.#caret : this.#hover;
  }

  /** @param {Tool} tool */
  chooseTool(tool) {
    this.#tool = tool;
    this.#take(EMPTY);
  }

  /**
   * A draft that is left keeps its cells. A ghost belongs to neither target, so it stays in hand.
   * @param {boolean} drafting
   */
  setDrafting(drafting) {
    this.#drafting = drafting;
    this.#take(this.ghost ? this.#hand : EMPTY);
  }

  /** Puts away whatever needs the right to edit. */
  stopEditing() {
    const mayKeep = this.holding === 'selection' && !this.#drafting;
    if (this.#tool === 'draw') this.#tool = 'move';
    this.#drafting = false;
    this.#take(mayKeep ? this.#hand : EMPTY);
  }

  release() {
    this.#take(EMPTY);
  }

  /** @param {Change} stroke as far as it has been drawn */
  trace(stroke) {
    this.#take({ kind: 'stroke', stroke });
  }

  /** @param {Rect | null} area */
  select(area) {
    const selection = area && { ...rectOf(area), dx: 0, dy: 0 };
    this.#take(selection ? { kind: 'selection', selection } : EMPTY);
  }

  /**
   * Shows the selected cells this far from where they are, until they are put down.
   * @type {(dx: number, dy: number) => void}
   */
  shiftSelection(dx, dy) {
    if (!this.selection) return;
    const kind = dx || dy ? 'lifted' : 'selection';
    this.#take({ kind, selection: { ...this.selection, dx, dy } });
  }

  /**
   * Makes a ghost of a pattern. One that is not pinned goes with the mouse.
   * @type {(pattern: Pattern, middle: Point, pinned: boolean) => void}
   */
  hold(pattern, middle, pinned) {
    const { w, h } = pattern.outline ?? sizeOf(pattern.cells);
    const ghost = { ...pattern, w, h, ...cornerFor({ w, h }, middle), pinned };
    this.#take({ kind: 'ghost', ghost });
  }

  /** @type {(middle: Point, pinned?: boolean) => void} */
  moveGhost(middle, pinned) {
    if (!this.ghost) return;
    const corner = cornerFor(this.ghost, middle);
    const ghost = { ...this.ghost, ...corner, pinned: pinned ?? this.ghost.pinned };
    this.#take({ kind: 'ghost', ghost });
  }

  /** @param {Cell[]} cells the ghost's new shape, about the same middle */
  reshapeGhost(cells) {
    const { ghost } = this;
    if (!ghost) return;
    const reshaped = { ...ghost, cells };
    delete reshaped.source;
    this.hold(reshaped, middleOf(ghost), ghost.pinned);
  }

  /** @type {(name: Transform, hexagonal?: boolean) => void} */
  transformGhost(name, hexagonal) {
    const { ghost } = this;
    if (ghost) this.reshapeGhost(transformed(ghost.cells, name, hexagonal));
  }

  /**
   * @param {Point | null} cell
   * @param {boolean} byHand whether the mouse moved, rather than the board under it
   */
  setHover(cell, byHand) {
    this.#hover = cell;
    if (cell && byHand) this.#caretLeads = false;
    if (cell && this.ghost?.pinned === false) this.moveGhost(cell);
    else this.changed.emit();
  }

  /** @param {Point | null} cell to which a ghost comes too */
  setCaret(cell) {
    this.#caret = cell;
    this.#caretLeads = cell !== null;
    if (cell && this.ghost) this.moveGhost(cell, true);
    else this.changed.emit();
  }

  /** @param {Hand} hand */
  #take(hand) {
    this.#hand = hand;
    this.changed.emit();
  }
}
