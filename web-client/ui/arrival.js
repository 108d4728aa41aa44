// What the page does on a board: names it, remembers the visit, and opens what was asked for.
import { fit } from '../input/navigation.js';
import { titleOf } from '../model/site.js';
import { find, setText } from './dom.js';

/** @type {(scope: Scope, deps: Deps<'site' | 'game' | 'classroom' | 'settings'>) => void} */
export function showTitle(scope, { site, game, classroom, settings }) {
  scope.watch([game.changed], () => {
    const { status } = game;
    // Until the server has spoken, the tab keeps the title that the page was served with.
    if (!status && !game.online && !settings.inSandbox) return;
    const own = site.here && status ? titleOf(status) : status?.title;
    const shared = [classroom.maker, own].filter(Boolean).join(': ');
    const title = settings.inSandbox ? 'Private sandbox' : shared;
    setText(find('#board-title'), title);
    find('#board-title').title = title;
    document.title = title ? `${title} – Lifeboard` : 'Lifeboard';
  });
}

/**
 * @param {Scope} scope
 * @param {Deps<'site' | 'session' | 'camera' | 'shelf' | 'classroom' | 'commands' | 'notifier'>}
 *   deps
 */
export function noteArrival(
  scope,
  { site, session, camera, shelf, classroom, commands, notifier },
) {
  const { game } = session;
  /** @type {string | null} */
  let notedTitle = null;
  if (!site.here) return;

  function openWhatWasAsked() {
    const record = shelf.recordOf(site.here);
    const { opens } = record.values;
    if (!opens || !game.may('owner')) return;
    record.set({ opens: undefined });
    commands[opens].run();
    if (opens === 'thisBoard') notifier.attempt(() => fit({ session, camera }));
  }

  scope.watch([game.changed], () => {
    const title = game.status?.title ?? '';
    if (!game.viewable || title === notedTitle || classroom.isPassing) return;
    notedTitle = title;
    shelf.noteVisit(title);
    openWhatWasAsked();
  });
}
