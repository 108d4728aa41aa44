// Applies what is in hand to the editor's target, and gives it back if that is refused.
import { applyChange, moveChange, transformArea, transformHexagons } from '../model/changes.js';
import { Clip } from '../model/clip.js';
import { hasCode } from '../model/errors.js';
import { middleOf, rectOf } from '../model/geometry.js';
import { alternates, isMap } from '../model/rule-text.js';
import { Signal } from '../model/signal.js';
import { BoardTarget } from './board-target.js';

const MAP_TEXT = 'A MAP rule may tell directions apart, so turned cells may behave differently.';

export class Edits {
  /** @type {Signal<Ghost>} a ghost was refused, as it has states that the board's rule lacks */
  statesRefused = new Signal();

  #session;
  #editor;
  #notifier;
  #aim;

  /** @type {number | null} the board's `depth` when the draft was discarded */
  #discardDepth = null;

  /** @param {Deps<'session' | 'editor' | 'notifier'> & Partial<Deps<'aim'>>} deps */
  constructor({ session, editor, notifier, aim }) {
    this.#aim = aim;
    this.#session = session;
    this.#editor = editor;
    this.#notifier = notifier;
    this.board = new BoardTarget({ session });
  }

  /** @returns {Target} what every tool acts on */
  get target() {
    return this.#editor.drafting ? this.#editor.draft : this.board;
  }

  /** @param {Point} cell */
  showsAlive(cell) {
    return Boolean(this.target.peek({ ...cell, w: 1, h: 1 })?.population);
  }

  /** Puts down the ghost, else the lifted selection, else the draft. */
  async place() {
    const { placeable } = this.#editor;
    if (placeable === 'ghost') await this.placeGhost();
    else if (placeable === 'lifted') await this.putDown();
    else if (placeable === 'draft') await this.#placeDraft();
  }

  /** @param {boolean} [keep] whether the ghost stays for another copy */
  async placeGhost(keep) {
    const editor = this.#editor;
    const { ghost } = editor;
    if (!ghost) return;
    const timing = this.#aim?.timing;
    // A second copy must not erase the first.
    if (keep) editor.hold({ ...ghost, replaces: undefined }, middleOf(ghost), ghost.pinned);
    else editor.release();
    try {
      await (timing ? this.board.pasteAt(ghost, timing) : this.target.paste(ghost));
    } catch (error) {
      if (editor.holding === 'empty') {
        // One that was aimed stays on its line, wherever the mouse has gone since.
        const pinned = ghost.pinned || Boolean(timing);
        editor.hold(ghost, (!pinned && editor.hover) || middleOf(ghost), pinned);
      }
      if (!hasCode(error, 'states')) throw error;
      this.statesRefused.emit(ghost);
    }
  }

  /**
   * A stroke that the board's rules refuse is kept: as a draft or, if it erases, to try again.
   * @param {Change} stroke
   * @param {Target} target
   */
  async draw(stroke, target = this.target) {
    try {
      await target.set(stroke);
    } catch (error) {
      if (!hasCode(error, 'fair_play')) throw error;
      if (stroke.alive) {
        this.#editor.setDrafting(true);
        this.#editor.draft.set(stroke);
        this.#notifier.refusal(`${error.message} Your stroke is kept as a draft.`);
      } else {
        const again = { label: 'Try again', run: () => this.draw(stroke, target) };
        this.#notifier.refusal(error.message, error.retryMs > 0 ? again : undefined);
      }
    }
  }

  /** How many cells placing what is in hand would change, were it to land on empty ones. */
  get cost() {
    const { placeable, drafting, ghost, selection, draft } = this.#editor;
    if (placeable === 'draft') return draft.size;
    if (drafting) return 0;
    if (ghost) return ghost.outline?.population ?? ghost.cells.length;
    if (!selection || placeable !== 'lifted') return 0;
    // Each cell that does not land where another was is one death and one birth.
    const cells = this.board.peek(selection)?.cells ?? [];
    const held = new Set(cells.map(([x, y]) => `${x} ${y}`));
    return (
      2 * cells.filter(([x, y]) => !held.has(`${x + selection.dx} ${y + selection.dy}`)).length
    );
  }

  /** The page has no engine, so the server works out the ghost's next generation. */
  async advanceGhost() {
    const editor = this.#editor;
    const before = editor.ghost?.cells ?? [];
    // Where two rules take turns, a pattern is at home only in every other generation.
    const generations = alternates(this.#session.game.rule) ? 2 : 1;
    const ack = await this.#session.request('parse', { ...this.board.spell(before), generations });
    const cells = 'cells' in ack ? ack.cells : [];
    // The ghost may have been turned, placed or dropped meanwhile.
    if (editor.ghost?.cells !== before) return;
    if (cells.length > 0) editor.reshapeGhost(cells);
    else this.#notifier.info('Nothing of this pattern is left in its next generation.');
  }

  /** Moves a lifted selection's cells to where they are shown. */
  async putDown() {
    const { selection, area, holding } = this.#editor;
    if (!selection || !area || holding !== 'lifted') return;
    await this.#reselect(area, () => this.target.move(selection));
  }

  /**
   * Edits the selection where it is shown, which means putting it down first if it is lifted.
   * @template T
   * @param {(target: Target, area: Rect) => T} edit
   */
  async onSelection(edit) {
    const { target } = this;
    const { area, holding } = this.#editor;
    if (!area) return undefined;
    if (holding === 'lifted') await this.putDown();
    return edit(target, area);
  }

  /**
   * Turns or flips the ghost, or the selected cells in place.
   * @param {Transform} name
   */
  async transform(name) {
    const { hexagonal, rule } = this.#session.game;
    if (isMap(rule)) this.#notifier.info(MAP_TEXT);
    this.#editor.transformGhost(name, hexagonal);
    await this.onSelection(async (target, area) => {
      const clip = hexagonal ? (target.peek(area) ?? (await target.read(area))) : null;
      if (clip?.population === 0) return undefined;
      const { to, convert } = clip
        ? transformHexagons(clip.cells, name)
        : transformArea(area, name);
      return this.#reselect(to, () => target.replace(area, convert));
    });
  }

  /** @returns {Clip | null} the cells that the selection shows, if the page has them */
  peekSelection() {
    const clips = this.#selectedAreas().map((area) => this.target.peek(area));
    return clips.every((clip) => clip !== null) ? shownIn(this.#editor.selection, clips) : null;
  }

  /** The same, from the server if need be. */
  async readSelection() {
    const { selection } = this.#editor;
    const clips = this.#selectedAreas().map((area) => this.target.read(area));
    return shownIn(selection, await Promise.all(clips));
  }

  discardDraft() {
    const { draft } = this.#editor;
    this.#editor.setDrafting(false);
    if (draft.size === 0) return;
    draft.set({ dead: draft.cells });
    this.#discardDepth = this.board.depth;
    this.#notifier.info('The draft was discarded. Undo brings it back.');
  }

  async undo() {
    const editor = this.#editor;
    if (editor.holding === 'lifted') return editor.shiftSelection(0, 0);
    if (editor.drafting) return editor.draft.undo();
    if (this.board.waiting.size > 0) return this.board.withdraw();

    const discardDepth = editor.draft.size === 0 ? this.#discardDepth : null;
    if (discardDepth === null || this.board.depth > discardDepth) {
      try {
        await this.board.undo();
        return;
      } catch (error) {
        // If the later edits are out of reach, the discarded draft is next.
        if (discardDepth === null || !hasCode(error, 'conflict', 'out_of_range')) throw error;
      }
    }
    this.#discardDepth = null;
    editor.setDrafting(true);
    editor.draft.undo();
  }

  /** A draft that is refused, or may have been lost, comes back. */
  async #placeDraft() {
    const editor = this.#editor;
    const alive = editor.draft.cells;
    editor.draft.reset();
    editor.setDrafting(false);
    this.#discardDepth = null;
    try {
      await this.board.set({ alive });
    } catch (error) {
      editor.setDrafting(true);
      editor.draft.set({ alive });
      throw error;
    }
  }

  /**
   * Selects where an edit takes the selected cells, and goes back if it is refused.
   * @type {(to: Rect, edit: () => unknown) => Promise<void>}
   */
  async #reselect(to, edit) {
    const editor = this.#editor;
    const before = editor.selection;
    editor.select(to);
    const after = editor.selection;
    try {
      await edit();
    } catch (error) {
      if (editor.selection === after) editor.select(before);
      throw error;
    }
  }

  /** @returns {Rect[]} where the selection is shown and, if it is lifted, where it came from */
  #selectedAreas() {
    const { selection, area, holding } = this.#editor;
    if (!selection || !area) return [];
    return holding === 'lifted' ? [area, rectOf(selection)] : [area];
  }
}

/** @type {(selection: SelectedArea | null, clips: Clip[]) => Clip} */
function shownIn(selection, [beneath = Clip.of([]), lifted]) {
  if (!selection || !lifted) return beneath;
  return Clip.of(applyChange(beneath.cells, moveChange(selection, lifted)), lifted.generation);
}
