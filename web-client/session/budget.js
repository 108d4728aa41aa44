// The player's budget of cells: what the server last said of it, and how it has refilled since.
import { UserError } from '../model/errors.js';
import { Signal } from '../model/signal.js';

const ASK_MS = 1000;

export class Budget {
  /** The server has reported the budget. Nothing signals the refill in between. */
  changed = new Signal();

  #game;

  /** @type {{cells: number, atMs: number} | null} null if no budget binds the player */
  #last = null;

  /**
   * @param {Scope} scope
   * @param {Deps<'socket' | 'game' | 'viewer'>} deps
   */
  constructor(scope, { socket, game, viewer }) {
    this.#game = game;

    const ask = async () => {
      try {
        this.#note((await socket.request('budget', {})).budget);
      } catch (error) {
        if (!(error instanceof UserError)) throw error;
        if (error.code === 'rate_limited') scope.after(error.retryMs, askSoon);
      }
    };
    const askSoon = scope.throttle(ASK_MS, () => this.#mayBind && Boolean(ask()));

    // The player's other tabs spend from it too, so a return to this one asks again.
    let askedFor = '';
    scope.on([game.changed, viewer.changed], () => {
      const state = [this.#mayBind, this.capacity, this.#refillMs, viewer.hidden].join();
      if (state === askedFor) return;
      askedFor = state;
      if (game.online && !this.#mayBind) this.#note(undefined);
      if (!viewer.hidden) askSoon();
    });
    scope.on(socket.answered, (answer) => {
      if (!(answer instanceof UserError)) return answer.budget && this.#note(answer.budget);
      // The page thought that there was enough, so others at its address have been spending.
      return answer.code === 'fair_play' && answer.retryMs > 0 && askSoon();
    });
  }

  get binds() {
    return this.#last !== null && this.capacity > 0;
  }

  get capacity() {
    return this.#game.status?.settings.budget_cells ?? 0;
  }

  /** What may be spent now, which need not be a whole number. */
  get cells() {
    if (!this.#last || !this.binds) return Infinity;
    const gained = ((Date.now() - this.#last.atMs) * this.capacity) / this.#refillMs;
    return Math.min(this.capacity, this.#last.cells + Math.max(0, gained));
  }

  /** @param {number} cells no more than the capacity */
  waitMsFor(cells) {
    const lacking = cells - this.cells;
    return lacking > 0 ? (lacking * this.#refillMs) / this.capacity : 0;
  }

  get #refillMs() {
    return this.#game.status?.settings.budget_refill_ms || 1;
  }

  get #mayBind() {
    const game = this.#game;
    return game.online && this.capacity > 0 && game.may('editor') && !game.may('owner');
  }

  /** @param {AckMessage['budget']} budget */
  #note(budget) {
    this.#last = budget ? { cells: budget.cells, atMs: Date.now() } : null;
    this.changed.emit();
  }
}
