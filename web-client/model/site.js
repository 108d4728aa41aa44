// Where a site's boards are: the main one at its root, and each other at b/NAME/ beneath that.

export const MAX_TITLE_CHARACTERS = 64;

/**
 * @param {string} path of a board's page
 * @returns {string} the board's name, or '' for the main board
 */
export function boardNameIn(path) {
  return /\/b\/([a-z0-9-]{1,40})\/?$/.exec(path)?.[1] ?? '';
}

/** @param {URL} boardUrl ends in a slash */
export function socketUrlOf(boardUrl) {
  return new URL('ws', boardUrl).href.replace(/^http/, 'ws');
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

/** @param {string} text */
const escapeHtml = (text) => text.replace(/[&<>"']/g, (mark) => `&#${mark.charCodeAt(0)};`);

/** @type {(link: string, title: string) => string} HTML that frames an embedded view */
export function embedSnippet(link, title) {
  const named = `src="${link.replaceAll('&', '&amp;')}" title="${escapeHtml(title)}"`;
  return `<iframe ${named} width="640" height="400" style="border:0" loading="lazy"></iframe>`;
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

  /** @type {(route: 'picture.png' | 'embed', area: Rect | null) => string} of this board */
  linkToRoute(route, area) {
    const url = new URL(route, this.urlOf(this.here));
    for (const [name, value] of Object.entries(area ?? {})) url.searchParams.set(name, `${value}`);
    return url.href;
  }

  /** @type {(name: string, token?: string) => string} */
  linkTo(name, token) {
    return `${this.urlOf(name)}${token ? `#${new URLSearchParams({ token })}` : ''}`;
  }
}
