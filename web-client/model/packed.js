// Decodes one chunk of the `packed` encoding, which docs/protocol.md describes.
// A set of pixels is kept as bits, low bit first, so that a chunk of one colour changes 32 pixels at a time.

export const CHUNK_SIDE = 64;
export const CHUNK_WORDS = 128;
const CHUNK_PIXELS = 4096;

const DIGITS = new Uint8Array(128);
[...'ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_'].forEach((digit, value) => {
  DIGITS[digit.charCodeAt(0)] = value;
});

// A frame holds hundreds of chunks, so they share this scratch space.
const bits = new DataView(new ArrayBuffer(32768));
const flipped = new Int32Array(CHUNK_WORDS);
const recolored = new Int32Array(CHUNK_WORDS);
let position = 0;
let end = 0;

/** @param {number} word */
export const lowestBit = (word) => 31 - Math.clz32(word & -word);

/** @type {(text: string, at: number) => number} */
const digitAt = (text, at) => (at < text.length ? DIGITS[text.charCodeAt(at)] : 0);

/** @param {string} text */
function load(text) {
  for (let i = 0, at = 0; i < text.length; i += 4, at += 3) {
    const high = (digitAt(text, i) << 26) | (digitAt(text, i + 1) << 20);
    bits.setInt32(at, high | (digitAt(text, i + 2) << 14) | (digitAt(text, i + 3) << 8));
  }
  position = 0;
  end = text.length * 6;
}

/** @type {(at: number) => number} the bits from there on, in the top of a word; at least 25 are good */
const peek = (at) => bits.getInt32(at >> 3) << (at & 7);

/** @param {number} count from 1 to 25 */
function read(count) {
  const value = peek(position) >>> (32 - count);
  position += count;
  return value;
}

/** @param {Int32Array} set */
function readSet(set) {
  set.fill(0);
  if (!read(1)) return;
  if (read(1)) set.fill(-1);
  const k = read(4);
  let pixel = -1;
  let count = read(13);
  let at = position;
  for (; count > 0; count--) {
    let word = peek(at);
    // Skip a long run of zeros, until the one and the k low bits all lie in the good part.
    while (word >>> 24 === 0 && at < end) {
      pixel += 8 << k;
      word = peek((at += 8));
    }
    const zeros = Math.clz32(word);
    pixel = (pixel + ((zeros - 1) << k) + ((word << zeros) >>> (31 - k)) + 1) | 0;
    at = (at + zeros + 1 + k) | 0;
    set[pixel >> 5] ^= 1 << pixel;
  }
  position = at;
  if (pixel >= CHUNK_PIXELS) throw new RangeError('a chunk lists a pixel outside itself');
}

/** @type {(chunk: Chunk, wasEmpty: boolean) => void} for the pixels left in the two sets */
function readColors(chunk, wasEmpty) {
  let color = read(4);
  const mixed = read(1);
  if (!mixed && (wasEmpty || (!chunk.colors && color === chunk.color))) {
    chunk.color = color;
    chunk.colors = null;
    return;
  }
  const colors = (chunk.colors ??= new Uint8Array(CHUNK_PIXELS).fill(chunk.color));
  let mayChange = 0;
  for (const set of [flipped, recolored]) {
    for (let i = 0; i < CHUNK_WORDS; i++) {
      for (let word = set[i]; word; word &= word - 1) {
        if (mayChange && read(1)) color = read(4);
        colors[i * 32 + lowestBit(word)] = color;
        mayChange = mixed;
      }
    }
  }
}

/** @type {(text: string, chunk: Chunk) => void} */
export function applyChunk(text, chunk) {
  const { lit } = chunk;
  load(text);
  if (read(1)) lit.fill(0);
  readSet(flipped);
  readSet(recolored);
  let before = 0;
  let needColor = 0;
  for (let i = 0; i < CHUNK_WORDS; i++) {
    before |= lit[i];
    lit[i] ^= flipped[i];
    flipped[i] &= lit[i];
    needColor |= flipped[i] | recolored[i];
  }
  if (needColor) readColors(chunk, !before);
  if (position > end) throw new RangeError('a chunk ends too soon');
}
