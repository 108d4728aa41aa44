// What the page shows of a season without being asked: the time left, who leads, and its end.
import { formatNumber } from '../model/format.js';
import { describeSeasonEnd, describeTimeLeft, ranked } from '../session/season-wording.js';
import { find, h, setChildren, setText, tint } from './dom.js';

/** In a narrower or lower window, a panel would hide the board that it is about. */
const ROOMY_WINDOW = '(min-width: 740px) and (min-height: 501px)';

/** @param {number[]} counts of live cells, by colour */
function shareStrip(counts) {
  return ranked(counts).map(([color, count]) => {
    const part = tint(h('i'), color);
    part.style.flexGrow = `${count}`;
    return part;
  });
}

/** @type {(scope: Scope, deps: Deps<'game'>) => void} */
export function showSeason(scope, { game }) {
  let cancelTick = () => {};

  function showState() {
    cancelTick();
    const { archive, nowMs } = game;
    const season = game.status?.season;
    find('#season').hidden = !(archive ?? season);
    if (archive) {
      setText(find('#season-state'), `Season ${formatNumber(archive.number)}: final standings`);
    } else if (season) {
      setText(find('#season-state'), describeTimeLeft(season, nowMs));
      const leftMs = (season.ends_ms ?? 0) - nowMs;
      if (leftMs > 0) cancelTick = scope.after(leftMs % 1000 || 1000, showState);
    }
  }
  scope.watch([game.changed], showState);
  scope.watch([game.changed, game.overviewChanged], () => {
    const counts = game.archive?.standings ?? game.overview?.colors ?? [];
    if (!find('#season').hidden) setChildren(find('#season-shares'), ...shareStrip(counts));
  });
}

/**
 * The news reaches a player who is in the sandbox too, but the standings are not there to open.
 * @type {(scope: Scope, deps: Deps<'shared' | 'commands' | 'settings' | 'notifier'>) => void}
 */
export function announceSeasonEnd(scope, { shared: { session }, commands, settings, notifier }) {
  const { season } = commands;
  const standings = { label: 'Standings', run: () => season.pressed?.() || season.run() };
  scope.on(session.history.replaced, (news) => {
    if (news.kind !== 'end_season') return;
    const text = describeSeasonEnd(news, session.game.you.id);
    if (settings.inSandbox) notifier.info(`On the shared board: ${text}`);
    else notifier.info(text, standings);
  });
}

/** @type {(scope: Scope, deps: Deps<'game' | 'panels' | 'commands'>) => void} */
export function greetInArchive(scope, { game, panels, commands }) {
  let isGreeted = false;
  scope.watch([game.changed], () => {
    if (isGreeted || !game.viewable || !game.archive) return;
    isGreeted = true;
    if (!panels.current && matchMedia(ROOMY_WINDOW).matches) commands.season.run();
  });
}
