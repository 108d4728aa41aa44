// Undo and redo on the shared board, within a generation and after it.
//
// The server's `undo` and `redo` last only for a generation, and are themselves edits in its
// journal. So this logs all that the player has put in the journal. To take back an edit later, it
// retracts that edit and all of the player's since. Those cancel out, but an `undo` among them
// could otherwise write the retracted cells again.
import { hasCode, UserError } from '../model/errors.js';

/** Fewer than one `retract` may name, and than a burst of requests could find to be gone. */
const MAX_ENTRIES = 150;

/**
 * @typedef {object} Entry
 * @property {number} seq
 * @property {number} generation
 * @property {number} origin the seq of the edit that it makes, undoes or redoes; 0 if that is
 *   from before the log began
 * @property {boolean} undoes
 * @property {boolean} [continues] the edit before it, so that the two are undone together
 * @property {boolean} [retracted] by this log, or as the server has said
 * @property {boolean} [gone] from the present line of history, as after a rewind
 */

/** @param {Entry[]} entries */
const seqsOf = (entries) => entries.map(({ seq }) => seq);

export class UndoLog {
  #session;

  /** @type {Entry[]} oldest first */
  #entries = [];

  /** @type {(({undo: Entry} | {retracted: Entry[]}) & {continued?: boolean})[]} latest last */
  #undone = [];

  /** Whose edits those are. A board that was started afresh may know the player by another id. */
  #player = 0;

  /** @type {Promise<unknown>} settles when all that was asked for so far has been answered */
  #idle = Promise.resolve();

  /** @type {Promise<unknown> | null} the same for the last undo or redo, while it is unanswered */
  #moving = null;

  /** @param {Deps<'session'>} deps */
  constructor({ session }) {
    this.#session = session;
    session.history.replaced.on((message) => this.#follow(message));
  }

  /**
   * Sends an edit. It waits only for an undo or redo before it, which must not take it for theirs.
   * @template {EditAck} Reply
   * @param {() => Promise<Reply>} send
   */
  edit(send) {
    const run = async () => {
      const ack = await send();
      this.#add(ack, ack.seq, false);
      this.#undone = [];
      return ack;
    };
    return this.#track(this.#moving ? this.#moving.then(run) : run());
  }

  /**
   * Sends two edits that count as one. Nothing of the player's comes between them, and the first is
   * undone if the second is refused.
   * @type {(first: () => Promise<EditAck>, second: () => Promise<EditAck>) => Promise<void>}
   */
  editPair(first, second) {
    return this.#queue(async () => {
      const begun = await first();
      this.#add(begun, begun.seq, false);
      try {
        const ended = await second();
        this.#add(ended, ended.seq, false).continues = true;
      } catch (error) {
        await this.#undo();
        throw error;
      } finally {
        this.#undone = [];
      }
    });
  }

  undo() {
    return this.#queue(async () => {
      const origin = this.#latestDone()?.origin;
      const isPair = this.#entries.find(({ seq }) => seq === origin)?.continues;
      await this.#undo();
      if (!isPair) return;
      await this.#undo();
      this.#undone[this.#undone.length - 1].continued = true;
    });
  }

  redo() {
    return this.#queue(async () => {
      const isPair = this.#undone.at(-1)?.continued;
      await this.#redo();
      if (isPair) await this.#redo();
    });
  }

  /**
   * @param {number} seq of an edit
   * @returns {boolean | undefined} undefined if it is not in the log
   */
  isUndone(seq) {
    if (!this.#entries.some((entry) => entry.seq === seq)) return undefined;
    return !this.#done.some(({ origin }) => origin === seq);
  }

  async #undo() {
    // With nothing logged, the server may still know of an edit from before the page was loaded.
    const latest = this.#latestDone();
    const ack = this.#mayBeOnServer(latest) && (await this.#try('undo', {}));
    if (ack) {
      this.#undone.push({ undo: this.#add(ack, latest?.origin ?? 0, true) });
      return;
    }
    for (let done = latest; done; done = this.#latestDone()) {
      const retracted = await this.#retractFrom(done.origin);
      if (!retracted) continue;
      this.#undone.push({ retracted });
      return;
    }
    throw new UserError('conflict', 'There is nothing to undo.');
  }

  async #redo() {
    const latest = this.#undone.at(-1) ?? { undo: undefined };
    const ack =
      'undo' in latest && this.#mayBeOnServer(latest.undo) && (await this.#try('redo', {}));
    if (ack) {
      this.#add(ack, latest.undo?.origin || ack.seq, false);
      this.#undone.pop();
      return;
    }
    for (let undone; (undone = this.#undone.at(-1));) {
      const isRedone = await ('undo' in undone
        ? this.#retractUndo(undone.undo)
        : this.#reinstate(undone.retracted));
      this.#undone.pop();
      if (isRedone) return;
    }
    throw new UserError('conflict', 'There is nothing to redo.');
  }

  /** @param {Entry} undo */
  async #retractUndo(undo) {
    while (this.#standing.includes(undo)) {
      if (await this.#retractFrom(undo.seq)) return true;
    }
    return false;
  }

  /**
   * Retracts the entries from `first` on. If the server lacks any, it is taken to be the last, as
   * a rewind would leave it, and null is given.
   * @param {number} first
   */
  async #retractFrom(first) {
    const entries = this.#standing.filter(({ seq }) => seq >= first);
    if (!(await this.#try('retract', { seqs: seqsOf(entries) }))) {
      entries[entries.length - 1].retracted = true;
      return null;
    }
    for (const entry of entries) entry.retracted = true;
    return entries;
  }

  /** @param {Entry[]} retracted */
  async #reinstate(retracted) {
    const entries = retracted.filter(({ gone }) => !gone);
    if (entries.length === 0 || !(await this.#try('reinstate', { seqs: seqsOf(entries) }))) {
      return false;
    }
    for (const entry of entries) entry.retracted = false;
    return true;
  }

  get #standing() {
    return this.#entries.filter(({ retracted, gone }) => !retracted && !gone);
  }

  #latestDone() {
    return this.#done.at(-1);
  }

  /** The entries that made or redid the edits which have not been undone. */
  get #done() {
    const done = [];
    for (const entry of this.#standing) {
      if (!entry.undoes) done.push(entry);
      else if (done.at(-1)?.origin === entry.origin) done.pop();
    }
    return done;
  }

  /** @param {Entry | undefined} entry */
  #mayBeOnServer(entry) {
    return !entry || entry.generation === this.#session.game.generation;
  }

  /** @type {(ack: EditAck, origin: number, undoes: boolean) => Entry} */
  #add({ seq, generation }, origin, undoes) {
    this.#checkPlayer();
    const entry = { seq, generation, origin, undoes };
    this.#entries.push(entry);
    if (this.#entries.length > MAX_ENTRIES) {
      // An edit's undos and redos are of no use without it.
      const [oldest, ...rest] = this.#entries;
      this.#entries = rest.filter((each) => each.origin !== oldest.origin);
    }
    return entry;
  }

  #checkPlayer() {
    const { id } = this.#session.game.you;
    if (id === this.#player) return;
    this.#player = id;
    this.#entries = [];
    this.#undone = [];
  }

  /**
   * Notes what is known to be gone, which saves asking. After a restore anything may stand again.
   * @param {ReplacedMessage} message
   */
  #follow({ kind, generation, authors }) {
    const firstDropped = authors.find(({ id }) => id === this.#player)?.first_seq ?? Infinity;
    for (const entry of this.#entries) {
      if (kind === 'restore') entry.gone = entry.retracted = false;
      else if (['clear', 'load', 'end_season'].includes(kind)) entry.gone = true;
      else if (kind === 'rewind') {
        entry.gone ||= entry.generation > generation || entry.seq >= firstDropped;
      }
    }
  }

  /**
   * Gives null for a `conflict`, which means that the server has no such edit.
   * @template {'undo' | 'redo' | 'retract' | 'reinstate'} Type
   * @param {Type} type
   * @param {Fields<Type>} fields
   */
  async #try(type, fields) {
    try {
      return await this.#session.request(type, fields);
    } catch (error) {
      if (hasCode(error, 'conflict')) return null;
      throw error;
    }
  }

  /** @param {() => Promise<void>} move which needs the acks of all before it */
  #queue(move) {
    const result = this.#track(
      this.#idle.then(() => {
        this.#checkPlayer();
        return move();
      }),
    );
    const moving = this.#idle.then(() => {
      if (this.#moving === moving) this.#moving = null;
    });
    this.#moving = moving;
    return result;
  }

  /** @type {<T>(result: Promise<T>) => Promise<T>} */
  #track(result) {
    this.#idle = Promise.allSettled([this.#idle, result]).then(() => {});
    return result;
  }
}
