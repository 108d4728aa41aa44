// The banner at the top, which shows the most pressing lasting state, such as being offline.
import { capitalize } from '../model/format.js';
import { atGeneration } from '../session/history-wording.js';
import { explainStop, STORAGE_TEXT } from '../session/wording.js';
import { button, find, h, setChildren } from './dom.js';

/** @type {Partial<Record<ConnectionState, {text: string, label: string}>>} */
const DISCONNECTED = {
  offline: { text: 'Offline. Reconnecting…', label: 'Try now' },
  kicked: { text: 'An admin disconnected you.', label: 'Rejoin' },
  banned: { text: 'You are banned here.', label: 'Try again' },
};

/**
 * @param {Deps<'session' | 'commands'>} deps
 * @returns {Notice | null}
 */
function currentBanner({ session, commands }) {
  const { game, people, preview } = session;
  const { connection, status } = game;
  const { history, signIn } = commands;
  if (connection === 'connecting') return null;

  const disconnected = DISCONNECTED[connection];
  if (disconnected) {
    const { text, label } = disconnected;
    return { text, error: true, action: { label, run: () => session.connect() } };
  }
  if (game.suspension) return { text: capitalize(game.suspension) };
  if (!game.may('viewer')) {
    return { text: 'This board is private. You need an invite link.', action: signIn };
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
  if (people.followed) {
    const { name } = people.followed;
    const stop = { label: 'Stop', run: () => people.follow(null) };
    return { text: people.leader ? `Following ${name}` : `Waiting for ${name}`, action: stop };
  }

  const isOperator = game.may('operator');
  if (status?.reason) {
    return {
      text: explainStop(status.reason),
      error: true,
      action: isOperator ? history : signIn,
    };
  }
  if (status && !status.running && !isOperator) {
    if (game.jumping) return { text: 'An operator is jumping ahead…' };
    return { text: 'Stopped until an operator starts it.', action: signIn };
  }
  return null;
}

/**
 * @param {Scope} scope
 * @param {Deps<'session' | 'commands' | 'notifier'>} deps
 */
export function showBanner(scope, { session, commands, notifier }) {
  const banner = find('#banner');
  let shown = '';
  scope.watch([session.game.changed, session.people.changed, session.preview.changed], () => {
    const { text = '', error = false, action } = currentBanner({ session, commands }) ?? {};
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
