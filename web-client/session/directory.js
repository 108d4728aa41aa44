// What the server says of its other boards, and whether this player may add one.
import { UserError } from '../model/errors.js';
import { explainNoCreation } from './board-wording.js';

/**
 * Every list also says whether a board may be created, which the game keeps.
 * @type {(fields: Fields<'boards'>, deps: Deps<'session'>) => Promise<BoardList>}
 */
export async function listBoards(fields, { session }) {
  const { game } = session;
  const ack = await session.request('boards', fields);
  const directory = {
    mayCreate: ack.may_create,
    whyNot: ack.may_create ? '' : explainNoCreation(ack.why_not ?? ''),
    hasBoards: ack.total > 0 || Boolean(game.directory?.hasBoards),
  };
  if (JSON.stringify(directory) !== JSON.stringify(game.directory)) game.update({ directory });
  return ack;
}

/**
 * Asks on each connection, and whenever the player's role changes.
 * @type {(scope: Scope, deps: Deps<'session'>) => void}
 */
export function watchDirectory(scope, { session }) {
  const { game } = session;
  async function ask() {
    try {
      await listBoards({ limit: 0 }, { session });
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      if (error.code === 'rate_limited') scope.after(error.retryMs, ask);
    }
  }

  let askedAs = '';
  scope.watch([game.changed], () => {
    const role = game.viewable ? game.you.role : '';
    if (role === askedAs) return;
    askedAs = role;
    if (role) ask();
  });
}
