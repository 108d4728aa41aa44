// The boards that this browser has made or visited, each with its own token, and the ways to them.
import { boardNameIn } from '../model/site.js';
import { storageKey, Stored, storedKeys } from './stored.js';

/** Of the boards for which it has no token, the browser remembers only so many. */
const MAX_VISITED = 100;

export class Shelf {
  #site;
  #session;

  /** Set from asking for a board until the page is left, so that two presses make only one. */
  #isLeaving = false;

  /**
   * @param {Scope} scope
   * @param {Deps<'site' | 'session'>} deps
   */
  constructor(scope, { site, session }) {
    this.#site = site;
    this.#session = session;
    // Back may bring this very page to life again.
    scope.listen(window, 'pageshow', () => (this.#isLeaving = false));
  }

  /** @returns {(BoardRecord & {name: string})[]} the latest to be visited first */
  get boards() {
    return storedKeys()
      .map((key) => ({ key, name: boardNameIn(key) }))
      .filter(({ key, name }) => name && key === storageKey(this.#site.urlOf(name)))
      .map(({ name }) => ({ ...this.recordOf(name).values, name }))
      .filter(({ visitedMs, maker }) => visitedMs && !maker)
      .sort((a, b) => Number(b.visitedMs) - Number(a.visitedMs));
  }

  /** @type {(name: string) => Stored<BoardRecord>} */
  recordOf(name) {
    return new Stored(storageKey(this.#site.urlOf(name)));
  }

  /** @param {string} title of this page's board */
  noteVisit(title) {
    this.recordOf(this.#site.here).set({ title, visitedMs: Date.now() });
    const visited = this.boards.filter(({ token, suspendedToken }) => !token && !suspendedToken);
    for (const { name } of visited.slice(MAX_VISITED)) this.recordOf(name).remove();
  }

  /**
   * @param {string} name
   * @param {BoardRecord} record what to remember of it first
   * @returns {string} a link to it, which has the token only if that could not be stored
   */
  prepare(name, record) {
    return this.#site.linkTo(name, this.recordOf(name).set(record) ? '' : record.token);
  }

  /** @param {Fields<'create_board'>} fields */
  create(fields) {
    return this.#leave(async () => {
      const { board, token } = await this.#session.request('create_board', fields);
      location.assign(this.#own(board, { token, title: fields.title, opens: 'thisBoard' }));
    });
  }

  /** @param {string} key the player's, for which this template has one copy */
  takeCopy(key) {
    return this.#leave(async () => {
      const { board, token } = await this.#session.request('take_copy', { key });
      // Back must not return to the template, which would only lead here again.
      location.replace(this.#own(board, { token, copyOf: this.#site.here }));
    });
  }

  /** @type {Shelf['prepare']} */
  #own(name, record) {
    return this.prepare(name, { ...record, role: 'owner', visitedMs: Date.now() });
  }

  /** @param {() => Promise<void>} leave */
  async #leave(leave) {
    if (this.#isLeaving) return;
    this.#isLeaving = true;
    try {
      await leave();
    } catch (error) {
      this.#isLeaving = false;
      throw error;
    }
  }
}
