// The panels around the rule picker: for a new game or this game's rule, and for a new board.
import { chooseFile } from '../../input/import.js';
import { fit } from '../../input/navigation.js';
import { CLASSIC_RULE } from '../../model/game.js';
import { findRule } from '../../model/rules.js';
import { checkbox, h } from '../dom.js';
import { RulePicker } from '../rule-picker.js';

const PUBLIC_TEXT = 'For the public, with budgets, an arena and seasons';

/** The kinds of new game. One with no rule of its own takes the picker's. */
const GAMES = [
  { label: 'Unbounded', suffix: '' },
  { label: 'Torus, 256 × 256', suffix: ':T256,256' },
  { label: 'Classic, 50 × 50', suffix: '', rule: CLASSIC_RULE },
];

/**
 * One form, in which the picker scrolls while its text and the buttons stay in sight.
 * @param {PanelContext} ui
 * @param {RulePicker} picker
 * @param {{label: string, action: () => unknown, above?: Child[], beside?: Child}} parts
 */
function pickerForm(ui, picker, { label, action, above = [], beside }) {
  const form = ui.form(label, action, picker.text);
  const footer = h('div', 'row', ...form.children, beside);
  form.className = 'picking';
  form.append(h('div', 'scroll', ...above, picker.element), footer);
  return form;
}

/** @type {(deps: Deps<'session' | 'camera' | 'importer' | 'films' | 'settings'>) => Panel} */
export const newGamePanel = ({ session, camera, importer, films, settings }) => ({
  title: 'New game and rule',
  column: 'centre',
  className: 'rule',
  role: 'owner',
  build(ui) {
    const picker = new RulePicker(ui, { session, films, settings });
    const isPublic = checkbox();

    async function showNewGame() {
      ui.close();
      if (isPublic.checked) await session.request('configure', { preset: 'public' });
    }

    /** @param {string} rule */
    async function startGame(rule) {
      if (!(await session.history.replace('clear', { rule }))) return;
      await showNewGame();
      await fit({ session, camera });
    }

    async function setRule() {
      await session.request('rule', { rule: picker.ruleAndGrid });
      ui.close();
    }

    /** @param {File} file */
    const load = async (file) => (await importer.load(file)) && showNewGame();
    const loadFile = () => chooseFile((file) => ui.attempt(() => load(file)));
    const games = GAMES.map(({ label, rule, suffix }) =>
      ui.button(label, () => startGame((rule ?? (picker.rule || session.game.rule)) + suffix)),
    );
    const above = [
      h('h3', '', 'New game'),
      !session.game.sandbox && h('label', 'row preset', isPublic, PUBLIC_TEXT),
      h('div', 'choices', ...games, ui.button('Load a file…', loadFile)),
      h('h3', '', 'Rule and grid'),
    ];
    const beside = ui.button(
      'New game',
      () => form.reportValidity() && startGame(picker.ruleAndGrid),
    );
    /** @type {HTMLFormElement} */
    const form = pickerForm(ui, picker, { label: 'Set rule', action: setRule, above, beside });
    return [form];
  },
});

/** @type {(deps: Deps<'session' | 'shelf' | 'films' | 'settings'>) => Panel} */
export const newBoardPanel = ({ session, shelf, films, settings }) => ({
  title: 'New board',
  column: 'centre',
  className: 'rule',
  role: 'viewer',
  build(ui) {
    const picker = new RulePicker(ui, { session, films, settings });
    const action = () =>
      shelf.create({ rule: picker.ruleAndGrid, title: findRule(picker.rule)?.name });
    return [pickerForm(ui, picker, { label: 'Create', action })];
  },
});
