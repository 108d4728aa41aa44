// What comes back from a sandbox, and where it goes.
import { Clip } from '../model/clip.js';
import { hasCode, UserError } from '../model/errors.js';
import { rectOf } from '../model/geometry.js';
import { shapeOf } from '../model/shapes.js';

/** As many as the server lists for a ghost. */
const MAX_HELD_CELLS = 200_000;

const EMPTY_TEXT = 'There are no live cells to bring back at that generation.';
const TOO_MANY_TEXT = 'That is too many cells to hold. Select a part, or keep it as a board.';

/**
 * Takes the sandbox to a generation, and reads its cells there, or those of the selection.
 * @param {number} generation
 * @param {{erases: boolean}} options whether placing it is to erase the cells that it came from
 * @param {Deps<'session' | 'sandbox' | 'editor'>} deps
 * @returns {Promise<(Pattern & Rect) | null>} null if the player chose not to go to that generation
 */
export async function takeResult(generation, { erases }, { session, sandbox, editor }) {
  await sandbox.goTo(generation);
  const area = editor.selection && rectOf(editor.selection);
  const ack = await session.request('export', area ?? {}).catch((error) => {
    throw hasCode(error, 'too_large') ? new UserError('too_large', TOO_MANY_TEXT) : error;
  });
  const clip = Clip.exported(ack);
  if (clip.generation !== Math.max(generation, sandbox.start)) return null;
  if (clip.population === 0) throw new UserError('not_found', EMPTY_TEXT);
  if (clip.population > MAX_HELD_CELLS) throw new UserError('too_large', TOO_MANY_TEXT);
  const replaces = erases ? (area ?? sandbox.record.origin?.place) : undefined;
  return { ...shapeOf(clip.cells), name: 'From your sandbox', rule: session.game.rule, replaces };
}
