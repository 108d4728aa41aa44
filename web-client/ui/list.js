// Lists whose rows never move, so that a press cannot land on the button of another row.
import {
  capitalize,
  formatEditKind,
  formatNumber,
  formatRect,
  formatTime,
} from '../model/format.js';
import { h, tint } from './dom.js';

/** A row that has gone keeps its place for at least this long. */
const HOLD_MS = 5000;

/**
 * @param {number | string} key tells it from the other rows of its list
 * @param {string} title
 * @param {string} detail
 * @param {Child[]} actions
 */
export function listRow(key, title, detail, ...actions) {
  const text = h('div', 'grow', h('bdi', { title }, title), h('small', '', detail));
  const row = h('li', '', text, ...actions);
  row.dataset.key = `${key}`;
  return row;
}

/** @type {(edit: EditRecord, ...actions: Child[]) => HTMLElement} */
export function editRow(edit, ...actions) {
  const { seq, name, kind, bounds, generation, repair } = edit;
  const when = `generation ${formatNumber(generation)}, ${formatTime(edit.time_ms)}`;
  const title = `${capitalize(formatEditKind(kind))} by ${name}${repair ? ', a repair' : ''}`;
  const row = listRow(seq, title, bounds ? `${formatRect(bounds)}, ${when}` : when, ...actions);
  row.prepend(tint(h('i', 'dot'), edit.color));
  return row;
}

export class StableList {
  element = h('ul', 'stable');
  #emptyText;

  /** @type {WeakMap<Element, number>} when a new row may take the place of each that has gone */
  #reusableAt = new WeakMap();

  /** @param {string} emptyText is shown until there is a row */
  constructor(emptyText) {
    this.#emptyText = emptyText;
  }

  /**
   * Changed rows are replaced where they are, and missing ones are greyed. A new one takes the
   * place of a row that has long gone, or else comes last.
   * @param {HTMLElement[]} rows from `listRow`
   */
  update(rows) {
    const now = performance.now();
    const unplaced = new Map(rows.map((row) => [row.dataset.key, row]));
    for (const old of this.element.querySelectorAll('li')) {
      const row = unplaced.get(old.dataset.key);
      unplaced.delete(old.dataset.key);
      if (row) {
        // An unchanged row stays, and so keeps the focus.
        if (!row.isEqualNode(old)) old.replaceWith(row);
      } else if (!this.#reusableAt.has(old)) {
        old.inert = true;
        this.#reusableAt.set(old, now + HOLD_MS);
      }
    }

    const vacant = [...this.element.children].filter(
      (old) => (this.#reusableAt.get(old) ?? Infinity) <= now,
    );
    for (const row of unplaced.values()) {
      const old = vacant.shift();
      if (old) old.replaceWith(row);
      else this.element.append(row);
    }

    if (!this.element.firstChild) {
      const placeholder = h('li', 'muted', this.#emptyText);
      this.#reusableAt.set(placeholder, now);
      this.element.append(placeholder);
    }
  }

  /** Forgets the rows' places, so that the next update shows them in its own order. */
  clear() {
    this.element.replaceChildren();
  }
}
