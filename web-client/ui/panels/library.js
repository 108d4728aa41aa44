// The panel of classic patterns, and the ways to bring one's own.
import { chooseFile } from '../../input/import.js';
import { looksLikePattern, searchLibrary } from '../../model/library.js';
import { field, h, setChildren } from '../dom.js';
import { thumbnail } from '../pictures.js';

/**
 * A button for each pattern that matches. The whole library has a heading for each kind.
 * @type {(query: string, onChoose: (pattern: Pattern) => void) => Child[]}
 */
function entries(query, onChoose) {
  if (looksLikePattern(query)) return [h('p', 'muted', 'Press Enter to use this pattern.')];
  const patterns = searchLibrary(query);
  if (patterns.length === 0) return [h('p', 'muted', 'No pattern matches.')];
  return patterns.flatMap(({ kind, name, about, cells, rule }, i) => {
    const onclick = () => onChoose({ name, rule, cells });
    const text = h('span', '', name, h('small', '', about));
    return [
      !query && kind !== patterns[i - 1]?.kind && h('h3', '', kind),
      h('button', { className: 'pattern', onclick }, thumbnail(cells), text),
    ];
  });
}

/** @type {(deps: Deps<'importer'>) => Panel} */
export const libraryPanel = ({ importer }) => ({
  title: 'Patterns',
  role: 'editor',
  build(ui) {
    const search = field('Search', { type: 'search', className: 'autofocus' });
    const list = h('div', 'scroll');
    function showMatches() {
      setChildren(list, ...entries(search.value.trim(), (pattern) => importer.hold(pattern)));
    }
    /** @param {string} pattern */
    const use = (pattern) => ui.attempt(() => importer.open(new Blob([pattern])));
    search.oninput = showMatches;
    search.onpaste = (event) => {
      const pasted = event.clipboardData?.getData('text/plain') ?? '';
      if (!looksLikePattern(pasted)) return;
      event.preventDefault();
      use(pasted);
    };
    search.onkeydown = (event) => {
      if (event.key !== 'Enter') return;
      // The focus goes back to the Patterns button, which the same press must not reach.
      event.preventDefault();
      event.stopPropagation();
      if (looksLikePattern(search.value)) use(search.value);
      else list.querySelector('button')?.click();
    };
    showMatches();

    const text = h('textarea', {
      ariaLabel: 'Pattern text',
      placeholder: 'Or paste one',
      rows: 1,
      required: true,
    });
    const form = ui.form('Use', () => use(text.value), text);
    const openFile = () => chooseFile((file) => ui.attempt(() => importer.open(file)));
    form.append(ui.button('Open…', openFile));
    return [search, list, form];
  },
});
