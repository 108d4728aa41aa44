// The panel of classic patterns, and the ways to bring one's own.
import { chooseFile, openPattern } from '../input/transfer.js';
import { searchLibrary } from '../model/library.js';
import { fromRows } from '../model/geometry.js';
import { button, field, fill, form, h } from './dom.js';
import { thumbnail } from './pictures.js';

/** @type {Panel} */
export const libraryPanel = {
  title: 'Patterns',
  role: 'editor',
  build(app) {
    const list = h('div', 'scroll');
    const search = field('Search', { type: 'search', className: 'first', oninput: show });
    const text = h('textarea', {
      ariaLabel: 'Pattern text',
      placeholder: 'Or paste one',
      rows: 1,
      required: true,
    });

    /** @param {LibraryPattern} pattern */
    function entry({ name, about, rows, rule }) {
      const onclick = () => app.hold({ name, rule, cells: fromRows(rows) });
      const words = h('span', '', name, h('small', '', about));
      return h('button', { className: 'pattern', onclick }, thumbnail(rows), words);
    }
    function show() {
      const found = searchLibrary(search.value);
      const lines = found.flatMap((one, i) => [
        one.kind !== found[i - 1]?.kind && h('h3', '', one.kind),
        entry(one),
      ]);
      fill(list, ...lines, !found.length && h('p', 'muted', 'No pattern matches.'));
    }
    search.onkeydown = ({ key }) =>
      key !== 'Enter' || Boolean(list.querySelector('button')?.click());
    show();

    const own = form(app, 'Use', () => openPattern(app, new Blob([text.value])), text);
    own.append(button(app, 'Open…', () => chooseFile(app, openPattern)));
    return [search, list, own];
  },
};
