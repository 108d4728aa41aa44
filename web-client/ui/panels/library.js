// The panel of classic patterns, and the ways to bring one's own.
import { chooseFile } from '../../input/import.js';
import { libraryFor, looksLikePattern, searchLibrary } from '../../model/library.js';
import { readRule } from '../../model/rule-text.js';
import { nameOfRule } from '../../model/rules.js';
import { field, h, setChildren } from '../dom.js';
import { thumbnail } from '../pictures.js';

/**
 * A button for each pattern, with or without a heading for each kind.
 * @param {LibraryPattern[]} patterns
 * @param {{rule: string, headed: boolean, onChoose: (pattern: Pattern) => void}} options
 */
function entries(patterns, { rule: boardRule, headed, onChoose }) {
  return patterns.flatMap(({ kind, name, about, cells, rules }, i) => {
    const rule = rules.includes(boardRule) ? boardRule : rules[0];
    const onclick = () => onChoose({ name, rule, cells });
    const madeFor = `For ${nameOfRule(rule)}`;
    const isUnsaid = rule !== boardRule && !(headed && kind === madeFor);
    const text = h('span', '', name, h('small', '', about, isUnsaid && ` ${madeFor}.`));
    return [
      headed && kind !== patterns[i - 1]?.kind && h('h3', '', kind),
      h('button', { className: 'pattern', onclick }, thumbnail(cells, readRule(rule)), text),
    ];
  });
}

/** @type {(deps: Deps<'game' | 'importer'>) => Panel} */
export const libraryPanel = ({ game, importer }) => ({
  title: 'Patterns',
  role: 'editor',
  build(ui) {
    const search = field('Search', { type: 'search', className: 'autofocus' });
    const list = h('div', 'scroll');
    /** @param {Pattern} pattern */
    const onChoose = (pattern) => importer.hold(pattern);
    let rule = '';

    /** @returns {Child[]} the patterns that suit the rule, and a button that adds the rest */
    function browse() {
      const library = libraryFor(rule);
      const [suited, others] = [true, false].map((suits) =>
        library.filter(({ rules }) => rules.includes(rule) === suits),
      );
      const options = { rule, headed: true, onChoose };
      const showOthers = () => {
        const added = h('div', { tabIndex: -1 }, ...entries(others, options));
        more.replaceWith(added);
        added.focus({ preventScroll: true });
      };
      const more = ui.button('Patterns for other rules', showOthers, 'link');
      return [...entries(suited, options), more];
    }

    /** @type {(query: string) => Child[]} */
    function matches(query) {
      if (looksLikePattern(query)) return [h('p', 'muted', 'Press Enter to use this pattern.')];
      const patterns = searchLibrary(query, libraryFor(rule));
      if (patterns.length === 0) return [h('p', 'muted', 'No pattern matches.')];
      return entries(patterns, { rule, headed: false, onChoose });
    }

    function showMatches() {
      const query = search.value.trim();
      setChildren(list, ...(query ? matches(query) : browse()));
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
    ui.watch([game.changed], () => {
      if (rule === game.rule) return;
      rule = game.rule;
      showMatches();
    });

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
