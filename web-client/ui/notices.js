// Shows passing notices, and the progress of long requests, at the foot of the page.
import { button, find, h, setChildren } from './dom.js';

const NOTICE_MS = 4500;

/** For an error, or a notice with a button. */
const LONG_NOTICE_MS = 12_000;
const MAX_NOTICES = 3;

/** Cancel is a `stop`, which would halt the board that these leave running. */
const BESIDE_THE_BOARD = ['retract', 'reinstate', 'revert', 'peek', 'causes'];

/**
 * @param {Scope} scope
 * @param {Deps<'notifier'>} deps
 */
export function showNotices(scope, { notifier }) {
  const list = find('#notices');
  scope.defer(() => setChildren(list));
  scope.on(notifier.posted, ({ text, error, action, topic }) => {
    const notice = h('div', error ? 'notice error' : 'notice', h('span', '', text));
    if (action) notice.append(button(action.label, 'link', () => notifier.attempt(action.run)));
    if (topic) notice.dataset.topic = topic;
    notice.onclick = () => notice.remove();

    // There is one button at most. The style keeps it lowest, where other notices do not move it.
    for (const other of [...list.children]) {
      const isRepeat =
        other.textContent === notice.textContent || other.getAttribute('data-topic') === topic;
      if (isRepeat || (action && other.querySelector('button'))) other.remove();
    }
    list.append(notice);
    if (list.children.length > MAX_NOTICES) list.firstChild?.remove();
    scope.after(action || error ? LONG_NOTICE_MS : NOTICE_MS, () => notice.remove());
  });
}

/** Their words and buttons are about a board that is no longer shown. Errors stay to be read. */
export function withdrawNotices() {
  for (const notice of find('#notices').querySelectorAll('.notice:not(.error)')) notice.remove();
}

/**
 * @param {Scope} scope
 * @param {Deps<'session' | 'notifier'>} deps
 */
export function showProgress(scope, { session, notifier }) {
  const card = find('#progress');
  const bar = h('progress', { ariaLabel: 'Progress' });
  let isTimelapse = false;
  const stop = () =>
    isTimelapse ? session.request('withdraw', { kind: 'timelapse' }) : session.request('stop', {});
  const cancel = button('Cancel', 'link', () => notifier.attempt(stop));
  setChildren(card, 'Working…', bar, cancel);
  scope.defer(() => (card.hidden = true));

  let shownRequest = 0;
  scope.on(session.progressed, ({ id, request = '', done, total }) => {
    cancel.hidden = BESIDE_THE_BOARD.includes(request);
    isTimelapse = request === 'timelapse';
    shownRequest = id;
    bar.max = total || 1;
    bar.value = done;
    card.hidden = false;
  });
  scope.on(session.requestSettled, (id) => {
    if (id === shownRequest) card.hidden = true;
  });
}
