// The admin's panels: who may do what, and who did what.
import { ROLES } from '../model/game.js';
import { rectOf } from '../net/edits.js';
import { linkWith } from './address.js';
import { button, choice, counted, field, fill, fillList, form, h, item, number, place, when } from './dom.js';
import { linkToCopy } from './info.js';

/** @type {(label: string, control: HTMLElement) => HTMLElement} */
const setting = (label, control) => h('label', 'row', h('span', 'grow', label), control);

/** @type {Panel} */
export const accessPanel = {
  title: 'Access and moderation',
  role: 'admin',
  build(app, live) {
    const { game, socket, camera } = app;
    const guests = choice('Guests’ role', ROLES.slice(0, -1));
    const chat = h('input', { type: 'checkbox' });
    const [role, label] = [choice('Invite’s role', ROLES.slice(1)), field('For whom', { required: false })];
    const [link, invites, bans, locks] = [h('div'), h('ul'), h('ul'), h('ul')];

    /** @type {(type: string, fields: object) => Promise<Message>} */
    const change = (type, fields) => socket.request(type, fields).finally(() => app.attempt(refresh));
    /** @type {(text: string, type: string, fields: object) => HTMLElement} */
    const action = (text, type, fields) => button(app, text, () => change(type, fields));
    /** @param {Message} invite */
    const inviteLine = ({ id, label, role, time_ms: ms }) =>
      item(label || `Invite ${id}`, `${role}, ${when(ms)}`, action('Revoke', 'revoke', { invite: id }));
    /** @param {Message} ban */
    const banLine = ({ player, name, address, time_ms: ms }) =>
      item(name, `${address ? `${address}, ` : ''}${when(ms)}`, action('Unban', 'unban', { player }));
    /** @param {Rect & {id: number}} lock */
    function lockLine(lock) {
      const visit = button(app, 'Show', () => camera.moveTo(camera.framing(lock, 0.5), true));
      return item(`Lock ${lock.id}`, place(lock), visit, action('Unlock', 'unlock', { lock: lock.id }));
    }

    async function refresh() {
      if (!game.status || game.link !== 'online') return;
      guests.value = game.status.guests;
      chat.checked = game.status.chat;
      fillList(locks, game.status.locks.map(lockLine), 'Select an area, then Lock.');
      fillList(invites, (await socket.request('invites')).invites.map(inviteLine), 'No invites.');
      fillList(bans, (await socket.request('bans')).bans.map(banLine), 'Nobody is banned.');
    }
    async function invite() {
      const { token } = await change('invite', { role: role.value, label: label.value || undefined });
      fill(link, linkToCopy(app, linkWith({ token })), h('small', '', 'This link is shown only once.'));
    }
    guests.onchange = () => app.attempt(() => change('access', { guests: guests.value }));
    chat.onchange = () => app.attempt(() => change('access', { chat: chat.checked }));
    role.value = 'editor';
    live(refresh, game.changed);
    return [
      setting('Guests’ role', guests),
      setting('Allow chat', chat),
      button(app, 'Who edited what is in view?', () => app.panels.open(editsPanel)),
      h('h3', '', 'Invites'),
      form(app, 'Invite', invite, label, role),
      link,
      invites,
      h('h3', '', 'Locks'),
      locks,
      h('h3', '', 'Bans'),
      bans,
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
    const [players, edits] = [h('ul', 'wrap'), h('ul')];

    /** @param {Message} player */
    function playerLine({ id, name, edits: count, first_seq: since }) {
      const revert = () => app.replaceGame('revert', { players: [id], since });
      const ban = () => app.replaceGame('ban', { player: id, address: address.checked, revert: true });
      const actions = [
        button(app, 'Revert', revert),
        id !== game.you.id && button(app, 'Ban and revert', ban, 'danger'),
      ];
      return item(name, counted(count, 'edit'), ...actions);
    }
    /** @param {Message} edit */
    const editLine = ({ name, kind, bounds, generation, time_ms: ms }) =>
      item(`${kind} by ${name}`, `${bounds ? `${place(bounds)}, ` : ''}generation ${number(generation)}, ${when(ms)}`);

    live(async () => {
      if (game.link !== 'online') return;
      const found = await socket.request('edits', area);
      fillList(players, found.players.map(playerLine), 'Nobody has edited this area.');
      fillList(edits, found.edits.map(editLine), 'None.');
    }, game.changed);
    return [
      h('p', 'muted', `${place(area)}. Revert takes back a player’s edits, everywhere, from their first one here.`),
      players,
      setting('A ban covers their address too', address),
      h('h3', '', 'Latest edits'),
      edits,
    ];
  },
};
