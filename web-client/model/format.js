// Numbers, times and places as the player reads them.
import { GRID_KINDS } from './grids.js';

export const formatNumber = new Intl.NumberFormat('en').format;

const compact = new Intl.NumberFormat('en', { notation: 'compact', maximumSignificantDigits: 3 });

/**
 * Three digits and a letter. The letters end with the trillions.
 * @param {number} count
 */
export function formatCompact(count) {
  const rounded = Number(count.toPrecision(3));
  return rounded < 1e15 ? compact.format(count) : rounded.toExponential().replace('+', '');
}

/** @type {(count: number, exactBelow?: number) => string} */
export function formatShort(count, exactBelow = 1e6) {
  return count < exactBelow ? formatNumber(count) : formatCompact(count);
}

/** @param {number} bytes */
export function formatBytes(bytes) {
  return bytes < 1e6
    ? `${Math.ceil(bytes / 1e3)} kB`
    : `${formatNumber(Math.round(bytes / 1e5) / 10)} MB`;
}

/** @type {(count: number, noun: string) => string} */
export function formatCount(count, noun) {
  return `${formatNumber(count)} ${noun}${count === 1 ? '' : 's'}`;
}

/** @param {number} population which is shortened if it is large */
export function formatCells(population) {
  return `${formatShort(population)} ${population === 1 ? 'cell' : 'cells'}`;
}

/** @param {number} ms */
export function formatWait(ms) {
  const seconds = Math.max(1, Math.ceil(ms / 1000));
  if (seconds < 120) return formatCount(seconds, 'second');
  const minutes = Math.ceil(seconds / 60);
  return minutes < 120 ? formatCount(minutes, 'minute') : formatDuration(minutes * 60_000);
}

/** Largest first. */
export const TIME_UNITS = { day: 86_400_000, hour: 3_600_000, minute: 60_000, second: 1000 };

/**
 * In the largest unit that fits and the next, such as "2 days 5 hours".
 * @param {number} ms
 */
export function formatDuration(ms) {
  const units = Object.entries(TIME_UNITS);
  let rest = Math.max(1, Math.ceil(ms / 1000)) * 1000;
  const first = units.findIndex(([, unitMs]) => unitMs <= rest);
  const parts = [];
  for (const [name, unitMs] of units.slice(first, first + 2)) {
    if (rest >= unitMs) parts.push(formatCount(Math.floor(rest / unitMs), name));
    rest %= unitMs;
  }
  return parts.join(' ');
}

/** @param {number} ms since 1970 */
export function formatTime(ms) {
  return new Date(ms).toLocaleString([], { dateStyle: 'medium', timeStyle: 'short' });
}

/** @param {number} ms since 1970 */
export function formatDate(ms) {
  return new Date(ms).toLocaleDateString([], { dateStyle: 'medium' });
}

/** @param {Size} size */
export function formatSize({ w, h }) {
  return `${formatNumber(w)} × ${formatNumber(h)}`;
}

/** @param {Rect} rect */
export function formatRect(rect) {
  return `${formatSize(rect)} at ${rect.x}, ${rect.y}`;
}

/** @param {string} kind the request that made an edit */
export function formatEditKind(kind) {
  return kind === 'set' ? 'drawing' : kind;
}

/** @param {Grid | null} grid */
export function formatGrid(grid) {
  if (!grid) return 'unbounded';
  const [w, h] = [grid.w, grid.h].map((side) => (side ? formatNumber(side) : '∞'));
  const shift = grid.horizontal?.shift || grid.vertical?.shift;
  return `${GRID_KINDS[grid.kind].noun} of ${w} × ${h}${shift ? `, shifted by ${shift}` : ''}`;
}

/** @param {number} scale */
export function formatZoom(scale) {
  return scale >= 1 ? `${Number(scale.toFixed(1))}×` : `1:${formatCompact(1 / scale)}`;
}

/** @param {Speed} status */
export function formatSpeed(status) {
  if (status.interval_ms === 0) return 'Max';
  const perSecond = (1000 * status.generations_per_tick) / status.interval_ms;
  return `${formatCompact(Number(perSecond.toPrecision(2)))}/s`;
}

/** @param {Speed} speed */
export function formatPace(speed) {
  const { generations_per_tick: generations } = speed;
  const power = Math.round(Math.log2(generations));
  const isPower = generations > 1000 && 2 ** power === generations;
  const perTick = isPower ? `2^${power} generations` : formatCount(generations, 'generation');
  return `${perTick} a tick, ${speed.interval_ms === 0 ? 'flat out' : formatSpeed(speed)}`;
}

/** @param {string} text */
export function capitalize(text) {
  return text.replace(/^./, (first) => first.toUpperCase());
}
