// An object that the browser keeps. Where storage is forbidden, it lasts as long as the page.

/** @param {URL} boardUrl since several sites may share a host, and so its storage */
export const storageKey = (boardUrl) => `lifeboard:${boardUrl.pathname}`;

/** @template {object} Values */
export class Stored {
  /** @type {Partial<Values>} */
  values = {};
  #key;
  #area;

  /**
   * @param {string} key
   * @param {'localStorage' | 'sessionStorage'} area the second is for this tab alone
   */
  constructor(key, area = 'localStorage') {
    this.#key = key;
    this.#area = area;
    this.reload();
  }

  /** Takes in what other tabs have changed. */
  reload() {
    this.values = { ...this.values, ...this.#load() };
  }

  /**
   * @param {Partial<Values>} changes
   * @returns {boolean} whether they will outlast the page
   */
  set(changes) {
    this.values = { ...this.values, ...changes };
    const text = JSON.stringify({ ...this.#load(), ...changes });
    return this.#write((storage) => storage.setItem(this.#key, text));
  }

  remove() {
    this.values = {};
    this.#write((storage) => storage.removeItem(this.#key));
  }

  /** @param {(storage: Storage) => void} write */
  #write(write) {
    try {
      write(window[this.#area]);
      return true;
    } catch {
      return false;
    }
  }

  /** @returns {Partial<Values>} */
  #load() {
    try {
      return JSON.parse(window[this.#area].getItem(this.#key) ?? '{}');
    } catch {
      return {};
    }
  }
}

export function storedKeys() {
  try {
    return Object.keys(localStorage);
  } catch {
    return [];
  }
}
