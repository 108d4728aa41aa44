// A moderator's panel of who edited the selection, or else the view, with the means to revert them.
import { AreaEdits } from '../../model/area-edits.js';
import { coalesce } from '../../model/coalesce.js';
import { UserError } from '../../model/errors.js';
import { formatCount, formatRect } from '../../model/format.js';
import { rectOf } from '../../model/geometry.js';
import { h, setChildren, setText } from '../dom.js';
import { editRow, listRow, StableList } from '../list.js';
import { revertPanel } from './revert.js';

const POLL_MS = 1500;

/** @param {import('../../model/area-edits.js').Suspect} player */
function describeShare({ inside, outside }) {
  const shares = [
    inside > 0 && `${formatCount(inside, 'edit')} here`,
    outside > 0 && `${formatCount(outside, 'edit')} outside`,
  ];
  return shares.filter(Boolean).join(', ');
}

/** @param {Requests['causes'][1]} found */
function describeSearch({ edits, untried }) {
  if (untried === 0) return edits.length > 0 ? '' : 'None.';
  const rest = `${formatCount(untried, 'more edit')} nearby went untried, and may matter too.`;
  return edits.length > 0 ? rest : `None of the likeliest. ${rest}`;
}

/** @type {(deps: Deps<'session' | 'camera' | 'editor' | 'panels' | 'notifier'>) => Panel} */
export function editLogPanel({ session, camera, editor, panels, notifier }) {
  /** @type {Panel} */
  const panel = { title: 'Who edited here', role: 'moderator', build };

  /** @param {PanelContext} ui */
  function build(ui) {
    const { game } = session;
    const area = rectOf(editor.area ?? camera.visible);
    let found = new AreaEdits();
    let searchNote = 'Looking…';
    /** @type {AreaEdits | null} takes its place at the next answer */
    let fresh = found;

    const players = new StableList('Nobody has edited this area.');
    const causes = h('ul', 'causes');
    const causesNote = h('small');
    const latest = h('ul', 'latest');
    const showNew = ui.button('Show new', show, 'link');
    const lists = h(
      'div',
      '',
      h('h3', '', 'Made outside, but changed it'),
      causes,
      causesNote,
      h('div', 'row heading', h('h3', 'grow', 'Made here'), showNew),
      latest,
    );

    /** @param {import('../../model/area-edits.js').Suspect} player */
    function playerRow(player) {
      const { id, name } = player;
      /** @param {boolean} bans */
      const review = (bans) => {
        const since = found.players.find((each) => each.id === id)?.since ?? player.since;
        const back = () => panels.open(panel);
        panels.open(revertPanel({ session, notifier }, { id, name, since, bans, back }));
      };
      return listRow(
        id,
        name,
        describeShare(player),
        ui.button('Revert', () => review(false)),
        id !== game.you.id && ui.button('Ban and revert', () => review(true), 'danger'),
      );
    }

    let shown = '';
    const contents = () => JSON.stringify([found.next, found.players, searchNote]);
    function show() {
      showNew.hidden = true;
      if (shown === contents()) return;
      shown = contents();
      players.update(found.players.map(playerRow));
      setChildren(causes, ...found.causes.map((edit) => editRow(edit)));
      setText(causesNote, searchNote);
      setChildren(latest, ...found.inside.map((edit) => editRow(edit)));
    }

    // Whatever is new pushes these lists down, so it waits while the pointer is on them.
    let isPointedAt = false;
    function showUnlessPointedAt() {
      if (isPointedAt && shown) showNew.hidden = shown === contents();
      else show();
    }
    lists.onpointermove = () => (isPointedAt = true);
    lists.onpointerleave = () => {
      isPointedAt = false;
      show();
    };

    const findCauses = coalesce(async () => {
      try {
        const ack = await session.request('causes', area);
        found.causes = ack.edits;
        searchNote = describeSearch(ack);
      } catch (error) {
        if (!(error instanceof UserError)) throw error;
        searchNote = `They could not be looked for. ${error.message}`;
      }
      showUnlessPointedAt();
    });

    const startAfresh = () => (fresh = new AreaEdits());
    ui.scope.on(session.history.replaced, startAfresh);
    ui.scope.on(game.changed, () => game.online || startAfresh());
    ui.poll(POLL_MS, [game.changed, session.history.replaced], async () => {
      const into = fresh ?? found;
      into.add(await session.request('edits', { ...area, since: into.next }));
      if (into === fresh) {
        [found, fresh] = [fresh, null];
        searchNote = 'Looking…';
        findCauses();
      }
      showUnlessPointedAt();
    });
    showNew.hidden = true;
    return [h('p', 'muted', formatRect(area)), players.element, lists];
  }
  return panel;
}
