// The chat panel, and what shows of new messages while it is closed.
import { formatTime } from '../../model/format.js';
import { field, find, h, setChildren, setText, tint } from '../dom.js';

const PREVIEW_MS = 6000;
const MAX_UNREAD_SHOWN = 99;

/** A log that is scrolled to within this of its end keeps up with new messages. */
const NEAR_END_PIXELS = 40;

/** @type {(people: Dependencies['people']) => string} for a badge */
export const unreadCount = ({ unread }) => (unread ? `${Math.min(unread, MAX_UNREAD_SHOWN)}` : '');

/** @param {ChatLine} line */
function chatLine({ name, color, text, time_ms: timeMs }) {
  return h(
    'p',
    { className: 'chat-line', title: formatTime(timeMs) },
    tint(h('bdi', 'speaker', name), color),
    h('bdi', '', text),
  );
}

/**
 * What a moderator can do about one line. It stands below the log, where new lines cannot move it.
 * @param {PanelContext} ui
 * @param {Deps<'session'>} deps
 */
function moderationStrip(ui, { session }) {
  const { game, people } = session;
  const element = h('div', 'moderating');
  /** @type {ChatLine | null} */
  let chosen = null;

  /** @param {ChatLine | null} line */
  function choose(line) {
    chosen = line;
    if (!line) return setChildren(element);
    const { player, name } = line;
    const remove = ui.button('Remove', () => session.request('remove_chat', { line: line.line }));
    const buttons = [
      remove,
      ui.button('Remove all theirs', () => session.request('remove_chat', { player })),
      player !== game.you.id && ui.button('Ban', () => session.ban(name, { player }), 'danger'),
    ];
    const cancel = ui.button('Cancel', () => choose(null), 'quiet');
    setChildren(element, h('div', 'row', chatLine(line), cancel), h('div', 'row', ...buttons));
    return remove.focus();
  }

  ui.watch([people.chatChanged, game.changed], () => {
    if (chosen && !(people.chat.includes(chosen) && game.may('moderator'))) choose(null);
  });
  return { element, choose };
}

/**
 * @param {PanelContext} ui
 * @param {Deps<'game' | 'people'>} deps
 * @param {(line: ChatLine) => void} moderate
 */
function chatLog(ui, { game, people }, moderate) {
  const log = h('div', { className: 'scroll log', role: 'log' });
  /** @type {Map<ChatLine, HTMLElement>} */
  const rows = new Map();

  /** @param {ChatLine} line */
  function addRow(line) {
    const more = ui.button('…', () => moderate(line), 'quiet');
    more.ariaLabel = more.title = `Moderate ${line.name}’s line`;
    const row = h('div', 'row', chatLine(line), more);
    rows.set(line, row);
    return row;
  }
  ui.watch([game.changed], () => log.classList.toggle('moderated', game.may('moderator')));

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

  ui.watch([people.chatChanged], () => {
    const kept = new Set(people.chat);
    for (const [line, row] of rows) {
      if (kept.has(line)) continue;
      row.remove();
      rows.delete(line);
    }
    // Only new lines are added, so that a screen reader does not read them all again.
    for (const [i, line] of people.chat.entries()) {
      if (!rows.has(line)) log.insertBefore(addRow(line), log.children[i] ?? null);
    }
    keepUp();
  });
  return log;
}

/**
 * @param {Game} game
 * @returns {string} why the player cannot chat, or '' if they can
 */
function whyMuted(game) {
  if (!game.status?.chat && !game.may('moderator')) return 'Chat is off';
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
    const strip = moderationStrip(ui, { session });
    return [
      chatLog(ui, { game, people }, strip.choose),
      strip.element,
      ui.form('Send', send, input),
    ];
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
  /** @type {ChatLine | null} */
  let previewed = null;

  scope.watch([people.chatChanged], () => {
    setText(badge, unreadCount(people));
    if (previewed && !people.chat.includes(previewed)) setChildren(preview);
  });
  scope.on(people.chatted, (line) => {
    if (isOpen()) {
      people.markRead();
      return;
    }
    previewed = line;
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
