// A board that stays busy. A soup fades and spreads, so that no two measurements would be alike.

// The top left of a pulsar, which changes about fifty cells a generation for ever.
const QUARTER = ['..ooo.', '......', 'o....o', 'o....o', 'o....o', '..ooo.'];
const HALF = QUARTER.map((row) => `${row}.${[...row].reverse().join('')}`);
const PULSAR = [...HALF, '.'.repeat(13), ...[...HALF].reverse()];
const PITCH = 20;

/**
 * RLE for a square from (0,0), with pulsars scattered over half of the places in a lattice.
 * @param {number} side
 */
export function busyField(side) {
  const places = Math.floor(side / PITCH);
  let state = 1;
  const isTaken = () => (state = (state * 48271) % 0x7fffffff) > 0x40000000;
  let text = `#CXRLE Pos=0,0\nx = ${side}, y = ${side}, rule = B3/S23\n`;
  for (let band = 0; band < places; band++) {
    const taken = Array.from({ length: places }, isTaken);
    for (const row of PULSAR) {
      const cells = `${row.replaceAll('.', 'b')}${PITCH - row.length}b`;
      text += `${taken.map((is) => (is ? cells : `${PITCH}b`)).join('')}$\n`;
    }
    text += `${PITCH - PULSAR.length}$\n`;
  }
  return `${text}!\n`;
}
