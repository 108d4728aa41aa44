// The admin's panel of who edited the selection, or else the view, with the means to revert them.
import { rectOf } from '../../model/geometry.js';
import { checkbox, h, labelledRow, setChildren } from '../dom.js';
import { formatCount, formatRect, formatTime } from '../../model/format.js';
import { listRow, StableList } from '../list.js';

const NOTE = 'Revert takes back all of a player’s edits since their first here.';

/** @param {EditRecord} edit */
function editRow({ seq, name, kind, bounds, generation, time_ms: timeMs }) {
  const details = [bounds && formatRect(bounds), `generation ${generation}`, formatTime(timeMs)];
  return listRow(seq, `${kind} by ${name}`, details.filter(Boolean).join(', '));
}

/** @type {(deps: Deps<'session' | 'camera' | 'editor'>) => Panel} */
export const editLogPanel = ({ session, camera, editor }) => ({
  title: 'Who edited here',
  role: 'admin',
  build(ui) {
    const { game } = session;
    const area = rectOf(editor.area ?? camera.visible);
    const banAddress = checkbox();
    const authors = new StableList('Nobody has edited this area.');
    const edits = h('ul');

    /** @param {EditAuthor} author */
    function authorRow({ id, name, edits: count, first_seq: since }) {
      const revert = () => session.replaceGame('revert', { players: [id], since });
      const ban = () =>
        session.ban(name, { player: id, address: banAddress.checked, revert: true });
      const row = listRow(id, name, formatCount(count, 'edit'), ui.button('Revert', revert));
      if (id !== game.you.id) row.append(ui.button('Ban and revert', ban, 'danger'));
      return row;
    }

    ui.watch([game.changed], async () => {
      if (!game.online) return;
      const found = await session.request('edits', area);
      authors.update(found.players.map(authorRow));
      setChildren(edits, ...found.edits.map(editRow));
    });
    return [
      h('p', 'muted', `${formatRect(area)}. ${NOTE}`),
      labelledRow('A ban covers their address too', banAddress),
      authors.element,
      h('h3', '', 'Latest edits'),
      edits,
    ];
  },
});
