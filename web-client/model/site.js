// Where a site's boards are: the main one at its root, and each other at b/NAME/ beneath that.

export const MAX_TITLE_CHARACTERS = 64;

/**
 * @param {string} path of a board's page
 * @returns {string} the board's name, or '' for the main board
 */
export function boardNameIn(path) {
  return /\/b\/([a-z0-9-]{1,40})\/?$/.exec(path)?.[1] ?? '';
}

/** @param {{title?: string}} board any but the main one */
export function titleOf({ title }) {
  return title || 'Untitled board';
}

/**
 * @param {string} text
 * @returns {string | undefined} as much of it as a title may have, if there is any
 */
export function clipTitle(text) {
  return [...text].slice(0, MAX_TITLE_CHARACTERS).join('').trim() || undefined;
}

export class Site {
  #root;

  /** @param {URL} boardUrl of the board that the page shows; it ends in a slash */
  constructor(boardUrl) {
    /** That board's name, or '' if it is the main one. */
    this.here = boardNameIn(boardUrl.pathname);
    this.#root = new URL(this.here ? '../../' : '.', boardUrl);
  }

  /** @param {string} name of a board, or '' for the main one */
  urlOf(name) {
    return new URL(name ? `b/${name}/` : '.', this.#root);
  }

  /** @type {(name: string, token?: string) => string} */
  linkTo(name, token) {
    return `${this.urlOf(name)}${token ? `#${new URLSearchParams({ token })}` : ''}`;
  }
}
