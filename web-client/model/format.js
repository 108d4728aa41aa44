// Numbers, times and places as the player reads them.

export const formatNumber = new Intl.NumberFormat('en').format;

export const formatCompact = new Intl.NumberFormat('en', {
  notation: 'compact',
  maximumSignificantDigits: 3,
}).format;

/** @type {(count: number, noun: string) => string} */
export function formatCount(count, noun) {
  return `${formatNumber(count)} ${noun}${count === 1 ? '' : 's'}`;
}

/** @param {number} ms since 1970 */
export function formatTime(ms) {
  return new Date(ms).toLocaleString([], { dateStyle: 'medium', timeStyle: 'short' });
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

/** @param {Status['grid']} grid */
export function formatGrid(grid) {
  if (!grid) return 'unbounded';
  const [w, h] = [grid.w, grid.h].map((side) => (side ? formatNumber(side) : '∞'));
  return `${grid.kind === 'torus' ? 'a torus' : 'a bounded grid'} of ${w} × ${h}`;
}

/** @param {number} scale */
export function formatZoom(scale) {
  return scale >= 1 ? `${Number(scale.toFixed(1))}×` : `1:${formatCompact(1 / scale)}`;
}

/** @param {Status} status */
export function formatSpeed(status) {
  if (status.interval_ms === 0) return 'Max';
  const perSecond = (1000 * status.generations_per_tick) / status.interval_ms;
  return `${formatCompact(Number(perSecond.toPrecision(2)))}/s`;
}

/** @param {string} text */
export function capitalize(text) {
  return text.replace(/^./, (first) => first.toUpperCase());
}
