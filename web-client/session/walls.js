// Makes a lock a wall, and a wall a plain lock again.
import { rectOf } from '../model/geometry.js';

/** @param {Rect} area */
export const keyOfArea = (area) => Object.values(rectOf(area)).join();

/**
 * The new lock comes before the old one goes, so that the area is never open.
 * @type {(area: Rect, wall: boolean, deps: Deps<'session'>) => Promise<void>}
 */
export async function setWall(area, wall, { session }) {
  const locks = session.game.status?.locks ?? [];
  const here = locks.filter((lock) => keyOfArea(lock) === keyOfArea(area));
  const unlike = here.filter((lock) => Boolean(lock.wall) !== wall);
  if (unlike.length === here.length) await session.request('lock', { ...rectOf(area), wall });
  for (const { id } of unlike) await session.request('unlock', { lock: id });
}
