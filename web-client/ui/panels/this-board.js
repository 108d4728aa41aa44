// The owner's panel: a board's title and links, who may come, handing it out, and deleting it.
import { MAX_TITLE_CHARACTERS, titleOf } from '../../model/site.js';
import { describeDeletion } from '../../session/board-wording.js';
import { checkbox, choice, field, h, labelledRow, setText } from '../dom.js';
import { copyableLink, linkToKeep } from './links.js';

/** @type {Partial<Record<Role, string>>} by the guests' role */
const GUESTS = {
  none: 'Kept out: it is closed',
  viewer: 'Can watch',
  editor: 'Can draw',
  operator: 'Can draw and run',
};

const TEMPLATE_TEXT =
  'Whoever opens the link gets a copy of their own. You see them all on a wall.';

/** @type {(ui: PanelContext, deps: Deps<'session' | 'notifier'>) => HTMLElement} */
function titleForm(ui, { session, notifier }) {
  const title = field('Title', {
    value: session.game.status?.title ?? '',
    maxLength: MAX_TITLE_CHARACTERS,
    required: false,
  });
  async function rename() {
    await session.request('describe_board', { title: title.value.trim() });
    notifier.info('The title is saved.');
  }
  return ui.form('Save', rename, title);
}

/** @type {(ui: PanelContext, deps: Deps<'session' | 'commands'>) => Child[]} */
function sharingSection(ui, { session, commands }) {
  const { game } = session;
  const guests = choice('Guests', GUESTS);
  const listed = checkbox();
  const template = checkbox();
  const listedNote = h('small');
  const handOut = h('div', '', labelledRow('Hand out to a class', template));
  handOut.append(h('small', '', TEMPLATE_TEXT));
  const wall = ui.button('Open the wall', commands.wall.run);

  function show() {
    const { status, directory } = game;
    if (!status) return;
    guests.value = status.guests;
    listed.checked = Boolean(status.listed);
    template.checked = Boolean(status.template);
    const isHidden = status.guests === 'none' && (status.listed || status.template);
    setText(listedNote, isHidden ? 'While it is closed, nobody else can find it or copy it.' : '');
    handOut.hidden = !(status.template || (directory?.mayCreate && !status.is_copy));
    wall.hidden = !commands.wall.when?.();
  }

  /** @type {(control: HTMLElement, send: () => Promise<unknown>) => void} */
  function onChange(control, send) {
    // After a refusal, `show` puts the control back.
    control.onchange = () => ui.attempt(() => send().finally(show));
  }
  onChange(guests, () => session.request('access', { guests: /** @type {Role} */ (guests.value) }));
  onChange(listed, () => session.request('describe_board', { listed: listed.checked }));
  onChange(template, async () => {
    const { checked } = template;
    await session.request('describe_board', { template: checked });
    // Pupils must be able to reach it, and not to change it.
    if (checked) await session.request('access', { guests: 'viewer' });
  });

  ui.watch([game.changed], show);
  return [
    labelledRow('Guests', guests),
    h('div', '', labelledRow('List in the gallery', listed), listedNote),
    handOut,
    wall,
  ];
}

/** @param {Deps<'site' | 'session' | 'shelf' | 'notifier'>} deps */
export async function deleteThisBoard({ site, session, shelf, notifier }) {
  const { game, people } = session;
  const wayBack = site.linkTo(game.archive?.of ?? '');
  const question = describeDeletion(titleOf(game.status ?? {}), people.online - 1);
  if (!(await notifier.confirm(question))) return;
  await session.request('delete_board', {});
  shelf.recordOf(site.here).remove();
  location.replace(wayBack);
}

/** @type {(deps: Deps<'site' | 'session' | 'shelf' | 'commands' | 'notifier'>) => Panel} */
export const thisBoardPanel = ({ site, session, shelf, commands, notifier }) => ({
  title: 'This board',
  role: 'owner',
  build(ui) {
    const { account } = session;
    const title = titleForm(ui, { session, notifier });
    if (!site.here) return [title];

    const remove = () => deleteThisBoard({ site, session, shelf, notifier });
    return [
      title,
      h('h3', '', 'Link to share'),
      copyableLink(ui, site.linkTo(site.here), { notifier }),
      ...linkToKeep(ui, { site, account, notifier }),
      h('hr'),
      ...sharingSection(ui, { session, commands }),
      h('hr'),
      ui.button('Delete this board', remove, 'danger'),
    ];
  },
});
