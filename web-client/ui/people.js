// The panels of who is here and of chat, and following another's view.
import { COLOR_NAMES } from '../model/themes.js';
import { button, counted, field, fill, fillList, find, form, h, item, number, tint } from './dom.js';

const PEEK_MS = 6000;

/** @type {(player: {name: string, color: number}) => HTMLElement} */
export const avatar = ({ name, color }) =>
  tint(h('i', { className: 'avatar', ariaHidden: 'true' }, [...name][0]), color);

/** @type {(line: ChatLine) => HTMLElement} */
const chatLine = ({ name, color, text }) => h('p', 'said', tint(h('bdi', 'speaker', name), color), h('bdi', '', text));

/** @type {(app: App, player: Player) => HTMLElement} */
function playerLine(app, player) {
  const { game, people, socket } = app;
  const { id, name, role } = player;
  const seated = people.players.some((each) => each.id === id);
  const following = people.followed === id;
  /** @type {(label: string, type: string) => Child} */
  const remove = (label, type) =>
    game.may('admin') && button(app, label, () => socket.request(type, { player: id }), 'danger');
  const follow = seated && button(app, following ? 'Unfollow' : 'Follow', () => people.follow(following ? 0 : id));
  const line = item(name, role, follow, remove('Kick', 'kick'), remove('Ban', 'ban'));
  line.prepend(avatar(player));
  return line;
}

/** @type {Panel} */
export const peoplePanel = {
  title: 'People',
  role: 'viewer',
  build(app, live) {
    const { game, people, session, socket } = app;
    const name = field('Your name', { value: game.you.name, maxLength: game.limits.name_characters });
    const swatches = COLOR_NAMES.slice(1).map((label, i) => {
      const swatch = tint(
        button(app, '', () => session.introduce({ color: i + 1 }), 'swatch'),
        i + 1,
      );
      swatch.ariaLabel = swatch.title = label;
      live(() => (swatch.ariaPressed = String(game.you.color === i + 1)), game.changed);
      return swatch;
    });
    const [heading, list] = [h('h3'), h('ul')];
    /** @param {Player[]} players */
    function show(players) {
      const lines = players.filter(({ id }) => id !== game.you.id).map((player) => playerLine(app, player));
      fill(heading, `${counted(people.online, 'player')} here`);
      fillList(list, lines, 'Only you. Share the link to bring friends.');
      everyone.hidden = !game.may('admin') || people.online <= players.length;
    }
    const everyone = button(app, 'List everyone', async () => show((await socket.request('players')).players));
    live(() => show(people.players), people.changed, game.changed);
    const rename = form(app, 'Rename', () => session.introduce({ name: name.value }), name);
    return [rename, h('div', 'swatches', ...swatches), heading, list, everyone];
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
      const off =
        game.status?.chat || game.may('admin') ? (game.may('editor') ? '' : 'Viewers cannot chat') : 'Chat is off';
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
    const leader = people.players.find(({ id }) => id === people.followed);
    if (people.followed && !leader && game.link === 'online') return people.follow(0);
    if (leader?.view === shown) return;
    shown = leader?.view;
    leading = true;
    if (shown) camera.moveTo(camera.framing(shown), true);
    leading = false;
  });
  camera.steered.on(() => people.followed && !leading && people.follow(0));
}
