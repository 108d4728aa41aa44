// Tells the player things: passing notices, a banner for what lasts, and the progress of long requests.
import { contains } from '../model/geometry.js';
import { watch } from '../model/signal.js';
import { button, fill, find, h } from './dom.js';
import { welcomePanel } from './info.js';

const NOTICE_MS = 4500;
const ACTION_NOTICE_MS = 12000;
const MAX_NOTICES = 3;

/** @type {(app: App, notice: Notice) => void} */
function show(app, { text, error, action }) {
  const list = find('#notices');
  const notice = h('div', error ? 'notice error' : 'notice', h('span', '', text));
  if (action) notice.append(button(app, action.label, action.run, 'link'));
  notice.onclick = () => notice.remove();
  // There is one button at most, and the style keeps it lowest, where other notices do not move it.
  for (const other of [...list.children]) {
    if (other.textContent === notice.textContent || (action && other.querySelector('button')))
      other.remove();
  }
  list.append(notice);
  if (list.children.length > MAX_NOTICES) list.firstChild?.remove();
  setTimeout(() => notice.remove(), action || error ? ACTION_NOTICE_MS : NOTICE_MS);
}

/** @type {(app: App) => Notice | null} the most pressing thing that is so for now */
function condition({ game, people, socket, commands: { history, signIn } }) {
  const { link, status } = game;
  const reconnect = (/** @type {string} */ label) => ({ label, run: () => socket.connect() });
  if (link === 'connecting') return null;
  if (link === 'offline')
    return { text: 'Offline. Reconnecting…', error: true, action: reconnect('Try now') };
  if (link === 'kicked')
    return { text: 'An admin disconnected you.', error: true, action: reconnect('Rejoin') };
  if (link === 'banned')
    return { text: 'You are banned here.', error: true, action: reconnect('Try again') };
  if (!game.may('viewer'))
    return { text: 'This board is private. You need an invite link.', action: signIn };
  if (status?.storage_error)
    return { text: `Edits cannot be saved: ${status.storage_error}`, error: true };
  const leader = people.find(people.followed);
  if (leader)
    return {
      text: `Following ${leader.name}`,
      action: { label: 'Stop', run: () => people.follow(0) },
    };
  const operates = game.may('operator');
  if (status?.reason)
    return { text: `Stopped: ${status.reason}`, error: true, action: operates ? history : signIn };
  if (status && !status.running && !operates)
    return { text: 'Stopped until an operator starts it.', action: signIn };
  return null;
}

/** @param {App} app */
function startBanner(app) {
  const banner = find('#banner');
  let shown = '';
  watch(
    () => {
      const { text = '', error = false, action } = condition(app) ?? {};
      if (shown === text + action?.label) return;
      shown = text + action?.label;
      banner.classList.toggle('error', error);
      fill(
        banner,
        text && h('span', '', text),
        action && button(app, action.label, action.run, 'link'),
      );
    },
    app.game.changed,
    app.people.changed,
  );
}

/** @param {App} app */
function startProgress(app) {
  const card = find('#progress');
  const bar = h('progress', { ariaLabel: 'Progress' });
  let current = 0;
  fill(
    card,
    'Working…',
    bar,
    button(app, 'Cancel', () => app.socket.request('stop'), 'link'),
  );
  app.socket.received.on(({ type, id, done, total }) => {
    if (type !== 'progress') return;
    current = id;
    Object.assign(bar, { max: total || 1, value: done });
    card.hidden = false;
  });
  app.socket.settled.on((id) => (card.hidden ||= id === current));
}

/** @param {App} app says, once, why a clicked cell vanished */
function explainFirstDeath({ board, editor, game, settings, sown, framed, noticed }) {
  /** @type {{cell: Point, generation: number} | null} */
  let watched = null;
  function look() {
    if (!watched || game.generation <= watched.generation) return;
    const { cell } = watched;
    watched = null;
    const seen = board.level === 0 && contains(board.view, cell.x, cell.y);
    if (!seen || board.isAlive(cell) || settings.values.warnedOfDeath) return;
    settings.set({ warnedOfDeath: true });
    noticed.emit({
      text: 'Your cell died: it needs two or three neighbours. Draw in one stroke, or build a draft and place it whole.',
      action: { label: 'Try a draft', run: () => editor.set({ drafting: true }) },
    });
  }
  sown.on((click) => {
    watched = click;
    look();
  });
  framed.on(look);
}

/** @param {App} app */
export function startNotices(app) {
  const { game, settings, panels } = app;
  app.noticed.on((notice) => show(app, notice));
  startBanner(app);
  startProgress(app);
  explainFirstDeath(app);
  game.changed.on(() => {
    if (settings.values.welcomed || game.link !== 'online' || !game.may('viewer')) return;
    settings.set({ welcomed: true });
    panels.open(welcomePanel, false);
  });
}
