// A revert that an owner is preparing: what it would do, and which later edits go with it.
import { coalesce } from '../model/coalesce.js';
import { UserError } from '../model/errors.js';
import { Signal } from '../model/signal.js';

const PICTURE_PIXELS = 160;

/** Leaving out a repair can uncover another. Each round replays the game, so they are limited. */
const MAX_REPAIR_ROUNDS = 8;

export class RevertPlan {
  /** @type {Ack<'revert'> | null} the latest preview */
  outcome = null;

  /** Whether that preview is of the plan as it now is. */
  isCurrent = false;

  /** @type {Map<number, EditRecord>} the later edits to leave out too, by seq */
  leftOut = new Map();

  changed = new Signal();

  #session;
  #edits;

  /**
   * @param {Deps<'session'>} deps
   * @param {{players: number[], since?: number}} edits those to revert
   */
  constructor({ session }, edits) {
    this.#session = session;
    this.#edits = edits;
  }

  /** The edits to decide about, oldest first. One that is left out no longer conflicts. */
  get choices() {
    const kept = (this.outcome?.edits ?? []).filter(({ seq }) => !this.leftOut.has(seq));
    return [...kept, ...this.leftOut.values()].sort((a, b) => a.seq - b.seq);
  }

  /** The repairs that are still kept. */
  get repairs() {
    return this.choices.filter(({ seq, repair }) => repair && !this.leftOut.has(seq));
  }

  async preview() {
    this.isCurrent = false;
    this.changed.emit();
    await this.#fetch();
    this.isCurrent = true;
    this.changed.emit();
  }

  /** @type {(edit: EditRecord, leaveOut: boolean) => Promise<void>} */
  choose(edit, leaveOut) {
    if (leaveOut) {
      this.leftOut.set(edit.seq, edit);
    } else {
      // It stays among the choices until the next preview has said whether it conflicts.
      this.leftOut.delete(edit.seq);
      if (!this.choices.some(({ seq }) => seq === edit.seq)) this.outcome?.edits.push(edit);
    }
    return this.preview();
  }

  async leaveOutRepairs() {
    for (let round = 0; round < MAX_REPAIR_ROUNDS && this.repairs.length > 0; round++) {
      for (const edit of this.repairs) this.leftOut.set(edit.seq, edit);
      await this.preview();
    }
  }

  /**
   * Reverts, and leaves the board running. The ban comes first, so that no edit slips in after.
   * @param {Fields<'ban'>} [ban]
   * @returns {Promise<number>} how many edits conflict that the preview did not show
   */
  async apply(ban) {
    if (ban) await this.#session.request('ban', ban);
    try {
      const { conflicts } = await this.#session.history.send('revert', this.#fields);
      const shown = new Set(this.outcome?.conflicts);
      return conflicts.filter((seq) => !shown.has(seq)).length;
    } catch (error) {
      if (!ban || !(error instanceof UserError)) throw error;
      throw new UserError(error.code, `They are banned, but not reverted. ${error.message}`);
    }
  }

  get #fields() {
    const seqs = this.leftOut.size > 0 ? [...this.leftOut.keys()] : undefined;
    return { ...this.#edits, seqs, live: true };
  }

  #fetch = coalesce(async () => {
    const fields = { ...this.#fields, preview: true, size: PICTURE_PIXELS };
    this.outcome = await this.#session.request('revert', fields);
  });
}
