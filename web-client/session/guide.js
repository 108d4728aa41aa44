// Leads a newcomer through the lessons in a sandbox, and has Identify judge what they make.
import { coalesce } from '../model/coalesce.js';
import { hasCode, UserError } from '../model/errors.js';
import { grow, WORLD } from '../model/geometry.js';
import { LESSONS } from '../model/lessons.js';
import { LIFE_RULE } from '../model/rule-text.js';
import { fromRows } from '../model/shapes.js';
import { Signal } from '../model/signal.js';
import { retryWhileLimited } from './retry.js';

/** Identify is charged as reading, so it waits for a pause between presses. */
const REST_MS = 300;

/** An answer that takes longer, as in a class, must not leave the last one standing. */
const SLOW_MS = 600;

/** @type {Seed} it has the first lesson's cells */
export const GUIDE_SEED = { fields: { rule: LIFE_RULE }, unmade: editsFor(0), lesson: 0 };

/** @type {(index: number) => Edit[]} */
function editsFor(index) {
  const lesson = LESSONS[index];
  return 'rows' in lesson ? [{ type: 'set', fields: { alive: fromRows(lesson.rows) } }] : [];
}

/** @type {(cell: Cell) => Rect} */
const areaOf = ([x, y]) => ({ x, y, w: 1, h: 1 });

export class Guide {
  /** Whether the lesson has been seen or made. */
  passed = false;
  hinted = false;

  /** What Identify last said of the player's cells, or ''. */
  verdict = '';

  /** Whether the next verdict is long in coming. */
  waiting = false;

  changed = new Signal();

  /** A lesson has been laid out. */
  began = new Signal();

  #scope;
  #deps;

  /** Set while one lesson gives way to the next, when the board says nothing of either. */
  #isTurning = false;

  /**
   * @param {Scope} scope
   * @param {Deps<'session' | 'sandbox' | 'edits' | 'marks'>} deps
   */
  constructor(scope, deps) {
    const { session, edits, marks } = deps;
    this.#scope = scope;
    this.#deps = deps;
    let cancelTimer = () => {};
    scope.watch([edits.board.settled, session.game.changed], () => {
      cancelTimer();
      cancelTimer = scope.after(REST_MS, this.#judge);
    });
    scope.watch([session.game.countsChanged], () => this.#watchStep());
    scope.defer(() => marks.clear());
    this.#announce();
  }

  /** Of the present lesson: the number of lessons after the last, and undefined with no guide. */
  get index() {
    return this.#deps.sandbox.record.lesson;
  }

  /** @returns {(typeof LESSONS)[number] | undefined} */
  get lesson() {
    return LESSONS[this.index ?? -1];
  }

  async next() {
    const { session, sandbox, edits } = this.#deps;
    const index = (this.index ?? 0) + 1;
    if (this.#isTurning) return;
    this.#isTurning = true;
    try {
      // The spaceship flies on after the last lesson.
      if (index < LESSONS.length) {
        await session.history.send('clear', { rule: LIFE_RULE }, { quiet: true });
        for (const edit of editsFor(index)) await edits.board.repeat(edit);
      }
      sandbox.remember({ lesson: index });
      Object.assign(this, { passed: false, hinted: false, verdict: '' });
    } finally {
      this.#isTurning = false;
    }
    this.#announce();
    if (this.lesson) this.began.emit();
  }

  /** Empties the board, and marks the cells of one answer. */
  async hint() {
    const { session, edits } = this.#deps;
    await session.request('stop', {});
    if (session.game.population > 0) await edits.board.erase(WORLD);
    Object.assign(this, { hinted: true, verdict: '' });
    this.#announce();
    this.began.emit();
  }

  /** Leaves the player in the sandbox. */
  end() {
    this.#deps.sandbox.remember({ lesson: undefined });
    this.#announce();
  }

  #announce() {
    const { lesson } = this;
    const { marks } = this.#deps;
    if (lesson && 'watch' in lesson) {
      const cell = areaOf([lesson.watch.x, lesson.watch.y]);
      marks.show([cell, grow(cell, 1)]);
    } else {
      marks.show(lesson && this.hinted && !this.passed ? fromRows(lesson.hint).map(areaOf) : []);
    }
    this.changed.emit();
  }

  #watchStep() {
    const { lesson } = this;
    const hasStepped = this.#deps.session.game.generation > 0;
    if (!lesson || 'goal' in lesson || this.#isTurning || hasStepped === this.passed) return;
    this.passed = hasStepped;
    this.#announce();
  }

  async #identify() {
    const cancelTimer = this.#scope.after(SLOW_MS, () => {
      this.waiting = true;
      this.changed.emit();
    });
    try {
      return await retryWhileLimited(this.#scope, () => this.#deps.session.request('identify', {}));
    } finally {
      cancelTimer();
      this.waiting = false;
    }
  }

  #judge = coalesce(async () => {
    const { session } = this.#deps;
    const { game } = session;
    const { lesson } = this;
    if (!lesson || !('goal' in lesson) || this.passed || !game.viewable) return;
    try {
      const identity = game.population > 0 ? await this.#identify() : null;
      if (lesson !== this.lesson || this.#isTurning || this.#scope.disposed) return;
      this.verdict = identity?.summary ?? '';
      this.passed = identity?.kind === lesson.goal;
      this.#announce();
      if (this.passed) await session.request('start', {});
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      if (hasCode(error, 'offline', 'lost')) return;
      this.verdict = error.message;
      this.#announce();
    }
  });
}
