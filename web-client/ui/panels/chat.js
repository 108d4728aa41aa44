// The chat panel, and what shows of new messages while it is closed.
import { field, find, h, setChildren, setText, tint } from '../dom.js';

const PREVIEW_MS = 6000;
const MAX_UNREAD_SHOWN = 99;

/** A log that is scrolled to within this of its end keeps up with new messages. */
const NEAR_END_PIXELS = 40;

/** @type {(people: Dependencies['people']) => string} for a badge */
export const unreadCount = ({ unread }) => (unread ? `${Math.min(unread, MAX_UNREAD_SHOWN)}` : '');

/** @param {ChatLine} line */
function chatLine({ name, color, text }) {
  return h('p', 'chat-line', tint(h('bdi', 'speaker', name), color), h('bdi', '', text));
}

/** @type {(ui: PanelContext, deps: Deps<'people'>) => HTMLElement} */
function chatLog(ui, { people }) {
  const log = h('div', { className: 'scroll log', role: 'log' });
  /** @type {ChatLine | undefined} */
  let lastShown;

  // Only scrolling says whether the player is reading back. A keyboard that opens shrinks the log,
  // which takes it from its end too.
  let follows = true;
  let followedTop = 0;
  function keepUp() {
    if (!follows) return;
    log.scrollTop = log.scrollHeight;
    followedTop = log.scrollTop;
  }
  log.onscroll = () => {
    const isNearEnd = log.scrollHeight - log.scrollTop - log.clientHeight < NEAR_END_PIXELS;
    follows = isNearEnd || (follows && log.scrollTop >= followedTop);
  };
  ui.scope.observeSize(log, keepUp);

  ui.watch([people.chatted], () => {
    const { chat } = people;
    // Only new lines are added, so that a screen reader does not read them all again.
    const firstNew = lastShown ? chat.indexOf(lastShown) + 1 : 0;
    log.append(...chat.slice(firstNew).map(chatLine));
    while (log.children.length > chat.length) log.firstChild?.remove();
    lastShown = chat.at(-1);
    keepUp();
  });
  return log;
}

/**
 * @param {Game} game
 * @returns {string} why the player cannot chat, or '' if they can
 */
function whyMuted(game) {
  if (!game.status?.chat && !game.may('owner')) return 'Chat is off';
  return game.may('editor') ? '' : 'Viewers cannot chat';
}

/** @type {(deps: Deps<'session'>) => Panel} */
export const chatPanel = ({ session }) => ({
  title: 'Chat',
  className: 'chat',
  role: 'viewer',
  build(ui) {
    const { game, people } = session;
    const maxLength = game.limits?.chat_characters;
    const input = field('Message', { className: 'autofocus', maxLength });
    ui.watch([game.changed], () => {
      const reason = whyMuted(game);
      input.disabled = Boolean(reason);
      input.placeholder = reason || 'Message';
    });

    async function send() {
      const text = input.value;
      input.value = '';
      try {
        await session.request('chat', { text });
      } catch (error) {
        // Give the text back, unless the player has begun another.
        input.value ||= text;
        throw error;
      }
    }
    return [chatLog(ui, { people }), ui.form('Send', send, input)];
  },
});

/**
 * Shows how many messages came while the chat was closed, and the latest for a moment.
 * @param {Scope} scope
 * @param {Deps<'people' | 'panels' | 'commands'>} deps
 */
export function showUnreadChat(scope, { people, panels, commands }) {
  const badge = find('#unread');
  const preview = find('#chat-preview');
  const isOpen = () => commands.chat.pressed?.();
  let cancelHiding = () => {};

  scope.watch([people.unreadChanged], () => setText(badge, unreadCount(people)));
  scope.on(people.chatted, (line) => {
    if (isOpen()) {
      people.markRead();
      return;
    }
    setChildren(preview, chatLine(line));
    cancelHiding();
    cancelHiding = scope.after(PREVIEW_MS, () => setChildren(preview));
  });
  scope.on(panels.changed, () => {
    if (!isOpen()) return;
    people.markRead();
    setChildren(preview);
  });
  scope.defer(() => setChildren(preview));
}
