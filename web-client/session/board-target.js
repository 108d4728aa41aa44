// A board as the editor's target: sends each edit, and previews it until it is answered.
import { applyChange, moveChange } from '../model/changes.js';
import { Clip } from '../model/clip.js';
import { MAX_LISTED_CELLS } from '../model/draft.js';
import { hasCode, UserError } from '../model/errors.js';
import { cellsOf, contains, covers, rectOf } from '../model/geometry.js';
import { makeCell, placedAt, statesIn, toRle } from '../model/shapes.js';
import { Signal } from '../model/signal.js';
import { UndoLog } from './undo-log.js';
import { STATES_TEXT } from './wording.js';

/** Listing more cells than this would hold up the page, so the server is asked instead. */
const MAX_PEEKED_CELLS = 250_000;

/** The most cells that an edit names just to be sure that they are dead. */
const MAX_SWEPT_CELLS = 10_000;
const MAX_TRIES = 5;

const TOO_FAST_TEXT = 'The board is running too fast for that, so its cells were left as they are.';
const TOO_MANY_TEXT = 'That is too many cells to turn in place. Cut them, and turn what you paste.';

/** @param {Cell[]} [cells] */
const withoutStates = (cells) => cells?.map(([x, y]) => [x, y]);

/** @param {Cell[]} [cells] */
function byState(cells) {
  const dying = cells?.filter((cell) => cell.length > 2);
  return dying?.length
    ? { alive: cells?.filter((cell) => cell.length === 2), dying }
    : { alive: cells };
}

/** @implements {Target} */
export class BoardTarget {
  /** @type {Set<Change>} edits sent and not yet answered, oldest first */
  pending = new Set();

  /** How many edits have been sent, and neither refused nor undone. */
  depth = 0;

  /** An edit was sent. */
  sent = new Signal();

  /** The server has accepted or refused an edit. */
  settled = new Signal();

  /** @type {Signal<{cell: Point, generation: number}>} a toggle brought a cell to life */
  toggledOn = new Signal();

  /** @type {Signal<Edit & EditAck>} an edit was accepted, and `repeat` would make it again */
  made = new Signal();

  /** @type {Set<WaitingPaste>} those that the server is holding until their generation */
  waiting = new Set();
  waitingChanged = new Signal();

  #session;
  #undoLog;

  /** @type {{state: string, clip: Clip} | null} the latest export, and what it was an export of */
  #lastRead = null;

  /** @type {Promise<unknown>} the latest `replace` */
  #replaced = Promise.resolve();

  /** @param {Deps<'session'>} deps */
  constructor({ session }) {
    this.#session = session;
    this.#undoLog = new UndoLog({ session });
  }

  /** @param {Rect} area */
  peek(area) {
    const { board, game } = this.#session;
    const isFew = Math.min(area.w * area.h, game.population) <= MAX_PEEKED_CELLS;
    if (board.level > 0 || !covers(board.view, area) || !isFew) {
      const isFresh = this.pending.size === 0 && this.#lastRead?.state === this.#stateOf(area);
      return (isFresh && this.#lastRead?.clip) || null;
    }
    const confirmed = board.pixelsIn(area).map(([x, y, , state]) => makeCell(x, y, state));
    const shown = [...this.pending].reduce(applyChange, confirmed);
    const cells = shown.filter(([x, y]) => contains(area, x, y));
    return Clip.of(cells, board.generation);
  }

  /** @param {Rect} area */
  async read(area) {
    const state = this.#stateOf(area);
    const clip = Clip.exported(await this.#session.request('export', rectOf(area)));
    this.#lastRead = { state, clip };
    return clip;
  }

  /** @param {Point} cell */
  async toggle(cell) {
    const cells = [[cell.x, cell.y]];
    const wasAlive = this.peek({ ...cell, w: 1, h: 1 })?.population;
    const preview = wasAlive ? { dead: cells } : { alive: cells };
    const { generation } = await this.#send('toggle', cell, preview, {
      type: 'set',
      fields: preview,
    });
    if (!wasAlive) this.toggledOn.emit({ cell, generation });
  }

  /** @param {Change} change */
  set({ alive, dead }) {
    return this.#send('set', { ...byState(alive), dead: withoutStates(dead) }, { alive, dead });
  }

  /** @param {Point & Omit<Pattern, 'name'>} pattern */
  async paste({ cells, outline, source, replaces, x, y }) {
    const fields = { ...((outline && source) || this.spell(cells)), x, y };
    const preview = { alive: placedAt(cells, { x, y }) };
    if (!replaces) return this.#send('paste', fields, preview);
    const erase = () => this.#request('erase', replaces);
    const add = () => this.#request('paste', fields);
    return this.#change(1, { ...preview, erased: replaces }, () =>
      this.#undoLog.editPair(erase, add),
    );
  }

  /**
   * Has the server hold a paste until its generation. It is logged only once it has landed, so that
   * no other edit or undo waits for it.
   * @type {(ghost: Ghost, timing: Timing) => Promise<void>}
   */
  async pasteAt(ghost, timing) {
    const fields = { ...this.spell(ghost.cells), x: ghost.x, y: ghost.y };
    const paste = { ...ghost, timing };
    this.waiting.add(paste);
    this.waitingChanged.emit();
    try {
      const ack = await this.#request('paste', { ...fields, ...timing }, { type: 'paste', fields });
      await this.#change(1, {}, () => this.#undoLog.edit(async () => ack));
    } finally {
      this.waiting.delete(paste);
      this.waitingChanged.emit();
    }
  }

  /** Makes the pastes that are waiting fail as `cancelled`. */
  async withdraw() {
    await this.#session.request('withdraw', {});
  }

  /** @param {Edit} edit one that was made before, perhaps at another generation */
  repeat({ type, fields }) {
    return this.#send(type, { ...fields, if_generation: undefined });
  }

  /** @type {UndoLog['isUndone']} */
  isUndone(seq) {
    return this.#undoLog.isUndone(seq);
  }

  /**
   * A shape as a pattern in the board's rule.
   * @param {Cell[]} cells
   */
  spell(cells) {
    const { game } = this.#session;
    if (statesIn(cells) > game.states) throw new UserError('states', STATES_TEXT);
    return { pattern: toRle(cells, game.rule) };
  }

  /** @param {Rect} area */
  erase(area) {
    return this.#send('erase', area, { erased: area });
  }

  /** @param {Rect} area */
  fill(area) {
    return this.#send('fill', area, { erased: area });
  }

  /** @param {Rect} area */
  crop(area) {
    return this.#send('crop', area);
  }

  /** @param {SelectedArea} selection */
  move(selection) {
    return this.#send('move', selection, moveChange(selection, this.peek(selection)));
  }

  /** @type {Target['replace']} */
  replace(area, convert) {
    // Each must read what the one before it has written.
    const run = () => (convert ? this.#replace(area, convert) : this.#cut(area));
    const replaced = this.#replaced.then(run, run);
    this.#replaced = replaced;
    return replaced;
  }

  undo() {
    return this.#change(-1, {}, () => this.#undoLog.undo());
  }

  redo() {
    return this.#change(1, {}, () => this.#undoLog.redo());
  }

  /**
   * The edit holds only for the generation that was read. If a tick comes between, both are redone.
   * @type {(area: Rect, convert: (cells: Cell[]) => Cell[]) => Promise<Clip>}
   */
  async #replace(area, convert) {
    let clip = this.peek(area) ?? (await this.read(area));
    for (let tries = 1; clip.population > 0; tries++) {
      try {
        await this.#convert(area, clip, convert);
        break;
      } catch (error) {
        if (!hasCode(error, 'conflict')) throw error;
        if (tries === MAX_TRIES) throw new UserError('conflict', TOO_FAST_TEXT);
      }
      clip = await this.read(area);
    }
    return clip;
  }

  /** @param {Rect} area */
  async #cut(area) {
    const shown = this.peek(area);
    if (shown?.population === 0) return shown;
    const fields = { ...area, copy: true };
    const { pattern = '', generation } = await this.#send('erase', fields, { erased: area });
    return Clip.exported({ pattern, generation });
  }

  /** @type {(area: Rect, clip: Clip, convert: (cells: Cell[]) => Cell[]) => Promise<unknown>} */
  async #convert(area, clip, convert) {
    if (2 * clip.population > MAX_LISTED_CELLS) throw new UserError('too_large', TOO_MANY_TEXT);
    const alive = convert(clip.cells);
    // Sweeping the whole area is right at any generation, however fast they come.
    const sweeps = this.#session.game.status?.running && area.w * area.h <= MAX_SWEPT_CELLS;
    const removal = sweeps
      ? { dead: cellsOf(area) }
      : { dead: withoutStates(clip.cells), if_generation: clip.generation };
    return this.#send('set', { ...removal, ...byState(alive) }, { alive, erased: area });
  }

  /** @param {Rect} area */
  #stateOf({ x, y, w, h }) {
    const { board, game } = this.#session;
    return [x, y, w, h, board.version, game.generation, game.population].join();
  }

  /**
   * @template {keyof EditRequests} Type
   * @param {Type} type
   * @param {Fields<Type>} fields
   * @param {Change} preview
   * @param {Edit} [edit] as for `#request`
   */
  #send(type, fields, preview = {}, edit) {
    const send = () => this.#request(type, fields, edit);
    return this.#change(1, preview, () => this.#undoLog.edit(send));
  }

  /**
   * @template {keyof EditRequests} Type
   * @param {Type} type
   * @param {Fields<Type>} fields
   * @param {Edit} edit that would have the same effect at another generation
   */
  async #request(type, fields, edit = { type, fields }) {
    const ack = await this.#session.request(type, fields);
    this.made.emit({ ...edit, seq: ack.seq, generation: ack.generation });
    return ack;
  }

  /**
   * The ack follows the frame that shows the edit, so the preview can end without a flicker.
   * @type {<T>(step: number, preview: Change, send: () => Promise<T>) => Promise<T>}
   */
  async #change(step, preview, send) {
    this.depth += step;
    this.pending.add(preview);
    this.sent.emit();
    try {
      return await send();
    } catch (error) {
      this.depth -= step;
      throw error;
    } finally {
      this.#lastRead = null;
      this.pending.delete(preview);
      this.settled.emit();
    }
  }
}
