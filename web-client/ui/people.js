// The panels of who is here and of chat, and following another's view.
import { throttle } from '../model/signal.js';
import { COLOR_NAMES } from '../model/themes.js';
import {
  button,
  counted,
  field,
  fill,
  find,
  form,
  h,
  item,
  number,
  setting,
  tint,
  updateList,
} from './dom.js';

const PEEK_MS = 6000;
const LIST_MS = 500;

/** @type {(player: {name: string, color: number}) => HTMLElement} */
export const avatar = ({ name, color }) =>
  tint(h('i', { className: 'avatar', ariaHidden: 'true' }, [...name][0]), color);

/** @type {(line: ChatLine) => HTMLElement} */
const chatLine = ({ name, color, text }) =>
  h('p', 'said', tint(h('bdi', 'speaker', name), color), h('bdi', '', text));

/** @type {(app: App, player: Player, address: HTMLInputElement) => HTMLElement} */
function playerLine(app, player, address) {
  const { game, people, socket } = app;
  const { id, name, role } = player;
  const line = item(
    id,
    name,
    role,
    people.find(id) && button(app, 'Follow', () => people.follow(id)),
  );
  const kick = () => socket.request('kick', { player: id });
  const ban = () => socket.request('ban', { player: id, address: address.checked });
  if (game.may('admin'))
    line.append(button(app, 'Kick', kick, 'danger'), button(app, 'Ban', ban, 'danger'));
  line.prepend(avatar(player));
  return line;
}

/** @type {Panel} */
export const peoplePanel = {
  title: 'People',
  role: 'viewer',
  build(app, live) {
    const { game, people, session, socket } = app;
    const name = field('Your name', {
      value: game.you.name,
      maxLength: game.limits.name_characters,
    });
    const swatches = COLOR_NAMES.slice(1).map((label, i) => {
      const color = i + 1;
      const swatch = tint(
        button(app, '', () => session.introduce({ color }), 'swatch'),
        color,
      );
      swatch.ariaLabel = swatch.title = label;
      live(() => (swatch.ariaPressed = String(game.you.color === color)), game.changed);
      return swatch;
    });
    const [heading, list] = [h('h3'), h('ul', 'steady')];
    const [everyone, address] = [
      h('input', { type: 'checkbox' }),
      h('input', { type: 'checkbox' }),
    ];
    const options = h(
      'div',
      '',
      setting('List everyone', everyone),
      setting('A ban covers their address too', address),
    );
    async function show() {
      options.hidden = !game.may('admin');
      const all = everyone.checked && game.may('admin') && game.link === 'online';
      const { players } = all ? await socket.request('players') : people;
      const others = /** @type {Player[]} */ (players).filter(({ id }) => id !== game.you.id);
      fill(heading, `${counted(people.online, 'player')} here`);
      const lines = others.map((player) => playerLine(app, player, address));
      updateList(list, lines, 'Only you. Share the link to bring friends.');
    }
    const refresh = (everyone.onchange = throttle(LIST_MS, () => app.attempt(show)));
    live(refresh, people.changed, game.changed);
    const rename = form(app, 'Rename', () => session.introduce({ name: name.value }), name);
    return [rename, h('div', 'swatches', ...swatches), heading, options, list];
  },
};

/** @type {Panel} */
export const chatPanel = {
  title: 'Chat',
  role: 'viewer',
  build(app, live) {
    const { game, people, socket } = app;
    const log = h('div', { className: 'scroll log', role: 'log' });
    const input = field('Message', { className: 'first', maxLength: game.limits.chat_characters });
    /** @type {ChatLine | undefined} */
    let last;
    live(() => {
      const atEnd = log.scrollHeight - log.scrollTop - log.clientHeight < 40;
      log.append(...people.chat.slice(last ? people.chat.indexOf(last) + 1 : 0).map(chatLine));
      while (log.children.length > people.chat.length) log.firstChild?.remove();
      last = people.chat.at(-1);
      if (atEnd) queueMicrotask(() => (log.scrollTop = log.scrollHeight));
    }, people.spoke);
    live(() => {
      let off = '';
      if (!game.may('editor')) off = 'Viewers cannot chat';
      if (!game.status?.chat && !game.may('admin')) off = 'Chat is off';
      Object.assign(input, { disabled: Boolean(off), placeholder: off || 'Message' });
    }, game.changed);
    async function send() {
      const text = input.value;
      input.value = '';
      await socket.request('chat', { text }).catch((error) => {
        input.value ||= text;
        throw error;
      });
    }
    return [log, form(app, 'Send', send, input)];
  },
};

/** @param {App} app */
export function startChatBadge({ people, panels }) {
  const [badge, peek] = [find('#unread'), find('#peek')];
  let [unread, timer] = [0, 0];
  people.spoke.on((line) => {
    if (panels.current === chatPanel) return;
    fill(badge, number(Math.min(++unread, 99)));
    fill(peek, chatLine(line));
    clearTimeout(timer);
    timer = setTimeout(() => fill(peek), PEEK_MS);
  });
  panels.changed.on(() => {
    if (panels.current !== chatPanel) return;
    unread = 0;
    fill(badge);
    fill(peek);
  });
}

/** @param {App} app following ends when the player steers, or the leader leaves */
export function startFollowing({ camera, people, game }) {
  /** @type {Rect | undefined} */
  let shown;
  let leading = false;
  people.moved.on(() => {
    const leader = people.find(people.followed);
    if (people.followed && !leader && game.link === 'online') return people.follow(0);
    if (leader?.view === shown) return;
    shown = leader?.view;
    leading = true;
    if (shown) camera.moveTo(camera.framing(shown), true);
    leading = false;
  });
  camera.steered.on(() => people.followed && !leading && people.follow(0));
}
