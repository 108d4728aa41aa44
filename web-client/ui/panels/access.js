// The owner's panel of who may do what: the guests' role, chat, invites, bans and locks. A
// moderator has a part of it.
import { linkWithToken } from '../../input/address.js';
import { ROLES } from '../../model/game.js';
import { keyOfArea, setWall } from '../../session/walls.js';
import { checkbox, dropdown, field, h, labelledRow, setChildren } from '../dom.js';
import { formatRect, formatTime } from '../../model/format.js';
import { listRow, StableList } from '../list.js';
import { copyableLink } from './links.js';

const GUEST_ROLES = ROLES.filter((role) => role !== 'owner' && role !== 'admin');
const INVITE_ROLES = ROLES.filter((role) => role !== 'none');

const SUSPENDED_NOTE =
  'This board was restored from a backup, which may hold invites that were revoked later. ' +
  'Those above editor are suspended until you confirm them.';

const MODERATOR_NOTE = 'A moderator sees who edited, and can kick, ban, revert and remove chat.';

const REVOKE_OWNER_QUESTION = {
  title: 'Revoke an owner’s link?',
  text: 'Whoever came by it becomes a guest. If it is your own link to keep, that includes you.',
  label: 'Revoke',
};

const REPLACE_QUESTION = {
  title: 'Replace the admin link?',
  text:
    'The old link stops working, and whoever came by it becomes a guest. ' +
    'You stay an admin, and are shown the new link once.',
  label: 'Replace',
};

/** @type {(ui: PanelContext, holder: Element, token: string, deps: Deps<'notifier'>) => void} */
function showOnce(ui, holder, token, { notifier }) {
  const link = copyableLink(ui, linkWithToken(token), { notifier });
  setChildren(holder, link, h('small', '', 'This link is shown only once.'));
  holder.scrollIntoView({ block: 'nearest' });
}

/** @param {HTMLSelectElement} select */
function chosenRole(select) {
  return /** @type {Role} */ (select.value);
}

/** @type {(ui: PanelContext, deps: Deps<'session'>) => Child[]} */
function guestsSection(ui, { session }) {
  const { game } = session;
  const role = dropdown('Guests’ role', GUEST_ROLES);
  const chat = checkbox();

  function show() {
    if (!game.status) return;
    role.value = game.status.guests;
    chat.checked = game.status.chat;
  }

  /** @param {Fields<'access'>} fields */
  function setAccess(fields) {
    // After a refusal, `show` puts the control back.
    ui.attempt(() => session.request('access', fields).finally(show));
  }

  role.onchange = () => setAccess({ guests: chosenRole(role) });
  chat.onchange = () => setAccess({ chat: chat.checked });
  ui.watch([game.changed], show);
  return [labelledRow('Guests’ role', role), labelledRow('Allow chat', chat)];
}

/** @type {(ui: PanelContext, deps: Deps<'session' | 'notifier'>) => Child[]} */
function invitesSection(ui, { session, notifier }) {
  const label = field('For whom', { required: false });
  const role = dropdown(
    'Invite’s role',
    INVITE_ROLES.filter((each) => session.game.may(each)),
  );
  role.value = 'editor';
  const moderator = checkbox();
  const newLink = h('div');
  const suspendedNote = h('small', { hidden: true }, SUSPENDED_NOTE);
  const list = new StableList('No invites.');

  /** @param {Invite} invite */
  function inviteRow(invite) {
    const { id, suspended } = invite;
    const confirm = () => session.request('confirm_invite', { invite: id }).finally(refresh);
    const title = invite.label || `Invite ${id}`;
    const rights = invite.moderator ? `${invite.role}, moderator` : invite.role;
    const detail = `${rights}, ${suspended ? 'suspended' : formatTime(invite.time_ms)}`;
    // The maker's link is an invite too, and revoking it would lock them out.
    const revoke = async () => {
      const isSure = invite.role !== 'owner' || (await ui.confirm(REVOKE_OWNER_QUESTION));
      if (isSure) await session.request('revoke', { invite: id }).finally(refresh);
    };
    if (!session.game.may(invite.role)) return listRow(id, title, detail);
    // Revoke comes last, so that it stays where it is when Confirm goes.
    return listRow(
      id,
      title,
      detail,
      suspended && ui.button('Confirm', confirm),
      ui.button('Revoke', revoke),
    );
  }

  async function refresh() {
    const { invites } = await session.request('invites', {});
    // Once shown, the note stays, or the rows below it would move.
    if (invites.some(({ suspended }) => suspended)) suspendedNote.hidden = false;
    list.update(invites.map(inviteRow));
  }

  async function invite() {
    const fields = { role: chosenRole(role), label: label.value || undefined };
    const { token } = await session.request('invite', { ...fields, moderator: moderator.checked });
    // The next invite must not have that power by oversight.
    moderator.checked = false;
    showOnce(ui, newLink, token, { notifier });
    await refresh();
  }

  ui.attempt(refresh);
  return [
    h('h3', '', 'Invites'),
    ui.form('Invite', invite, label, role),
    h(
      'div',
      '',
      labelledRow('This invite may moderate', moderator),
      h('small', '', MODERATOR_NOTE),
    ),
    newLink,
    suspendedNote,
    list.element,
  ];
}

/** @type {(ui: PanelContext, deps: Deps<'account' | 'notifier'>) => Child[]} */
function adminLinkSection(ui, { account, notifier }) {
  const newLink = h('div');
  async function replace() {
    if (!(await ui.confirm(REPLACE_QUESTION))) return;
    showOnce(ui, newLink, await account.replaceToken(), { notifier });
  }
  return [h('h3', '', 'Admin link'), ui.button('Replace the admin link', replace), newLink];
}

/** @type {(ui: PanelContext, deps: Deps<'session'>) => Child[]} */
function bansSection(ui, { session }) {
  const list = new StableList('Nobody is banned.');

  /** @param {Ban} ban */
  function banRow({ player, name, address, by_address: byAddress, time_ms: timeMs }) {
    const unban = () => session.request('unban', { player }).finally(refresh);
    const detail = [address ?? (byAddress && 'with their address'), formatTime(timeMs)]
      .filter(Boolean)
      .join(', ');
    return listRow(player, name, detail, ui.button('Unban', unban));
  }

  async function refresh() {
    const { bans } = await session.request('bans', {});
    list.update(bans.map(banRow));
  }

  ui.attempt(refresh);
  return [h('h3', '', 'Bans'), list.element];
}

/** @type {(ui: PanelContext, deps: Deps<'session' | 'camera'>) => Child[]} */
function locksSection(ui, { session, camera }) {
  const { game } = session;
  const list = new StableList('Select an area, then Lock.');

  /** @param {LockedArea} lock */
  function lockRow(lock) {
    const show = ui.button('Show', () => camera.moveTo(camera.framing(lock, 0.5), true));
    const unlock = ui.button('Unlock', () => session.request('unlock', { lock: lock.id }));
    const wall = ui.button('Wall', () => setWall(lock, !lock.wall, { session }));
    wall.ariaPressed = String(Boolean(lock.wall));
    wall.title = 'Nothing crosses a wall';
    // A lock that becomes a wall gets another id, and must keep its row.
    return listRow(keyOfArea(lock), `Lock ${lock.id}`, formatRect(lock), show, wall, unlock);
  }

  ui.watch([game.changed], () => {
    if (game.status) list.update(game.status.locks.map(lockRow));
  });
  return [h('h3', '', 'Locks'), list.element];
}

/**
 * Invites and bans are fetched only on opening and after this player's own changes. Otherwise they
 * could grow at any moment, and push the lists below them from under a press.
 * @param {Deps<'site' | 'session' | 'camera' | 'notifier'> & {showEdits: () => void}} deps
 * @returns {Panel}
 */
export const accessPanel = ({ site, session, camera, notifier, showEdits }) => ({
  title: 'Access and moderation',
  role: 'owner',
  build: (ui) => [
    ...guestsSection(ui, { session }),
    ui.button('Who edited what is in view?', showEdits),
    ...invitesSection(ui, { session, notifier }),
    ...bansSection(ui, { session }),
    ...locksSection(ui, { session, camera }),
    ...(session.game.may('admin') && !site.here
      ? adminLinkSection(ui, { account: session.account, notifier })
      : []),
  ],
});

/** @type {(deps: Deps<'session'> & {showEdits: () => void}) => Panel} */
export const moderationPanel = ({ session, showEdits }) => ({
  title: 'Moderation',
  role: 'moderator',
  build: (ui) => [
    h('small', '', 'Kick and ban under People, and remove lines in the chat.'),
    ui.button('Who edited what is in view?', showEdits),
    ...bansSection(ui, { session }),
  ],
});
