// Reads large counts as people write them.
import { UserError } from './errors.js';

/** @type {Record<string, number>} the letters of the counts in the bars, as powers of ten */
const SUFFIXES = { k: 3, m: 6, b: 9, t: 12 };

/** @param {string} text */
function valueOf(text) {
  const [, base, exponent] = /^(\d+)(?:\^|\*\*)(\d+)$/.exec(text) ?? [];
  if (base) return Number(base) ** Number(exponent);
  const [, digits, power = '0', suffix] =
    /^((?:\d+|\d{1,3}(?:,\d{3})+)(?:\.\d+)?)(?:(?:e\+?|[x×*]10\^)(\d+)|([kmbt]))?$/.exec(text) ??
    [];
  // A point before three digits may be meant to group them.
  if (!digits || /^\d+\.\d{3}$/.test(text)) return NaN;
  return Number(`${digits.replaceAll(',', '')}e${SUFFIXES[suffix] ?? power}`);
}

/**
 * Takes "1000", "1,000,000", "1 000", "1e9", "2^30", "3x10^6" and "1.5M".
 * @param {string} text
 */
export function parseCount(text) {
  const count = valueOf(text.toLowerCase().replace(/[\s_]/g, ''));
  if (count > Number.MAX_SAFE_INTEGER) {
    throw new UserError('out_of_range', 'The board’s counts stay below 2^53.');
  }
  if (!Number.isInteger(count)) {
    throw new UserError('bad_request', 'Give a whole number, such as 1,000,000, 1e9 or 2^30.');
  }
  return count;
}
