// The panel that starts a new game or changes the rule.
import { chooseFile } from '../../input/import.js';
import { fit } from '../../input/navigation.js';
import { field, h } from '../dom.js';

const RULE_NAMES = ['Life', 'HighLife', 'Day & Night', 'Seeds', 'Maze', 'Life without death'];

/** What each kind of game adds to the rule. */
const GRIDS = [
  { label: 'Unbounded', suffix: '' },
  { label: 'Torus, 256 × 256', suffix: ':T256,256' },
  { label: 'Classic, 50 × 50', suffix: ':P50,50' },
];

/** @type {(deps: Deps<'session' | 'camera' | 'importer'>) => Panel} */
export const newGamePanel = ({ session, camera, importer }) => ({
  title: 'New game and rule',
  className: 'middle',
  role: 'admin',
  build(ui) {
    const { game } = session;
    const rule = field('Rule', { spellcheck: false });
    rule.setAttribute('list', 'rules');
    ui.watch([game.changed], () => {
      if (rule !== document.activeElement) rule.value = game.status?.rule ?? '';
    });

    /** @param {string} suffix */
    async function startGame(suffix) {
      await session.replaceGame('clear', { rule: game.rule + suffix });
      ui.close();
      await fit({ session, camera });
    }

    async function setRule() {
      await session.request('rule', { rule: rule.value });
      ui.close();
    }

    const loadFile = () => chooseFile((file) => ui.attempt(() => importer.load(file)));
    return [
      h('h3', '', 'New game'),
      ...GRIDS.map(({ label, suffix }) => ui.button(label, () => startGame(suffix))),
      ui.button('Load a file…', loadFile),
      h('h3', '', 'Rule'),
      ui.form('Set rule', setRule, rule),
      h('datalist', { id: 'rules' }, ...RULE_NAMES.map((name) => new Option(name))),
      h('p', 'muted', 'A name, or Golly’s notation, such as B36/S23 or B3/S23:T100,60.'),
    ];
  },
});
