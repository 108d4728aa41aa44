// Going far: to a generation that the player names, or at a speed that keeps doubling.
import { coalesce } from '../model/coalesce.js';
import { hasCode, UserError } from '../model/errors.js';
import { faster, isSameSpeed } from '../model/speeds.js';
import { atGeneration } from './history-wording.js';

const DOUBLING_MS = 500;

/** The speed rises only while the board manages this many ticks between two doublings. */
const MIN_TICKS = 2;

/**
 * A step counts from wherever the board is, so two trips at once would overshoot. A later one
 * therefore stops the one under way, and waits for it to end.
 * @param {Deps<'session'>} deps
 * @returns {(generation: number) => Promise<void>}
 */
export function generationSeeker({ session }) {
  let goal = 0;
  let isSeeking = false;

  /** @param {number} generation */
  async function goTo(generation) {
    let present = session.game.generation;
    if (generation >= present) present = (await session.request('stop', {})).generation;
    if (generation !== goal) return;
    if (generation > present) {
      await session.request('step', { generations: generation - present });
    } else if (generation < present) {
      await session.history.rewind({ generation }, atGeneration(generation));
    }
  }

  const seek = coalesce(async () => {
    const generation = goal;
    await goTo(generation).catch((error) => {
      if (generation === goal || !hasCode(error, 'cancelled')) throw error;
    });
  });

  return async (generation) => {
    if (isSeeking && generation === goal) return;
    goal = generation;
    const stopping = isSeeking && session.request('stop', {});
    isSeeking = true;
    await Promise.all([stopping, seek()]).finally(() => (isSeeking = false));
  };
}

/**
 * Raises the speed a notch at a time, until the board stops or someone else sets it. The server
 * knows nothing of this, so if the page goes away the board keeps the speed that it had reached.
 */
export class Accelerator {
  #scope;
  #session;

  /** @type {Speed[]} the speed last asked for and, until that is answered, the one before */
  #expected = [];
  #cancelTimer = () => {};

  /**
   * @param {Scope} scope
   * @param {Deps<'session'>} deps
   */
  constructor(scope, { session }) {
    const { game } = session;
    this.#scope = scope;
    this.#session = session;
    scope.defer(() => this.hold());
    scope.on(game.changed, () => {
      const { status } = game;
      const isOurs = status?.running && this.#expected.some((each) => isSameSpeed(each, status));
      if (!(isOurs && game.online && game.may('operator'))) this.hold();
    });
  }

  async start() {
    const { game } = this.#session;
    await this.#session.request('start', {});
    if (game.accelerating || !game.status) return;
    this.#expected = [game.status];
    game.update({ accelerating: true });
    this.#wait();
  }

  /** Leaves the board running at its present speed. */
  hold() {
    const { game } = this.#session;
    this.#cancelTimer();
    if (game.accelerating) game.update({ accelerating: false });
  }

  #wait() {
    const { accelerating, generation } = this.#session.game;
    this.#cancelTimer();
    if (!accelerating) return;
    this.#cancelTimer = this.#scope.after(DOUBLING_MS, () => this.#raise(generation));
  }

  /** @param {number} before the generation when the wait began */
  async #raise(before) {
    const [speed] = this.#expected;
    const next = faster(speed);
    if (!next) return this.hold();
    const ticks = (this.#session.game.generation - before) / speed.generations_per_tick;
    if (ticks >= MIN_TICKS || speed.interval_ms * (MIN_TICKS + 1) > DOUBLING_MS) {
      this.#expected = [next, speed];
      try {
        await this.#session.request('speed', next);
        this.#expected = [next];
      } catch (error) {
        if (!(error instanceof UserError)) throw error;
        this.hold();
      }
    }
    return this.#wait();
  }
}
