// Waiting out a rate limit, and waiting for a state.
import { UserError } from '../model/errors.js';

/**
 * Tries again for as long as the server says to wait.
 * @type {<T>(scope: Scope, send: () => Promise<T>) => Promise<T>}
 */
export async function patiently(scope, send) {
  for (;;) {
    try {
      return await send();
    } catch (error) {
      if (!(error instanceof UserError) || error.code !== 'rate_limited') throw error;
      await scope.wait(error.retryMs);
    }
  }
}

/**
 * Settles once a first try at connecting has ended, well or not.
 * @type {(game: Game) => Promise<void>}
 */
export async function connectionTried(game) {
  while (game.connection === 'connecting') await game.changed.next();
}
