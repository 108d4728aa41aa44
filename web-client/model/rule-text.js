// Rules in the one spelling that the server gives them, taken apart and put together again.

export const LIFE_RULE = 'B3/S23';
export const MAX_STATES = 256;

/**
 * @typedef {{label: string, size: number, suffix: string, mapDigits: number}} Traits
 * @type {Record<Neighborhood, Traits>}
 */
export const NEIGHBORHOODS = {
  moore: { label: 'Square, 8', size: 8, suffix: '', mapDigits: 86 },
  hexagonal: { label: 'Hexagonal, 6', size: 6, suffix: 'H', mapDigits: 22 },
  von_neumann: { label: 'Von Neumann, 4', size: 4, suffix: 'V', mapDigits: 6 },
};

const NEIGHBORHOOD_NAMES = /** @type {Neighborhood[]} */ (Object.keys(NEIGHBORHOODS));

/**
 * By the number of neighbours: '' if it always applies, Hensel's letters if it sometimes does.
 * @typedef {Map<number, string>} Conditions
 * @typedef {{birth: Conditions, survival: Conditions, neighborhood: Neighborhood, states: number}}
 *   RuleParts
 */

/** @param {string} rule */
export function withoutGrid(rule) {
  return rule.split(':')[0];
}

/** @param {string} rule */
export function isMap(rule) {
  return rule.startsWith('MAP');
}

/** @type {(text: string) => Conditions} */
function readConditions(text) {
  return new Map([...text.matchAll(/(\d)(\D*)/g)].map(([, count, letters]) => [+count, letters]));
}

/**
 * A MAP rule has no conditions.
 * @type {(rule: string) => RuleParts}
 */
export function readRule(rule) {
  const text = withoutGrid(rule);
  // Base64 has a slash too, so the digits go by their number.
  const [, digits, mapStates] = /^MAP(.{86}|.{22}|.{6})(?:\/(\d+))?$/.exec(text) ?? [];
  const [, first = '', second = '', states = mapStates ?? 2, suffix] =
    (!digits && /^B?([^/]*)\/S?([^/HV]*)(?:\/(\d+))?([HV]?)$/.exec(text)) || [];
  const neighborhood = NEIGHBORHOOD_NAMES.find((name) => {
    const kind = NEIGHBORHOODS[name];
    return kind.suffix === suffix || kind.mapDigits === digits?.length;
  });
  const [birth, survival] = (+states > 2 ? [second, first] : [first, second]).map(readConditions);
  return { birth, survival, neighborhood: neighborhood ?? 'moore', states: +states };
}

/**
 * Leaves out what the neighbourhood cannot have: higher counts, and letters.
 * @param {RuleParts} parts
 */
export function spellRule({ birth, survival, neighborhood, states }) {
  const { size, suffix } = NEIGHBORHOODS[neighborhood];
  const [b, s] = [birth, survival].map((conditions) =>
    [...conditions]
      .filter(([count]) => count <= size)
      .map(([count, letters]) => (suffix ? `${count}` : `${count}${letters}`))
      .sort()
      .join(''),
  );
  return (states > 2 ? `${s}/${b}/${states}` : `B${b}/S${s}`) + suffix;
}

/**
 * Whether it is a B0 rule that is shown as two rules in turn.
 * @param {string} rule
 */
export function alternates(rule) {
  const { birth, survival, neighborhood } = readRule(rule);
  if (!isMap(rule)) return birth.has(0) && !survival.has(NEIGHBORHOODS[neighborhood].size);
  const digits = rule.slice('MAP'.length).slice(0, NEIGHBORHOODS[neighborhood].mapDigits);
  // The first bit is for an empty neighbourhood, and the last for a full one.
  const bytes = [...atob(digits)].map((byte) => byte.charCodeAt(0));
  return bytes[0] >= 0x80 && bytes[bytes.length - 1] % 2 === 0;
}
