// The panel of saved boards.
import { field } from '../dom.js';
import { formatCount, formatNumber, formatTime } from '../../model/format.js';
import { listRow, StableList } from '../list.js';

/** @param {Save} save */
function describe({ population, generation, rule, time_ms: timeMs }) {
  const cells = formatCount(population, 'cell');
  return `${cells}, generation ${formatNumber(generation)}, ${rule}, ${formatTime(timeMs)}`;
}

/** @type {(deps: Deps<'session'>) => Panel} */
export const savesPanel = ({ session }) => ({
  title: 'Saves',
  role: 'admin',
  build(ui) {
    const { game } = session;
    const input = field('Name', {
      className: 'autofocus',
      maxLength: game.limits?.name_characters,
    });
    const list = new StableList('No saves yet.');

    /** @param {string} name */
    async function deleteSave(name) {
      const text = `“${name}” will be gone for good.`;
      if (!(await ui.confirm({ title: 'Delete this save?', text, label: 'Delete' }))) return;
      await session.request('delete_save', { name });
      await refresh();
    }

    /** @param {Save} save */
    function saveRow(save) {
      const { name } = save;
      const restore = ui.button('Restore', () => session.replaceGame('restore', { name }));
      const remove = ui.button('Delete', () => deleteSave(name), 'danger');
      return listRow(name, name, describe(save), restore, remove);
    }

    async function refresh() {
      if (!game.online) return;
      const { saves } = await session.request('saves', {});
      list.update(saves.map(saveRow));
    }

    async function addSave() {
      await session.request('save', { name: input.value });
      input.value = '';
      // The player's own save goes to the top, where they will look for it.
      list.clear();
      await refresh();
    }

    ui.watch([game.changed], refresh);
    return [ui.form('Save', addSave, input), list.element];
  },
});
