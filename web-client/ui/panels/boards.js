// The panel that makes a board, and leads to the others.
import { chooseFile } from '../../input/import.js';
import { CLASSIC_RULE } from '../../model/game.js';
import { listBoards } from '../../session/directory.js';
import { BoardCards } from '../board-cards.js';
import { allBoards, gallery, myBoards } from '../board-lists.js';
import { choice, h, labelledRow, setText } from '../dom.js';

/** @type {Record<BoardOrder, string>} */
const ORDERS = {
  created: 'Newest',
  used: 'Last used',
  online: 'Most people',
  population: 'Most cells',
  size: 'Largest file',
  name: 'Name',
};

/**
 * @param {PanelContext} ui
 * @param {Deps<'session' | 'shelf' | 'importer' | 'commands'>} deps
 */
function newBoardSection(ui, { session, shelf, importer, commands }) {
  const { game } = session;
  const text = h('textarea', {
    ariaLabel: 'Pattern text',
    placeholder: 'Or paste a pattern',
    rows: 1,
    required: true,
  });
  const fromFile = () => chooseFile((file) => ui.attempt(() => importer.openAsBoard(file)));
  const choices = h(
    'div',
    'choices',
    ui.button('Empty', () => shelf.create({}), 'primary'),
    ui.button('Classic, 50 × 50', () => shelf.create({ rule: CLASSIC_RULE })),
    ui.button('Choose a rule…', commands.newBoard.run),
    ui.button('From a file…', fromFile),
    ui.button('Copy of this one', commands.copyBoard.run),
  );
  const form = ui.form('Create', () => importer.openAsBoard(new Blob([text.value])), text);
  form.lastElementChild?.classList.replace('primary', 'soft');
  const offer = h('div', 'stack', h('h3', '', 'New board'), choices, form);
  const whyNot = h('p', 'muted');

  ui.watch([game.changed], () => {
    offer.hidden = !game.directory?.mayCreate;
    whyNot.hidden = !game.directory?.whyNot;
    setText(whyNot, game.directory?.whyNot ?? '');
  });
  // The site may have filled up, or emptied, since the page was loaded.
  ui.attempt(() => listBoards({ limit: 0 }, { session }));
  return [offer, whyNot];
}

/** @type {(ui: PanelContext, deps: Deps<'site' | 'session' | 'shelf' | 'settings'>) => Child[]} */
function listsSection(ui, { site, session, shelf, settings }) {
  const order = choice('Sort by', ORDERS);
  const sorting = labelledRow('Sort by', order);
  const sources = {
    'My boards': () => myBoards(ui, { site, session, shelf }),
    Gallery: () => gallery({ site, session }),
    All: () => allBoards(ui, /** @type {BoardOrder} */ (order.value), { site, session }),
  };
  /** @typedef {keyof typeof sources} Tab */
  const names = /** @type {Tab[]} */ (Object.keys(sources));
  const tabs = names.map((name) => ui.button(name, () => cards.show(choose(name)), ''));

  /** @param {Tab} chosen */
  function choose(chosen) {
    for (const [i, tab] of tabs.entries()) tab.ariaPressed = String(names[i] === chosen);
    sorting.hidden = chosen !== 'All';
    return sources[chosen]();
  }

  const first = choose(shelf.boards.length > 0 ? 'My boards' : 'Gallery');
  const cards = new BoardCards(ui, { settings }, first);
  order.onchange = () => ui.attempt(() => cards.show(choose('All')));
  ui.watch([session.game.changed], () => {
    tabs[names.indexOf('All')].hidden = !session.account.runsSite;
  });
  const toMain = site.here && h('a', { href: site.linkTo('') }, 'Main board');
  return [h('div', 'tabs', ...tabs, toMain), sorting, cards.element];
}

/**
 * @param {Deps<'site' | 'session' | 'shelf' | 'settings' | 'importer' | 'commands'>} deps
 * @returns {Panel}
 */
export const boardsPanel = ({ site, session, shelf, settings, importer, commands }) => ({
  title: 'Boards',
  column: 'centre',
  className: 'boards',
  role: 'viewer',
  build: (ui) => [
    ...newBoardSection(ui, { session, shelf, importer, commands }),
    ...listsSection(ui, { site, session, shelf, settings }),
  ],
});
