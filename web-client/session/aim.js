// Keeps a forecast of what the ghost would do, and says when to place it so that it comes true.
//
// On a running board the moment that is previewed depends on the cells in the ghost's way:
//
//   still, or none   now
//   periodic         one phase, held steady, for which Place waits
//   anything else    a generation a little ahead, which moves on as the board nears it
import { litAreas } from '../model/board.js';
import { coalesce } from '../model/coalesce.js';
import { hasCode, UserError } from '../model/errors.js';
import { toRle } from '../model/shapes.js';
import { Signal } from '../model/signal.js';
import { rateOf } from '../model/speeds.js';

/** How many generations a forecast may cover. */
const REACHES = [30, 100, 300, 1000];

/** Forecasts are charged as reading, so one is asked for only once the ghost has rested. */
const REST_MS = 120;
const REFRESH_MS = 1000;

/** Placing needs some reading too, so a forecast that took long is renewed that much later. */
const REFRESH_PER_MS_TAKEN = 25;
const SPARE_MS = 3000;

/** A generation is previewed this far ahead, until it is too near for a press to arrive in time. */
const LEAD_MS = 2500;
const TOO_NEAR_MS = 400;
const MAX_LEAD_GENERATIONS = 4000;

const TOO_LARGE_TEXT = 'There is too much here to look so far ahead.';

/** @param {Picture} picture */
function cellsInPicture(picture) {
  const cells = litAreas(picture).map(({ area }) => [area.x, area.y]);
  return { cells, population: picture.population };
}

/** @type {(a: Ghost | null | undefined, b: Ghost | null) => boolean} */
const isSame = (a, b) => a?.cells === b?.cells && a?.x === b?.x && a?.y === b?.y;

export class Aim {
  on = false;
  generations = REACHES[1];

  /** Why there is no forecast, or ''. */
  problem = '';

  changed = new Signal();

  #scope;
  #session;
  #editor;

  /** @type {Forecast | null} the latest, which may be of a ghost that has moved since */
  #latest = null;

  /** @type {Timing | null} the moment to ask about, unless that is now */
  #wanted = null;

  /** The board, as the latest forecast found it. */
  #knownState = '';
  #freshUntilMs = 0;
  #cancelTimer = () => {};

  /**
   * @param {Scope} scope
   * @param {Deps<'session' | 'editor'>} deps
   */
  constructor(scope, { session, editor }) {
    const { game } = session;
    this.#scope = scope;
    this.#session = session;
    this.#editor = editor;

    /** @type {Ghost | null} */
    let ghost = null;
    scope.on(editor.changed, () => {
      if (isSame(ghost, this.#ghost)) return;
      ghost = this.#ghost;
      this.#renew(REST_MS);
    });
    let tick = '';
    scope.on(game.changed, () => {
      const { running, epoch, rule, interval_ms: ms, generations_per_tick: n } = game.status ?? {};
      const now = [game.viewable, running, epoch, rule, ms, n].join();
      if (now === tick) return;
      tick = now;
      this.#latest = this.#wanted = null;
      this.#renew(0);
    });
    const refresh = scope.throttle(REFRESH_MS, () => {
      const isCostly = this.#isRunning && performance.now() < this.#freshUntilMs;
      const isStale = this.#state !== this.#knownState && !isCostly;
      return Boolean(this.forecast && isStale && this.#fetch());
    });
    scope.on(session.frameApplied, () => {
      const timing = this.forecast?.timing ?? null;
      if (!timing || !this.#isTooNear(timing)) return refresh();
      if (timing.at_generation < game.generation) this.#latest = null;
      this.changed.emit();
      return this.#fetch();
    });
  }

  /** Whether what is in hand can be aimed. A forecast knows nothing of a draft or an erasure. */
  get applies() {
    const { ghost, drafting } = this.#editor;
    return ghost !== null && !drafting && !ghost.outline && !ghost.replaces;
  }

  get active() {
    return this.on && this.applies;
  }

  /** That of the ghost where it is now, once it has come. */
  get forecast() {
    return this.active && isSame(this.#latest?.ghost, this.#ghost) ? this.#latest : null;
  }

  /** @returns {Timing | undefined} when to place the ghost, unless that is now */
  get timing() {
    if (!this.active || !this.#isRunning) return undefined;
    // The chosen moment holds for a ghost that has only just been nudged.
    const timing = this.forecast ? this.forecast.timing : this.#wanted;
    return timing ?? undefined;
  }

  /** Whether a generation earlier or later would make a difference. */
  get shifts() {
    return this.active && this.#wanted !== null;
  }

  toggle() {
    this.on = !this.on;
    this.#latest = this.#wanted = null;
    this.#renew(0);
  }

  /** Looks further ahead, or from the furthest, least far. */
  cycleReach() {
    this.generations = REACHES[(REACHES.indexOf(this.generations) + 1) % REACHES.length];
    this.#renew(0);
  }

  /** @param {number} generations */
  shift(generations) {
    if (!this.#wanted) return;
    const { at_generation: at, period } = this.#wanted;
    const shifted = at + generations;
    this.#latest = null;
    this.#wanted = { at_generation: period ? (shifted + period) % period : shifted, period };
    this.#renew(0);
  }

  get #ghost() {
    return this.applies ? this.#editor.ghost : null;
  }

  get #isRunning() {
    return Boolean(this.#session.game.status?.running);
  }

  get #state() {
    const { board, game } = this.#session;
    return [board.version, game.generation, game.population].join();
  }

  /** @param {number} ms */
  #generationsIn(ms) {
    const { status } = this.#session.game;
    if (!status?.interval_ms) return Infinity;
    return Math.ceil((rateOf(status) * ms) / 1000);
  }

  /** @param {Timing | null} timing */
  #isTooNear(timing) {
    if (!timing || timing.period) return false;
    return timing.at_generation - this.#session.game.generation < this.#generationsIn(TOO_NEAR_MS);
  }

  /** @type {(generation: number) => Timing | null} null if the board is too fast */
  #aheadOf(generation) {
    const { status } = this.#session.game;
    const lead = this.#generationsIn(LEAD_MS) + (status?.generations_per_tick ?? 0);
    return lead <= MAX_LEAD_GENERATIONS ? { at_generation: generation + lead } : null;
  }

  /** @param {number} ms to wait first */
  #renew(ms) {
    this.problem = '';
    this.#cancelTimer();
    if (this.active) this.#cancelTimer = this.#scope.after(ms, this.#fetch);
    this.changed.emit();
  }

  #fetch = coalesce(async () => {
    const ghost = this.#ghost;
    if (!this.on || !ghost || !this.#session.game.viewable || this.#scope.disposed) return;
    if (this.#isTooNear(this.#wanted)) this.#wanted = this.#aheadOf(this.#session.game.generation);
    const { generations } = this;
    const wanted = this.#wanted;
    const state = this.#state;
    const askedMs = performance.now();
    try {
      const pattern = toRle(ghost.cells, this.#session.game.rule);
      const fields = { pattern, x: ghost.x, y: ghost.y, generations };
      const ack = await this.#session.request('aim', { ...fields, ...wanted });
      // The player has shifted it, or the board has started or stopped, and another is asked for.
      if (wanted !== this.#wanted) return;
      this.#knownState = state;
      this.#freshUntilMs = askedMs + REFRESH_PER_MS_TAKEN * (performance.now() - askedMs);
      this.#accept(ack, { ghost, generations });
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      await this.#handleRefusal(error);
    }
  });

  /** @type {(ack: Ack<'aim'>, asked: Pick<Forecast, 'ghost' | 'generations'>) => void} */
  #accept(ack, asked) {
    const { at_generation: at, period, meets } = ack;
    const isAsAsked = at === this.#wanted?.at_generation;
    /** @type {Timing | null} */
    let timing = null;
    if (this.#isRunning && period !== null) {
      timing = { at_generation: at, period };
      this.#wanted = period > 1 ? { at_generation: at % period, period } : null;
      // It was asked about for a longer period, or none, and need not wait so long.
      if (isAsAsked && at > this.#session.game.generation + period) this.#fetch();
    } else if (this.#isRunning && this.#wanted && !this.#wanted.period) {
      timing = this.#wanted;
    } else if (this.#isRunning && (this.#wanted = this.#aheadOf(at))) {
      // This was a forecast of a moment that will not come again.
      this.#fetch();
      return;
    }
    const [path, gained, lost] = [ack.path, ack.gained, ack.lost].map(cellsInPicture);
    this.#latest = { ...asked, timing, period, meets, path, gained, lost };
    this.changed.emit();
  }

  /** @param {UserError} error */
  async #handleRefusal(error) {
    if (hasCode(error, 'offline', 'lost')) return;
    if (hasCode(error, 'rate_limited', 'conflict')) {
      // After a conflict, the frames have yet to show that the board has passed that generation.
      await this.#scope.wait(error.retryMs ? error.retryMs + SPARE_MS : REST_MS);
      if (error.code === 'conflict') this.#wanted = null;
      this.#fetch();
      return;
    }
    this.#latest = null;
    this.problem = error.code === 'too_large' ? TOO_LARGE_TEXT : error.message;
    this.changed.emit();
  }
}
