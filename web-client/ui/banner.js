// The banner at the top, which shows the most pressing lasting state, such as being offline.
import { capitalize } from '../model/format.js';
import { atGeneration } from '../session/history-wording.js';
import { explainStop, STORAGE_TEXT } from '../session/wording.js';
import { describeWaiting } from '../session/workshop-wording.js';
import { button, find, h, setChildren } from './dom.js';

/** @type {Partial<Record<ConnectionState, {text: string, label: string}>>} */
const DISCONNECTED = {
  offline: { text: 'Offline. Reconnecting…', label: 'Try now' },
  kicked: { text: 'A moderator disconnected you.', label: 'Rejoin' },
  banned: { text: 'You are banned here.', label: 'Try again' },
  damaged: {
    text: 'This board cannot be opened: its file may be damaged. The host can restore it.',
    label: 'Try again',
  },
};

/** @type {Partial<Record<ConnectionState, string>>} */
const GONE = {
  deleted: 'This board has been deleted.',
  missing: 'This board is no longer here. It may have been deleted.',
};

const SANDBOX_GONE_TEXT = 'The server has lost this sandbox. It will be made again from your copy.';

/**
 * @param {Deps<'session' | 'edits' | 'settings' | 'commands' | 'classroom'>} deps
 * @returns {Notice | null}
 */
function currentBanner({ session, edits, settings, commands, classroom }) {
  const { game, people, preview } = session;
  const { connection, status } = game;
  const { history, signIn } = commands;
  if (connection === 'connecting') return null;

  const gone = GONE[connection];
  if (gone && settings.inSandbox) return { text: SANDBOX_GONE_TEXT };
  if (gone) return { text: gone, error: true, action: classroom.wayBack ?? commands.mainBoard };
  const disconnected = DISCONNECTED[connection];
  if (disconnected) {
    const { text, label } = disconnected;
    return { text, error: true, action: { label, run: () => session.connect() } };
  }
  if (game.suspension) return { text: capitalize(game.suspension) };
  if (!game.may('viewer')) {
    return {
      text: 'This board is private. You need an invite link.',
      action: classroom.wayBack ?? signIn,
    };
  }
  if (status?.storage_error) {
    return { text: STORAGE_TEXT, error: true };
  }

  if (preview.active) {
    const { picture, problem } = preview;
    const text = picture
      ? `Preview of ${atGeneration(picture.generation)}`
      : problem || 'Loading the preview…';
    return { text, action: { label: 'Back to now', run: () => preview.show(null) } };
  }
  if (edits.board.waiting.size > 0) {
    const cancel = { label: 'Cancel', run: () => edits.board.withdraw() };
    return { text: describeWaiting([...edits.board.waiting]), action: cancel };
  }
  if (people.followed) {
    const { name } = people.followed;
    const stop = { label: 'Stop', run: () => people.follow(null) };
    return { text: people.leader ? `Following ${name}` : `Waiting for ${name}`, action: stop };
  }

  const isOperator = game.may('operator');
  if (status?.reason) {
    return {
      text: explainStop(status.reason, game),
      error: true,
      action: isOperator ? history : signIn,
    };
  }
  if (game.accelerating) {
    return { text: 'Speeding up…', action: { ...commands.accelerate, label: 'Hold this speed' } };
  }
  if (settings.inSandbox) return null;
  if (game.archive) {
    const text = `This is the archive of season ${game.archive.number}.`;
    return { text, action: commands.liveBoard };
  }
  if (classroom.banner) return classroom.banner;
  if (status?.template && !commands.wall.pressed?.()) {
    return { text: 'This board is handed out.', action: commands.wall };
  }
  if (status && !status.running && !isOperator) {
    if (game.jumping) return { text: 'An operator is jumping ahead…' };
    // Away from the main board there is seldom anything to sign in with.
    if (status.board && commands.copyBoard.when?.()) {
      return { text: 'Stopped until its owner starts it.', action: commands.copyBoard };
    }
    return { text: 'Stopped until an operator starts it.', action: signIn };
  }
  return null;
}

/**
 * @param {Scope} scope
 * @param {Deps<'session' | 'edits' | 'settings' | 'commands' | 'classroom' | 'panels'
 *   | 'notifier'>} deps
 */
export function showBanner(scope, deps) {
  const { session, edits, panels, notifier } = deps;
  const banner = find('#banner');
  let shown = '';
  const { game, people, preview } = session;
  const signals = [game.changed, people.changed, preview.changed, panels.changed];
  scope.watch([...signals, edits.board.waitingChanged], () => {
    const { text = '', error = false, action } = currentBanner(deps) ?? {};
    // Rebuilding the same banner would take its button from under a press.
    const content = `${text}\n${action?.label}`;
    if (content === shown) return;
    shown = content;
    banner.classList.toggle('error', error);
    setChildren(
      banner,
      text && h('span', '', text),
      action && button(action.label, 'link', () => notifier.attempt(action.run)),
    );
  });
}
