// Reads coordinates as people write them.
import { UserError } from './errors.js';
import { MAX_COORDINATE } from './geometry.js';

const NUMBER = /^[-+]?(\d+|\d{1,3}(,\d{3})+)(\.\d+)?(e\+?\d+)?$/;

/**
 * Takes "10 20", "10,20", "(10, 20)", "x=10, y=20" and "50,000, 25,000".
 * @type {(text: string) => Point}
 */
export function parseCoordinates(text) {
  const bare = text
    .toLowerCase()
    .replace(/[xy]\s*[=:]?|[()[\]{}]/g, ' ')
    .replace(/[−–]/g, '-')
    .trim();
  // A comma with no space beside it groups digits, unless nothing else parts the two numbers.
  let words = bare.split(/\s*;\s*|\s*,\s+|\s+,?/);
  if (words.length === 1) words = bare.split(/,(?!0\d)/);

  const numbers = words.map((word) => (NUMBER.test(word) ? Number(word.replaceAll(',', '')) : NaN));
  if (numbers.length !== 2 || !numbers.every((each) => Math.abs(each) <= MAX_COORDINATE)) {
    throw new UserError('out_of_range', 'Give two numbers, x and y, within ±1,000,000,000,000.');
  }
  const [x, y] = numbers.map(Math.floor);
  return { x, y };
}
