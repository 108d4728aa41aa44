// Seasons and their standings in a player's words.
import { formatCells, formatDuration, formatNumber, formatTime } from '../model/format.js';
import { COLOR_NAMES } from '../model/themes.js';

/**
 * @param {number[]} counts of live cells, by colour
 * @returns {[color: number, count: number][]} those that have any, most first
 */
export function ranked(counts) {
  return [...counts.entries()].filter(([, count]) => count > 0).sort((a, b) => b[1] - a[1]);
}

/** @param {number[]} standings by colour. Colour 0 is no player's, so it cannot win. */
export function describeWinner(standings) {
  const players = ranked(standings).filter(([color]) => color !== 0);
  if (players.length === 0) return 'Nobody won';
  const [[, most]] = players;
  const names = players.filter(([, count]) => count === most).map(([color]) => COLOR_NAMES[color]);
  const cells = formatCells(most);
  if (names.length === 1) return `${names[0]} won with ${cells}`;
  return `${names.length === 2 ? names.join(' and ') : `${names.length} colours`} tied at ${cells}`;
}

/** @type {(season: Season, nowMs: number) => string} */
export function describeTimeLeft({ number, ends_ms: endsMs }, nowMs) {
  const season = `Season ${formatNumber(number)}`;
  if (endsMs === null) return season;
  const leftMs = endsMs - nowMs;
  if (leftMs <= 0) return `${season} is ending…`;
  // Seconds would only distract, until the last minutes.
  const shownMs = leftMs > 120_000 ? Math.ceil(leftMs / 60_000) * 60_000 : leftMs;
  return `${season}: ${formatDuration(shownMs)} left`;
}

/** @param {SeasonResult} season */
export function describeSpan({ started_ms: startedMs, ended_ms: endedMs }) {
  return `${formatTime(startedMs)} to ${formatTime(endedMs)}`;
}

/** @type {(news: Pick<ReplacedMessage, 'player' | 'name'>, you: number) => string} */
export function describeSeasonEnd({ player, name }, you) {
  const who = player === you ? 'You' : name;
  const ended = player ? `${who} ended the season` : 'The season is over';
  return `${ended}, and a new one has begun. The old board is in the archive.`;
}

/** @type {(status: Status) => Question} */
export function askToEndSeason({ season, settings }) {
  const next = settings.season_save ? `from the save “${settings.season_save}”` : 'empty';
  return {
    title: `End season ${season?.number ?? 1} now?`,
    text: `The board is archived with its standings, and begins again ${next}, for everyone.`,
    label: 'End season',
  };
}
