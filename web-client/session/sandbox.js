// One sandbox that the page is connected to: its Reset, and the copy of it that the page keeps.
//
// The copy is the first generation as it was last seen, the edits made since, and the rule. Reset
// and a restart use it alike: both go back to that generation, and set the rule and make the edits
// again there.
import { coalesce } from '../model/coalesce.js';
import { hasCode, UserError } from '../model/errors.js';
import { Signal } from '../model/signal.js';
import { generationSeeker } from './pace.js';
import { retryWhileLimited } from './retry.js';
import { describeReset, UNKEPT_TEXT } from './workshop-wording.js';

/** Exports are charged as reading. */
const EXPORT_MS = 1000;

/**
 * `set` says whether the changes will outlast the page.
 * @typedef {{readonly values: SandboxRecord, set(changes: Partial<SandboxRecord>): boolean}}
 *   StoredRecord
 */

export class Sandbox {
  /** The latest generation that this game has reached. */
  furthest = 0;

  /** `start` or `furthest` changed. */
  changed = new Signal();

  #scope;
  #session;
  #board;
  #notifier;
  #record;
  #seek;

  /** Rises with all that changes the cells or the rule, to tell when the copy is stale. */
  #version = 1;
  #keptVersion = 0;
  #hasWarned = false;

  /** @type {PatternFormat} of the copy: macrocell once this game has proved too large for RLE */
  #format = 'rle';

  /**
   * @param {Scope} scope
   * @param {Deps<'session' | 'edits' | 'notifier'> & {record: StoredRecord}} deps
   */
  constructor(scope, { session, edits, notifier, record }) {
    const { game } = session;
    this.#scope = scope;
    this.#session = session;
    this.#board = edits.board;
    this.#notifier = notifier;
    this.#record = record;
    this.#seek = generationSeeker({ session });

    const keepSoon = scope.throttle(EXPORT_MS, () => this.#mayKeep && Boolean(this.#keep()));
    let rule = '';
    scope.on(game.changed, () => {
      if (game.status && game.status.rule !== rule) {
        this.#version++;
        this.remember({ rule: game.status.rule });
      }
      rule = game.status?.rule ?? '';
      if (game.viewable) notifier.attempt(this.catchUp);
    });
    scope.on(game.countsChanged, () => {
      this.furthest = Math.max(this.furthest, game.generation);
      this.changed.emit();
    });
    scope.on(edits.board.sent, () => this.#version++);
    scope.on(edits.board.made, (edit) => this.#note(edit));
    scope.on(edits.board.settled, () => {
      this.#noteUndone();
      keepSoon();
    });
    scope.on(session.history.replaced, (message) => {
      this.#follow(message);
      notifier.attempt(this.catchUp);
    });
  }

  get record() {
    return this.#record.values;
  }

  /** The generation that Reset goes to. It is 0, unless a file or a rule says otherwise. */
  get start() {
    return this.record.start ?? 0;
  }

  /** @param {Partial<SandboxRecord>} changes */
  remember(changes) {
    if (!this.#record.set(changes)) this.#warn();
  }

  /** @param {number} generation at which it then stands */
  goTo(generation) {
    return generation <= this.start ? this.reset() : this.#seek(generation);
  }

  /** Goes back to the start, and makes there the edits that were made later. */
  reset = coalesce(async () => {
    const { history } = this.#session;
    const { generation: present } = await this.#session.request('stop', {});
    if (present === this.start) return;
    const { pattern, edits, unlogged, rule } = this.record;
    let lost = edits.filter(({ generation }) => generation > this.start);
    try {
      await history.send('rewind', { generation: this.start }, { quiet: !unlogged });
    } catch (error) {
      // A long history loses its beginning.
      if (!hasCode(error, 'out_of_range') || !pattern) throw error;
      await history.send('load', { pattern }, { quiet: true });
      lost = edits;
    }
    const again = lost.filter(({ undone }) => !undone);
    this.remember({ unmade: [...this.record.unmade, ...again], unsetRule: rule, unlogged: false });
    await this.catchUp();
    if (again.length > 0) this.#notifier.info(describeReset(again.length, this.start));
  });

  /**
   * Learns where the game starts, copies it if it is there, and sets the rule and makes the edits
   * that wait. If the connection drops, the next one goes on.
   */
  catchUp = coalesce(async () => {
    try {
      if (this.record.start === undefined) {
        const epoch = this.#session.game.status?.epoch;
        const ack = await retryWhileLimited(this.#scope, () =>
          this.#session.request('history', {}),
        );
        // Another game has begun meanwhile, for which this runs again.
        if (epoch !== this.#session.game.status?.epoch) return;
        this.remember({ start: ack.oldest_generation });
        this.changed.emit();
      }
      await this.#keep();
      const { unsetRule: rule } = this.record;
      if (rule && rule !== this.#session.game.status?.rule) {
        await this.#redo(() => this.#session.request('rule', { rule }));
      }
      if (rule) this.remember({ unsetRule: undefined });
      while (!this.#scope.disposed && this.record.unmade.length > 0) {
        const [edit] = this.record.unmade;
        await this.#redo(() => this.#board.repeat(edit));
        this.remember({ unmade: this.record.unmade.slice(1) });
      }
    } catch (error) {
      if (!hasCode(error, 'offline', 'lost')) throw error;
    }
  });

  /** @param {() => Promise<unknown>} send a change, which is given up if it is refused */
  async #redo(send) {
    try {
      await retryWhileLimited(this.#scope, send);
    } catch (error) {
      if (!(error instanceof UserError) || hasCode(error, 'offline', 'lost')) throw error;
      this.#notifier.error(error.message);
    }
  }

  /** @param {Edit & EditAck} edit */
  #note(edit) {
    this.remember({ edits: [...this.record.edits, edit], edited: true });
  }

  #noteUndone() {
    const { edits } = this.record;
    const undone = edits.map((edit) => this.#board.isUndone(edit.seq) ?? edit.undone ?? false);
    if (edits.every((edit, i) => undone[i] === (edit.undone ?? false))) return;
    this.remember({ edits: edits.map((edit, i) => ({ ...edit, undone: undone[i] })) });
  }

  /** @param {ReplacedMessage} message */
  #follow({ kind, generation, authors }) {
    this.#version++;
    if (kind === 'rewind') {
      const firstDropped = Math.min(...authors.map((author) => author.first_seq));
      this.remember({ edits: this.record.edits.filter(({ seq }) => seq < firstDropped) });
    } else {
      this.furthest = generation;
      this.#format = 'rle';
      // A line that is restored has edits of its own, which this page cannot make again.
      this.remember({ start: undefined, edits: [], edited: true, unlogged: kind === 'restore' });
    }
  }

  get #mayKeep() {
    const { game } = this.#session;
    const isAtStart = game.generation === this.record.start && !game.status?.running;
    const isNew = this.#version !== this.#keptVersion;
    return game.viewable && isAtStart && isNew && this.#board.pending.size === 0;
  }

  #keep = coalesce(async () => {
    const { game } = this.#session;
    if (!this.#mayKeep) return;
    // Requests take effect in order, so the export has just the edits that are known by now.
    const [version, epoch, known] = [this.#version, game.status?.epoch, this.record.edits.length];
    try {
      const { pattern, generation } = await this.#export();
      if (epoch !== game.status?.epoch || generation !== this.start) return;
      this.#keptVersion = version;
      this.remember({ pattern, edits: this.record.edits.slice(known) });
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      if (error.code === 'rate_limited') this.#scope.after(error.retryMs, this.#keep);
      if (error.code !== 'too_large') return;
      this.#keptVersion = version;
      this.#warn();
    }
  });

  /** @returns {Promise<Ack<'export'>>} text that can go back to the server as one message */
  async #export() {
    const format = this.#format;
    try {
      const ack = await this.#session.request('export', { format });
      if (JSON.stringify(ack).length <= this.#session.game.maxMessageBytes) return ack;
      throw new UserError('too_large', UNKEPT_TEXT);
    } catch (error) {
      if (format === 'mc' || !hasCode(error, 'too_large')) throw error;
      this.#format = 'mc';
      return this.#export();
    }
  }

  #warn() {
    if (!this.#hasWarned) this.#notifier.error(UNKEPT_TEXT);
    this.#hasWarned = true;
  }
}
