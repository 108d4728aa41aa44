// The admin's panels: who may do what, and who did what.
import { ROLES } from '../model/game.js';
import { rectOf } from '../model/geometry.js';
import {
  button,
  choice,
  counted,
  dateText,
  field,
  fill,
  form,
  h,
  item,
  rectText,
  setting,
  updateList,
} from './dom.js';
import { linkToCopy, linkWith } from './links.js';

/** @type {Panel} */
export const accessPanel = {
  title: 'Access and moderation',
  role: 'admin',
  build(app, live) {
    const { game, socket, camera } = app;
    const guests = choice('Guests’ role', ROLES.slice(0, -1));
    const chat = h('input', { type: 'checkbox' });
    const [role, label] = [
      choice('Invite’s role', ROLES.slice(1)),
      field('For whom', { required: false }),
    ];
    const [link, invites, bans, locks] = [
      h('div'),
      h('ul', 'steady'),
      h('ul', 'steady'),
      h('ul', 'steady'),
    ];

    /** @type {(text: string, type: string, fields: object) => HTMLElement} */
    const action = (text, type, fields) =>
      button(app, text, () => socket.request(type, fields).finally(refresh));
    /** @param {Message} invite */
    const inviteLine = ({ id, label, role, time_ms: ms }) =>
      item(
        id,
        label || `Invite ${id}`,
        `${role}, ${dateText(ms)}`,
        action('Revoke', 'revoke', { invite: id }),
      );
    /** @param {Message} ban */
    const banLine = ({ player, name, address, time_ms: ms }) =>
      item(
        player,
        name,
        `${address ? `${address}, ` : ''}${dateText(ms)}`,
        action('Unban', 'unban', { player }),
      );
    /** @param {Rect & {id: number}} lock */
    function lockLine(lock) {
      const visit = button(app, 'Show', () => camera.moveTo(camera.framing(lock, 0.5), true));
      return item(
        lock.id,
        `Lock ${lock.id}`,
        rectText(lock),
        visit,
        action('Unlock', 'unlock', { lock: lock.id }),
      );
    }

    // Only our own acts refresh these, so that they do not grow and push down the lists below.
    async function refresh() {
      updateList(invites, (await socket.request('invites')).invites.map(inviteLine), 'No invites.');
      updateList(bans, (await socket.request('bans')).bans.map(banLine), 'Nobody is banned.');
    }
    function showStatus() {
      if (!game.status) return;
      guests.value = game.status.guests;
      chat.checked = game.status.chat;
      updateList(locks, game.status.locks.map(lockLine), 'Select an area, then Lock.');
    }
    async function invite() {
      const { token } = await socket.request('invite', {
        role: role.value,
        label: label.value || undefined,
      });
      fill(
        link,
        linkToCopy(app, linkWith({ token })),
        h('small', '', 'This link is shown only once.'),
      );
      await refresh();
    }
    /** @param {object} fields */
    const setAccess = (fields) =>
      app.attempt(() => socket.request('access', fields).finally(showStatus));
    guests.onchange = () => setAccess({ guests: guests.value });
    chat.onchange = () => setAccess({ chat: chat.checked });
    role.value = 'editor';
    live(refresh);
    live(showStatus, game.changed);
    return [
      setting('Guests’ role', guests),
      setting('Allow chat', chat),
      button(app, 'Who edited what is in view?', () => app.panels.open(editsPanel)),
      h('h3', '', 'Invites'),
      form(app, 'Invite', invite, label, role),
      link,
      invites,
      h('h3', '', 'Bans'),
      bans,
      h('h3', '', 'Locks'),
      locks,
    ];
  },
};

/** @type {Panel} */
export const editsPanel = {
  title: 'Who edited here',
  role: 'admin',
  build(app, live) {
    const { game, socket, editor, camera } = app;
    const area = rectOf(editor.selection ?? camera.visible);
    const address = h('input', { type: 'checkbox' });
    const [players, edits] = [h('ul', 'steady'), h('ul')];

    /** @param {Message} player */
    function playerLine({ id, name, edits: count, first_seq: since }) {
      const revert = () => app.replaceGame('revert', { players: [id], since });
      const ban = () =>
        app.replaceGame('ban', { player: id, address: address.checked, revert: true });
      const actions = [
        button(app, 'Revert', revert),
        id !== game.you.id && button(app, 'Ban and revert', ban, 'danger'),
      ];
      return item(id, name, counted(count, 'edit'), ...actions);
    }
    /** @param {Message} edit */
    function editLine({ seq, name, kind, bounds, generation, time_ms: ms }) {
      const where = bounds ? `${rectText(bounds)}, ` : '';
      return item(seq, `${kind} by ${name}`, `${where}generation ${generation}, ${dateText(ms)}`);
    }

    live(async () => {
      if (game.link !== 'online') return;
      const found = await socket.request('edits', area);
      updateList(players, found.players.map(playerLine), 'Nobody has edited this area.');
      fill(edits, ...found.edits.map(editLine));
    }, game.changed);
    return [
      h(
        'p',
        'muted',
        `${rectText(area)}. Revert takes back all of a player’s edits since their first here.`,
      ),
      setting('A ban covers their address too', address),
      players,
      h('h3', '', 'Latest edits'),
      edits,
    ];
  },
};
