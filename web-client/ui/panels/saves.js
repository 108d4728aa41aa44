// The History panel's list of saves, earlier games and lines set aside, each with its picture.
import { describeSave } from '../../session/history-wording.js';
import { Thumbnails } from '../../session/peeks.js';
import { field, h, setChildren, setText } from '../dom.js';
import { listRow, StableList } from '../list.js';
import { miniatures } from '../pictures.js';

/** Each has its own tab, so that no number of steps back buries a save or an earlier game. */
const GROUPS = { saves: 'Saves', games: 'Games', lines: 'Set aside' };

/** @typedef {keyof typeof GROUPS} Group */

/** @type {(save: Save) => Group} */
function groupOf({ automatic, kind, same_game: sameGame }) {
  if (!automatic || kind === 'save') return 'saves';
  const isLine = kind === 'rewind' || kind === 'revert' || (kind === 'restore' && sameGame);
  return isLine ? 'lines' : 'games';
}

/**
 * Fills in the pictures of the rows that are in view.
 * @param {PanelContext} ui
 * @param {Thumbnails} thumbnails
 * @returns {(saves: Save[], list: Element) => void} a function to call when the rows have changed
 */
function showThumbnails(ui, thumbnails) {
  /** @type {Map<Element, Save>} by the frame of its picture */
  const rows = new Map();
  /** @type {Set<Element>} */
  const inView = new Set();

  function paint() {
    for (const [frame, save] of rows) {
      const picture = !frame.firstChild && inView.has(frame) && thumbnails.get(save);
      if (picture) setChildren(frame, ...miniatures([picture]));
    }
  }
  const wanted = () => [...rows].filter(([frame]) => inView.has(frame)).map(([, save]) => save);
  const load = thumbnails.loader(ui.scope, wanted, paint);
  const observer = new IntersectionObserver((entries) => {
    for (const { target, isIntersecting } of entries) {
      if (isIntersecting) inView.add(target);
      else inView.delete(target);
    }
    paint();
    load();
  });
  ui.scope.defer(() => observer.disconnect());

  return (saves, list) => {
    const byId = new Map(saves.map((save) => [Thumbnails.idOf(save), save]));
    observer.disconnect();
    rows.clear();
    inView.clear();
    for (const frame of list.querySelectorAll('button')) {
      const save = byId.get(frame.value);
      if (!save) continue;
      rows.set(frame, save);
      observer.observe(frame);
    }
  };
}

/**
 * @param {PanelContext} ui
 * @param {Deps<'session'>} deps
 * @param {{thumbnails: Thumbnails, refresh(): Promise<void>, onPreview(save: Save): void}} panel
 * @returns {{element: HTMLElement, update(saves: Save[]): void}}
 */
export function savesSection(ui, { session }, { thumbnails, refresh, onPreview }) {
  const { game, history } = session;
  const input = field('Name', { maxLength: game.limits?.name_characters });
  const list = new StableList('None yet.');
  const watchRows = showThumbnails(ui, thumbnails);

  /** @type {Save[]} */
  let saves = [];
  /** @type {Group | null} at first, that of the newest */
  let group = null;
  /** @type {Map<string, HTMLElement>} by contents. A row is kept, as it has gained its picture. */
  let rows = new Map();

  /** @param {Save} save */
  async function deleteSave(save) {
    const text = `“${describeSave(save).title}” will be gone for good.`;
    if (!(await ui.confirm({ title: 'Delete this save?', text, label: 'Delete' }))) return;
    await session.request('delete_save', { name: save.name });
    await refresh();
  }

  async function addSave() {
    await session.request('save', { name: input.value });
    input.value = '';
    await refresh();
    // The player's own save goes to the top, where they will look for it.
    choose('saves');
  }

  /** @param {Save} save */
  function saveRow(save) {
    const { title, detail } = describeSave(save);
    const restore = () => history.replace('restore', { name: save.name }, title);
    const remove = game.may('owner') && ui.button('Delete', () => deleteSave(save), 'danger');
    const actions = h('div', 'actions', ui.button('Restore', restore), remove);
    const frame = ui.button('', () => onPreview(save), 'frame');
    Object.assign(frame, { value: Thumbnails.idOf(save), ariaLabel: `Preview ${title}` });
    const row = listRow(save.name, title, detail, actions);
    row.prepend(frame);
    return row;
  }

  const tabs = /** @type {Group[]} */ (Object.keys(GROUPS)).map((name) => {
    const tab = ui.button(GROUPS[name], () => choose(name), '');
    return { name, tab };
  });
  const tabBar = h('div', 'tabs', ...tabs.map(({ tab }) => tab));
  const form = ui.form('Save', addSave, input);
  const heading = h('h3', '', 'Your rewinds');

  /** @param {Group} name */
  function choose(name) {
    group = name;
    list.clear();
    show();
  }

  function show() {
    const isOwner = game.may('owner');
    const listed = saves.filter((save) => !isOwner || groupOf(save) === group);
    rows = new Map(
      listed.map((save) => {
        const contents = JSON.stringify([save, isOwner]);
        return [contents, rows.get(contents) ?? saveRow(save)];
      }),
    );
    list.update([...rows.values()]);
    watchRows(listed, list.element);
    for (const { name, tab } of tabs) {
      const count = saves.filter((save) => groupOf(save) === name).length;
      setText(tab, count > 0 ? `${GROUPS[name]} ${count}` : GROUPS[name]);
      tab.ariaPressed = String(name === group);
    }
  }

  ui.watch([game.changed], () => {
    heading.hidden = game.may('owner');
    tabBar.hidden = !heading.hidden;
    form.hidden = !heading.hidden;
  });

  return {
    element: h('div', 'saves', form, tabBar, heading, list.element),
    update(latest) {
      saves = latest;
      thumbnails.keepOnly(saves);
      if (group) show();
      else choose(saves[0] ? groupOf(saves[0]) : 'saves');
    },
  };
}
