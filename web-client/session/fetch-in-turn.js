// Fetches things that are charged as reading: one at a time, and no faster than the server allows.
import { coalesce } from '../model/coalesce.js';
import { hasCode, UserError } from '../model/errors.js';

/**
 * @template Item, Result
 * @param {Scope} scope
 * @param {object} steps
 * @param {() => Item | undefined} steps.next gives one that is wanted and not yet kept
 * @param {(item: Item) => Promise<Result>} steps.fetch
 * @param {(item: Item, result: Result | null) => void} steps.keep is given null after a refusal
 * @returns {() => Promise<void>} a function that fetches all that are wanted
 */
export function fetchInTurn(scope, { next, fetch, keep }) {
  return coalesce(async () => {
    for (let item; !scope.disposed && (item = next());) {
      try {
        keep(item, await fetch(item));
      } catch (error) {
        if (!(error instanceof UserError)) throw error;
        if (hasCode(error, 'offline', 'lost')) return;
        if (error.code === 'rate_limited') await scope.wait(error.retryMs);
        else keep(item, null);
      }
    }
  });
}
