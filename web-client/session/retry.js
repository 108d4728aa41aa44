// Waits out a rate limit.
import { hasCode } from '../model/errors.js';

/**
 * Tries again for as long as the server says to wait.
 * @type {<T>(scope: Pick<Scope, 'wait'>, send: () => Promise<T>) => Promise<T>}
 */
export async function retryWhileLimited(scope, send) {
  for (;;) {
    try {
      return await send();
    } catch (error) {
      if (!hasCode(error, 'rate_limited')) throw error;
      await scope.wait(error.retryMs);
    }
  }
}
