// Fetches every copy of a template as RLE.
import { fileNames } from '../model/zip.js';
import { retryWhileLimited } from './retry.js';

const FIRST_WAIT_MS = 500;
const MAX_WAIT_MS = 8000;

/** With the waits above, a server that is busy has about two minutes. */
const MAX_TRIES = 20;
const BUSY_STATUSES = [429, 503];

/** @type {Record<number, string | undefined>} */
const REASONS = { 404: 'deleted', 413: 'too large for RLE', 429: 'the server is busy' };

/**
 * @typedef {{site: Dependencies['site'], wait(ms: number): Promise<void>}} FetchDeps
 * @type {(copy: BoardInfo, deps: FetchDeps) => Promise<{text: string} | {reason: string}>}
 */
async function fetchCopy({ name, token, damaged }, { site, wait }) {
  if (damaged) return { reason: 'damaged' };
  const url = new URL('pattern.rle', site.urlOf(name));
  const headers = { Authorization: `Bearer ${token}` };
  try {
    for (let tries = 1; ; tries++) {
      const response = await fetch(url, { headers, cache: 'no-store' });
      const text = await response.text();
      if (response.ok) return { text };
      if (!BUSY_STATUSES.includes(response.status) || tries === MAX_TRIES) {
        return { reason: REASONS[response.status] ?? 'it could not be read' };
      }
      await wait(Math.min(MAX_WAIT_MS, FIRST_WAIT_MS * 2 ** (tries - 1)));
    }
  } catch {
    return { reason: 'the connection failed' };
  }
}

/** @type {(session: Dependencies['session'], deps: FetchDeps) => Promise<BoardInfo[]>} */
async function listCopies(session, { wait }) {
  /** @type {BoardInfo[]} */
  const copies = [];
  for (;;) {
    const nextPage = () => session.request('copies', { sort: 'name', offset: copies.length });
    const { boards, total } = await retryWhileLimited({ wait }, nextPage);
    copies.push(...boards);
    if (boards.length === 0 || copies.length >= total) return copies;
  }
}

/**
 * One copy that fails does not keep back the rest.
 * @param {Deps<'session'> & FetchDeps} deps
 * @param {(done: number, total: number) => void} onProgress
 */
export async function fetchCopies({ session, ...deps }, onProgress) {
  const copies = await listCopies(session, deps);
  const names = fileNames(copies.map(({ maker = '' }) => maker));
  const files = [];
  const failures = [];
  for (const [i, copy] of copies.entries()) {
    onProgress(i, copies.length);
    const result = await fetchCopy(copy, deps);
    if ('text' in result) files.push({ name: `${names[i]}.rle`, text: result.text });
    else failures.push(`${copy.maker} (${result.reason})`);
  }
  return { files, failures };
}
