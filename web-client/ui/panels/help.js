// The panels that explain the page: the rules of Life, the keys and the menu.
import { keyLabel } from '../../input/keys.js';
import { LIFE_RULE } from '../../model/rule-text.js';
import { describeRule, findRule } from '../../model/rules.js';
import { showCommandState } from '../buttons.js';
import { h } from '../dom.js';

/** The menu's commands, in groups. */
const MENU = [
  ['boards', 'copyBoard', 'thisBoard', 'wall', 'liveBoard', 'deleteArchive', 'mainBoard'],
  ['sandbox', 'bringBack', 'keep', 'discardSandbox', 'previousSandbox'],
  ['identify', 'census'],
  ['welcome', 'guide', 'keys', 'share', 'goTo', 'download', 'downloadAs'],
  ['dark', 'calm', 'minimap', 'offsetRows', 'hideControls'],
  ['generation', 'summon', 'newGame', 'access', 'moderation', 'publicBoard'],
  ['signIn', 'signOut'],
];

const WELCOME_TEXT =
  'Everyone here shares this board. Press to add a cell, drag to look around, or try a pattern.';

/** @param {string} marks `o` or `.` for a cell and its neighbours, in reading order */
function neighborhood(marks) {
  return h('div', 'square', ...[...marks].map((mark) => h('i', mark === 'o' ? 'alive' : '')));
}

/**
 * @param {string} before a neighbourhood
 * @param {string} after what becomes of its middle cell
 * @param {string} text
 */
function ruleExample(before, after, text) {
  return h('li', '', neighborhood(before), '→', neighborhood(`....${after}....`), h('p', '', text));
}

/** @type {(deps: Deps<'game'> & {startGuide(): void}) => Panel} */
export const welcomePanel = ({ game, startGuide }) => ({
  title: 'How Life works',
  column: 'left',
  build: (ui) => [
    h('p', '', 'Each tick, every cell counts its eight neighbours.'),
    h(
      'ul',
      '',
      ruleExample('oo.....o.', 'o', 'With three, an empty cell is born.'),
      ruleExample('..ooo....', 'o', 'With two or three, a live cell survives.'),
      ruleExample('....o...o', '.', 'With fewer or more, it dies.'),
    ),
    game.rule !== LIFE_RULE &&
      h(
        'p',
        '',
        `This board runs a variation: ${describeRule(game.rule)}. `,
        findRule(game.rule)?.about,
      ),
    !game.sandbox && !game.archive && h('p', 'muted', WELCOME_TEXT),
    h(
      'div',
      'pairs',
      ui.button('Guided try', startGuide),
      ui.button('Got it', ui.close, 'primary'),
    ),
  ],
});

/** @type {(deps: Deps<'commands'>) => Panel} */
export const keysPanel = ({ commands }) => ({
  title: 'Keys',
  column: 'centre',
  className: 'wide',
  build() {
    // Pasting is the browser's own event, and has no command.
    const paste = { label: 'Paste a pattern', keys: ['Ctrl+V'] };
    const rows = [...Object.values(commands), paste]
      .filter(({ keys }) => keys)
      .map((each) => h('li', '', h('span', 'grow', each.label), h('kbd', '', keyLabel(each))));
    return [h('ul', 'keys', ...rows)];
  },
});

/** @type {(deps: Deps<'commands' | 'dispatcher' | 'game' | 'settings'>) => Panel} */
export const menuPanel = ({ commands, dispatcher, game, settings }) => ({
  title: 'Menu',
  className: 'menu',
  build(ui) {
    /** @param {string} name */
    function entry(name) {
      const command = commands[name];
      const button = ui.button(command.label, () => dispatcher.run(command), 'entry');
      if (command.keys) button.append(h('kbd', { ariaHidden: 'true' }, keyLabel(command)));
      ui.watch([game.changed, settings.changed], () => showCommandState(button, command, game));
      return button;
    }
    return MENU.map((group) => h('div', 'group', ...group.map(entry)));
  },
});
