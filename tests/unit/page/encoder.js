// Writes chunks of the `packed` encoding as docs/protocol.md words it, in any of the ways that it allows.

const DIGITS = 'ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_';
const EVERY_PIXEL = Array.from({ length: 4096 }, (_, pixel) => pixel);

const binary = (value, width) => (width ? value.toString(2).padStart(width, '0') : '');

/** Turns a string of 0s and 1s into digits. Spaces are for the reader. */
export function digitsOf(bits) {
  const groups = bits.replaceAll(' ', '').match(/.{1,6}/g);
  return groups.map((group) => DIGITS[parseInt(group.padEnd(6, '0'), 2)]).join('');
}

function setBits(isMember, { k, inverted }) {
  if (!EVERY_PIXEL.some(isMember)) return '0';
  const listed = EVERY_PIXEL.filter((pixel) => isMember(pixel) !== inverted);
  const gaps = listed.map((pixel, i) => pixel - (listed[i - 1] ?? -1) - 1);
  const codes = gaps.map((gap) => `${'0'.repeat(gap >> k)}1${binary(gap % 2 ** k, k)}`);
  return `1${Number(inverted)}${binary(k, 4)}${binary(listed.length, 13)}${codes.join('')}`;
}

function colorBits([first, ...rest]) {
  if (first === undefined) return '';
  if (rest.every((color) => color === first)) return `${binary(first, 4)}0`;
  const changes = rest.map((color, i) =>
    color === (rest[i - 1] ?? first) ? '0' : `1${binary(color, 4)}`,
  );
  return `${binary(first, 4)}1${changes.join('')}`;
}

/** `changes` has the bits of each pixel's age that flip. */
function ageBits(changes, way) {
  const count = 32 - Math.clz32(Math.max(...changes));
  if (count === 0) return '';
  const sets = Array.from({ length: count }, (_, bit) =>
    setBits((pixel) => Boolean((changes[pixel] >> bit) & 1), way),
  );
  return `1${binary(count - 1, 3)}${sets.join('')}`;
}

/**
 * The text that leads from one image to another; each pixel is 0 or a colour plus one. `ages` has
 * those of the two images.
 */
export function encodeChunk(held, after, { replace = false, k = 3, inverted = false, ages } = {}) {
  const before = replace ? new Uint8Array(4096) : held;
  const flipped = (pixel) => !before[pixel] !== !after[pixel];
  const recolored = (pixel) => !flipped(pixel) && before[pixel] !== after[pixel];
  const lit = EVERY_PIXEL.filter((pixel) => flipped(pixel) && after[pixel]);
  const colors = [...lit, ...EVERY_PIXEL.filter(recolored)].map((pixel) => after[pixel] - 1);
  const sets = setBits(flipped, { k, inverted }) + setBits(recolored, { k, inverted });
  const kept = (pixel) => (replace || flipped(pixel) ? 0 : ages[0][pixel]);
  const aged = ages ? EVERY_PIXEL.map((pixel) => kept(pixel) ^ ages[1][pixel]) : [0];
  return digitsOf(`${Number(replace)}${sets}${colorBits(colors)}${ageBits(aged, { k, inverted })}`);
}
