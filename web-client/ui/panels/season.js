// The panel of the season: its scoreboard and those before it or, in an archive, how it ended.
import { hasCode } from '../../model/errors.js';
import { formatNumber, formatTime } from '../../model/format.js';
import { describeSpan, describeWinner } from '../../session/season-wording.js';
import { h, setChildren, setText } from '../dom.js';
import { colorBars } from './population.js';

const PAGE_SIZE = 20;

// An archive is made a moment after its season ends, so a list that lacks it is asked for again.
const FILING_MS = 30_000;
const FILING_RETRY_MS = 2000;

/** @type {(ui: PanelContext, game: Game) => Child[]} */
function scoreboardSection(ui, game) {
  const about = h('p');
  ui.watch([game.changed], () => {
    const { number = 1, ends_ms: endsMs } = game.status?.season ?? {};
    const end = endsMs ? formatTime(endsMs) : `the ${game.authority} ends it`;
    const rule = 'The colour with the most live cells then wins, and the board begins again.';
    setText(about, `Season ${formatNumber(number)} lasts until ${end}. ${rule}`);
  });

  const scores = h('ul', 'shares');
  ui.watch([game.overviewChanged, game.changed], () => {
    const bars = colorBars(game.overview?.colors ?? [], game.you.color);
    setChildren(scores, ...bars, bars.length === 0 && h('li', 'muted', 'None yet.'));
  });
  return [about, h('h3', '', 'Live cells now'), scores];
}

/** @type {(season: PastSeason, site: Dependencies['site']) => HTMLElement} */
function pastSeason(season, site) {
  const { number, board, standings } = season;
  const title = `Season ${formatNumber(number)}`;
  const link = board
    ? h('a', { href: site.linkTo(board), ariaLabel: `Open ${title.toLowerCase()}` }, 'Open')
    : h('small', '', 'No archive');
  const summary = h('summary', '', title, h('small', '', describeWinner(standings)));
  const more = [h('small', '', describeSpan(season)), h('ul', 'shares', ...colorBars(standings))];
  return h('li', '', h('details', 'grow', summary, ...more), link);
}

/** @type {(ui: PanelContext, deps: Deps<'site' | 'session' | 'shelf'>) => HTMLElement} */
function pastSection(ui, { site, session, shelf }) {
  const { game } = session;
  const list = h('ul');
  /** @type {PastSeason[]} */
  let shown = [];

  /** @param {number} [before] the oldest that is shown, if it is to be added to */
  async function load(before) {
    const { seasons } = await session.request('seasons', { before, limit: PAGE_SIZE });
    if (before === undefined) setChildren(list);
    else if (before !== shown.at(-1)?.number) return;
    list.append(...seasons.map((season) => pastSeason(season, site)));
    for (const { board } of seasons) {
      if (board && session.account.token) shelf.recordOf(board).set({ archiveOf: site.here });
    }
    shown = seasons;
    earlier.hidden = seasons.length < PAGE_SIZE || seasons.at(-1)?.number === 1;
    section.hidden = !list.firstChild;
    const isFiling = seasons[0]?.board === null && game.nowMs - seasons[0].ended_ms < FILING_MS;
    if (isFiling) ui.scope.after(FILING_RETRY_MS, () => ui.attempt(load));
  }
  const earlier = ui.button('Earlier seasons', () => load(shown.at(-1)?.number));
  const section = h('div', { className: 'past', hidden: true });
  section.append(h('h3', '', 'Past seasons'), list, earlier);

  // The season during which the list was last asked for. The first has none before it.
  let loadedIn = 1;
  ui.watch([game.changed], async () => {
    const number = game.status?.season?.number ?? 1;
    if (!game.online || number === loadedIn) return;
    loadedIn = number;
    try {
      await load();
    } catch (error) {
      if (!hasCode(error, 'lost')) throw error;
      // The next connection asks again.
      loadedIn = 1;
    }
  });
  return section;
}

/** @param {SeasonResult} archive */
function finalSection(archive) {
  const { number, standings } = archive;
  return [
    h('p', '', `${describeWinner(standings)} in season ${formatNumber(number)}.`),
    h('small', '', describeSpan(archive)),
    h('h3', '', 'Final standings'),
    h('ul', 'shares', ...colorBars(standings)),
  ];
}

/** @type {(deps: Deps<'site' | 'session' | 'shelf'>) => Panel} */
export const seasonPanel = ({ site, session, shelf }) => ({
  title: 'Standings',
  column: 'left',
  className: 'standings',
  role: 'viewer',
  build(ui) {
    const { game } = session;
    if (game.archive) return finalSection(game.archive);
    return [...scoreboardSection(ui, game), pastSection(ui, { site, session, shelf })];
  },
});
