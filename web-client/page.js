// Puts one board on the page, and then loads all that the player acts through.
import { Address } from './input/address.js';
import { Notifier } from './model/notifier.js';
import { Site } from './model/site.js';
import { findCanvas } from './ui/dom.js';
import { showNotices } from './ui/notices.js';
import { applyAppearance, Settings } from './ui/settings.js';
import { openWorkspace, showWorkspace } from './workspace.js';

/**
 * The shared board's news still reaches a player who is in the sandbox, and says where it is from.
 * @type {(scope: Scope, deps: Deps<'notifier' | 'settings'>) => Notifier}
 */
function sharedNotifier(scope, { notifier, settings }) {
  const shared = new Notifier();
  scope.on(shared.asked, (question) => notifier.asked.emit(question));
  scope.on(shared.posted, (notice) => {
    const place = settings.inSandbox ? 'On the shared board: ' : '';
    notifier.posted.emit({ ...notice, text: place + notice.text });
  });
  return shared;
}

/**
 * @param {Scope} scope whose disposal disconnects, and leaves the page free for another board
 * @param {URL} boardUrl ends in a slash
 */
export async function openBoard(scope, boardUrl) {
  const site = new Site(boardUrl);
  const settings = new Settings(scope, { site });
  const notifier = new Notifier();
  const shared = openWorkspace(scope, boardUrl, {
    profile: settings,
    settings,
    notifier: sharedNotifier(scope, { notifier, settings }),
    canvas: findCanvas('#cells'),
  });
  const { session, viewer } = shared;

  applyAppearance(scope, settings);
  showNotices(scope, { notifier });
  const showing = scope.child();
  showWorkspace(showing, shared, { settings, notifier });
  const address = new Address(scope, { account: session.account, viewer, notifier });
  session.connect();

  // The controls are half of the page's files, and load while the player is being introduced.
  const { startSwitcher } = await import('./switcher.js');
  if (scope.disposed) return;
  startSwitcher(scope, showing, { site, shared, settings, notifier, address });
}
