// The panel that starts a new game, or changes this one's rule or grid.
import { chooseFile } from '../../input/import.js';
import { fit } from '../../input/navigation.js';
import { CLASSIC_RULE, gridSuffix } from '../../model/game.js';
import { field, h } from '../dom.js';

const RULE_NAMES = ['Life', 'HighLife', 'Day & Night', 'Seeds', 'Maze', 'Life without death'];
const DEFAULT_SIDE = 256;

/** The kinds of new game. One with no rule of its own keeps the present one. */
const GAMES = [
  { label: 'Unbounded', suffix: '' },
  { label: 'Torus, 256 × 256', suffix: ':T256,256' },
  { label: 'Classic, 50 × 50', suffix: '', rule: CLASSIC_RULE },
];

/** @type {(ui: PanelContext, deps: Deps<'session'>) => Child[]} */
function ruleSection(ui, { session }) {
  const { game } = session;
  const rule = field('Rule', { spellcheck: false });
  rule.setAttribute('list', 'rules');
  rule.value = game.rule;

  async function setRule() {
    const grid = rule.value.includes(':') ? '' : gridSuffix(game.status?.grid ?? null);
    await session.request('rule', { rule: rule.value + grid });
    ui.close();
  }

  return [
    h('h3', '', 'This game’s rule, by name or as B36/S23'),
    ui.form('Set rule', setRule, rule),
    h('datalist', { id: 'rules' }, ...RULE_NAMES.map((name) => new Option(name))),
  ];
}

/** @type {(ui: PanelContext, deps: Deps<'session'>) => Child[]} */
function gridSection(ui, { session }) {
  const { game } = session;
  const grid = game.status?.grid;
  const kinds = [
    ['Unbounded', ''],
    ['Torus', 'torus'],
    ['Bounded', 'plane'],
  ];
  const kind = h('select', { ariaLabel: 'Grid' }, ...kinds.map((each) => new Option(...each)));
  kind.value = grid?.kind ?? '';
  /** @type {(name: string, cells?: number) => HTMLInputElement} */
  const side = (name, cells = DEFAULT_SIDE) =>
    field(name, { type: 'number', min: '0', max: '2000000000', value: `${cells}` });
  const [width, height] = [side('Width', grid?.w), side('Height', grid?.h)];

  function showSides() {
    width.disabled = !kind.value;
    height.disabled = !kind.value;
  }
  kind.onchange = showSides;
  showSides();

  async function setGrid() {
    const size = { w: width.valueAsNumber, h: height.valueAsNumber };
    const chosen = /** @type {Status['grid']} */ (
      kind.value ? { kind: kind.value, ...size } : null
    );
    await session.request('rule', { rule: game.rule + gridSuffix(chosen) });
    ui.close();
  }

  return [h('h3', '', 'This game’s grid'), kind, ui.form('Set grid', setGrid, width, height)];
}

/** @type {(deps: Deps<'session' | 'camera' | 'importer'>) => Panel} */
export const newGamePanel = ({ session, camera, importer }) => ({
  title: 'New game and rule',
  column: 'centre',
  role: 'owner',
  build(ui) {
    /** @param {(typeof GAMES)[number]} choice */
    async function startGame({ suffix, rule = session.game.rule }) {
      if (!(await session.history.replace('clear', { rule: rule + suffix }))) return;
      ui.close();
      await fit({ session, camera });
    }

    const loadFile = () => chooseFile((file) => ui.attempt(() => importer.load(file)));
    const games = GAMES.map((choice) => ui.button(choice.label, () => startGame(choice)));
    return [
      h('h3', '', 'New game'),
      h('div', 'pairs', ...games, ui.button('Load a file…', loadFile)),
      ...ruleSection(ui, { session }),
      ...gridSection(ui, { session }),
    ];
  },
});
