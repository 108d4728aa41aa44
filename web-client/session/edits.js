// Sends the player's edits, and previews each one until the server answers.
import { previewMove } from '../model/editor.js';
import { rectOf } from '../model/geometry.js';
import { placedAt, toRle } from '../model/shapes.js';
import { Signal } from '../model/signal.js';

export class Edits {
  /** The server has accepted or refused an edit. */
  settled = new Signal();

  /** @type {Signal<{cell: Point, generation: number}>} a toggle brought a cell to life */
  toggledOn = new Signal();

  #session;
  #editor;
  #notifier;

  /** @param {Deps<'session' | 'editor' | 'notifier'>} deps */
  constructor({ session, editor, notifier }) {
    this.#session = session;
    this.#editor = editor;
    this.#notifier = notifier;
  }

  /** @param {Point} cell */
  async toggle(cell) {
    const editor = this.#editor;
    const cells = [[cell.x, cell.y]];
    const wasAlive = editor.showsAlive(cell, this.#session.board);
    const preview = wasAlive ? { dead: cells } : { alive: cells };
    if (editor.drafting) {
      editor.changeDraft(preview);
      return;
    }
    const { generation } = await this.#send('toggle', cell, preview);
    if (!wasAlive) this.toggledOn.emit({ cell, generation });
  }

  /** @param {Preview} stroke */
  async draw(stroke) {
    if (this.#editor.drafting) this.#editor.changeDraft(stroke);
    else await this.#send('set', stroke, stroke);
  }

  async undo() {
    if (this.#editor.drafting) this.#editor.stepDraft(-1);
    else await this.#send('undo', {});
  }

  async redo() {
    if (this.#editor.drafting) this.#editor.stepDraft(1);
    else await this.#send('redo', {});
  }

  /** A draft that is refused, or may have been lost, goes back into the player's hands. */
  async placeDraft() {
    const editor = this.#editor;
    const alive = editor.draft;
    editor.changeDraft({ dead: alive });
    try {
      await this.#send('set', { alive }, { alive });
    } catch (error) {
      editor.changeDraft({ alive });
      throw error;
    }
  }

  /**
   * A ghost that is refused goes back into the player's hands, unless they have taken another.
   * @param {boolean} [keep] whether the ghost stays for another copy
   */
  async placeGhost(keep) {
    const editor = this.#editor;
    const { ghost } = editor;
    if (!ghost) return;
    const alive = placedAt(ghost.cells, ghost);
    if (!keep) editor.set({ ghost: null });
    if (editor.drafting) {
      editor.changeDraft({ alive });
      return;
    }
    const pattern = toRle(ghost.cells, this.#session.game.rule);
    try {
      await this.#send('paste', { pattern, x: ghost.x, y: ghost.y }, { alive });
    } catch (error) {
      if (!editor.ghost) editor.set({ ghost });
      throw error;
    }
  }

  /** The page has no engine, so the server works out the ghost's next generation. */
  async advanceGhost() {
    const editor = this.#editor;
    const before = editor.ghost?.cells ?? [];
    const pattern = toRle(before, this.#session.game.rule);
    const { cells } = await this.#session.request('parse', { pattern, generations: 1 });
    // The ghost may have been turned, placed or dropped meanwhile.
    if (editor.ghost?.cells !== before) return;
    if (cells.length > 0) editor.reshapeGhost(cells);
    else this.#notifier.info('Nothing of this pattern is left in its next generation.');
  }

  /** @param {Rect} area */
  async erase(area) {
    await this.#send('erase', area, { erased: area });
  }

  /** @param {Rect} area */
  async fill(area) {
    await this.#send('fill', area, { erased: area });
  }

  /** @param {Rect} area */
  async crop(area) {
    await this.#send('crop', area);
  }

  /** Puts a dragged selection down. If that is refused, the selection goes back. */
  async moveSelection() {
    const editor = this.#editor;
    const from = editor.selection;
    if (!from || !editor.selectionMoved) return;
    const to = { ...from, x: from.x + from.dx, y: from.y + from.dy, dx: 0, dy: 0 };
    editor.set({ selection: to });
    try {
      await this.#send('move', from, previewMove(this.#session.board, from));
    } catch (error) {
      if (editor.selection === to) editor.set({ selection: { ...rectOf(from), dx: 0, dy: 0 } });
      throw error;
    }
  }

  /**
   * The ack follows the frame that shows the edit, so the preview can end without a flicker.
   * @template {keyof EditRequests} Type
   * @param {Type} type
   * @param {Fields<Type>} fields
   * @param {Preview} preview
   */
  async #send(type, fields, preview = {}) {
    const editor = this.#editor;
    editor.pending.add(preview);
    editor.changed.emit();
    try {
      return await this.#session.request(type, fields);
    } finally {
      editor.pending.delete(preview);
      this.settled.emit();
      editor.changed.emit();
    }
  }
}
