// Sends the player's edits, showing each at once and until the server answers.
import { rectOf, toRle } from '../model/geometry.js';

const MAX_PREVIEW_AREA = 250000;

export class Edits {
  #app;

  /** @param {App} app */
  constructor(app) {
    this.#app = app;
  }

  /** @type {(type: string, fields: object, preview?: Preview) => Promise<Message>} */
  async send(type, fields, preview = {}) {
    const { editor, socket, edited } = this.#app;
    editor.pending.add(preview);
    editor.changed.emit();
    try {
      return await socket.request(type, fields);
    } finally {
      editor.pending.delete(preview);
      edited.emit();
      editor.changed.emit();
    }
  }

  /** @param {Point} cell */
  async toggle(cell) {
    const { editor, board, sown } = this.#app;
    const cells = [[cell.x, cell.y]];
    const preview = editor.seesAlive(cell, board) ? { dead: cells } : { alive: cells };
    if (editor.drafting) return editor.changeDraft(preview);
    const { generation } = await this.send('toggle', cell, preview);
    if (preview.alive) sown.emit({ cell, generation });
  }

  /** @param {Preview} stroke */
  async draw(stroke) {
    const { editor } = this.#app;
    if (editor.drafting) editor.changeDraft(stroke);
    else await this.send('set', stroke, stroke);
  }

  /** @param {number} by -1 undoes, 1 redoes */
  async undo(by) {
    const { editor } = this.#app;
    if (editor.drafting) editor.stepDraft(by);
    else await this.send(by < 0 ? 'undo' : 'redo', {});
  }

  /** A draft that is refused, or perhaps lost, goes back into the player's hands. */
  async placeDraft() {
    const { editor } = this.#app;
    const alive = editor.draft;
    editor.changeDraft({ dead: alive });
    await this.send('set', { alive }, { alive }).catch((error) => {
      editor.changeDraft({ alive });
      throw error;
    });
  }

  /** @param {boolean} [keep] whether the ghost stays for another copy */
  async placeGhost(keep) {
    const { editor, game } = this.#app;
    const { ghost } = editor;
    if (!ghost) return;
    const alive = ghost.cells.map(([x, y]) => [ghost.x + x, ghost.y + y]);
    if (!keep) editor.set({ ghost: null });
    if (editor.drafting) return editor.changeDraft({ alive });
    const fields = { pattern: toRle(ghost.cells, game.rule), x: ghost.x, y: ghost.y };
    await this.send('paste', fields, { alive }).catch((error) => {
      if (!editor.ghost) editor.set({ ghost });
      throw error;
    });
  }

  async advanceGhost() {
    const { editor, game, socket, noticed } = this.#app;
    const before = editor.ghost?.cells ?? [];
    const { cells } = await socket.request('parse', {
      pattern: toRle(before, game.rule),
      generations: 1,
    });
    if (editor.ghost?.cells !== before) return;
    if (cells.length) editor.reshape(cells);
    else noticed.emit({ text: 'Nothing of this pattern is left in its next generation.' });
  }

  /** @type {(type: 'erase' | 'fill', area: Rect) => Promise<Message>} */
  replace(type, area) {
    return this.send(type, rectOf(area), { erased: rectOf(area) });
  }

  /** @type {(selection: Selected) => Preview} how the board looks with the selection put down */
  lifted(selection) {
    const { board } = this.#app;
    const { w, h, dx, dy } = selection;
    const cells = board.level === 0 && w * h <= MAX_PREVIEW_AREA ? board.pixelsIn(selection) : [];
    return {
      erased: rectOf(selection),
      alive: cells.map(([x, y, color]) => [x + dx, y + dy, color]),
    };
  }

  async moveSelection() {
    const { editor } = this.#app;
    const from = editor.selection;
    if (!from || !(from.dx || from.dy)) return;
    const to = { ...from, x: from.x + from.dx, y: from.y + from.dy, dx: 0, dy: 0 };
    editor.set({ selection: to });
    await this.send('move', from, this.lifted(from)).catch((error) => {
      if (editor.selection === to) editor.set({ selection: { ...from, dx: 0, dy: 0 } });
      throw error;
    });
  }
}
