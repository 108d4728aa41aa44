// Replaces the game with an earlier or a new one: asks first, tells of it, and offers a way back.
import { coalesce } from '../model/coalesce.js';
import { hasCode } from '../model/errors.js';
import { Signal } from '../model/signal.js';
import { describeReplaced, describeReplacement, describeRewind } from './history-wording.js';

/** The most `authors` that an ack lists. */
const MAX_AUTHORS = 10;

/** A press that had to wait longer than this would take effect as a surprise. */
const MAX_WAIT_MS = 3000;

/** @type {Dropped} */
const NOTHING = { dropped: 0, authors: [] };

export class GameHistory {
  /** @type {Signal<ReplacedMessage>} someone has replaced the present */
  replaced = new Signal();

  #scope;
  #session;
  #notifier;

  /** How many of this page's own replacements are unanswered. */
  #underWay = 0;

  /** Presses of Step back that have not been acted on. */
  #steps = 0;

  /**
   * @param {Scope} scope
   * @param {Deps<'session' | 'notifier'>} deps
   */
  constructor(scope, { session, notifier }) {
    this.#scope = scope;
    this.#session = session;
    this.#notifier = notifier;
  }

  /** @param {ReplacedMessage} message */
  receive(message) {
    this.replaced.emit(message);
    // The player's own is told at its ack, which has the way back.
    const isOwn = message.player === this.#session.game.you.id && this.#underWay > 0;
    const { kind } = message;
    // The end of a season is told by whatever can show its standings.
    if (!isOwn && kind !== 'end_season') this.#announce({ ...message, kind });
  }

  /**
   * Starts another game, once the player has agreed if others are here.
   * @template {'clear' | 'load' | 'restore'} Type
   * @param {Type} type
   * @param {Fields<Type>} fields
   * @param {string} [title] of the save that is restored
   * @returns {Promise<boolean>} whether it was done
   */
  async replace(type, fields, title) {
    const question = describeReplacement(type, fields, this.#others, title);
    if (this.#others !== 0 && !(await this.#notifier.confirm(question))) return false;
    await this.send(type, fields);
    return true;
  }

  /**
   * Rewinds, once the player has agreed if others are here or an edit would be set aside.
   * @param {Moment} moment
   * @param {string} when the moment in words
   */
  async rewind(moment, when) {
    if (await this.#agreesToRewind(moment, when, this.#others)) await this.send('rewind', moment);
  }

  /** Asks only if an edit would be set aside. Presses that come meanwhile go as one rewind. */
  stepBack() {
    this.#steps++;
    return this.#takeSteps();
  }

  /**
   * Sends a replacement without asking.
   * @template {keyof ReplaceRequests} Type
   * @param {Type} type
   * @param {Fields<Type>} fields
   * @param {{quiet?: boolean}} [options] whether the caller tells the player instead
   */
  async send(type, fields, { quiet } = {}) {
    const { game } = this.#session;
    this.#underWay++;
    const ack = await this.#session.request(type, fields).finally(() => this.#underWay--);
    const { saved, generation, dropped, authors } = ack;
    // Going back is routine in a sandbox.
    if (quiet || (game.sandbox && type === 'rewind' && dropped === 0)) return ack;
    const { id: player, name } = game.you;
    const takeBack =
      saved && (type === 'rewind' || game.may('owner'))
        ? { label: 'Take back', run: () => this.replace('restore', { name: saved }) }
        : undefined;
    this.#announce({ kind: type, player, name, generation, dropped, authors }, takeBack);
    return ack;
  }

  /** Until the first frame nobody is counted, not even the player, and this is -1. */
  get #others() {
    return this.#session.people.online - 1;
  }

  #takeSteps = coalesce(async () => {
    const { game } = this.#session;
    const generation = Math.max(0, game.generation - this.#steps);
    this.#steps = 0;
    if (generation === game.generation) return;
    try {
      const moment = { generation };
      if (await this.#agreesToRewind(moment, undefined, 0)) await this.send('rewind', moment);
      else this.#steps = 0;
    } catch (error) {
      this.#steps = 0;
      throw error;
    }
  });

  /** @type {(moment: Moment, when: string | undefined, others: number) => Promise<boolean>} */
  async #agreesToRewind(moment, when, others) {
    let loss = await this.#lossAt(moment);
    if (loss.dropped === 0 && others === 0) return true;
    for (;;) {
      const you = this.#session.game.you.id;
      const question = describeRewind(moment, when, { ...loss, you, others });
      if (!(await this.#notifier.confirm(question))) return false;
      // Someone else may have edited while the question stood. In a crowd someone always has.
      const named = loss.authors.map(({ id }) => id);
      if (named.length === MAX_AUTHORS) return true;
      loss = await this.#lossAt(moment);
      if (loss.authors.every(({ id }) => named.includes(id))) return true;
    }
  }

  /** @type {(moment: Moment) => Promise<Dropped>} */
  async #lossAt(moment) {
    const { last_edit: last } = await this.#read('history', {});
    const isLater =
      last && ('seq' in moment ? last.seq > moment.seq : last.generation > moment.generation);
    return isLater ? this.#read('rewind', { ...moment, preview: true }) : NOTHING;
  }

  /**
   * Previews may just have spent all that an operator may read, so this tries a second time.
   * @type {Dependencies['session']['request']}
   */
  async #read(type, fields) {
    try {
      return await this.#session.request(type, fields);
    } catch (error) {
      if (!hasCode(error, 'rate_limited') || error.retryMs > MAX_WAIT_MS) throw error;
      await this.#scope.wait(error.retryMs);
      return this.#session.request(type, fields);
    }
  }

  /** @type {(news: Replacement, action?: Command) => void} */
  #announce(news, action) {
    const text = describeReplaced(news, this.#session.game.you.id);
    // A run of steps back makes one notice, but none of them hides that an edit was set aside.
    const topic = news.kind === 'rewind' && news.dropped === 0 ? 'rewind' : undefined;
    this.#notifier.posted.emit({ text, action, topic });
  }
}
