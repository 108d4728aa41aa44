// Decodes one chunk of the `packed` encoding, which docs/protocol.md describes.

export const CHUNK_SIDE = 64;
export const CHUNK_PIXELS = CHUNK_SIDE * CHUNK_SIDE;

const DIGITS = new Uint8Array(128);
[...'ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_'].forEach((digit, value) => {
  DIGITS[digit.charCodeAt(0)] = value;
});

// A frame holds hundreds of chunks, so they share this scratch space.
const bits = new DataView(new ArrayBuffer(32768));
const listed = new Uint16Array(CHUNK_PIXELS);
const unlisted = new Uint16Array(CHUNK_PIXELS);
const colored = new Uint16Array(2 * CHUNK_PIXELS);
let position = 0;
let end = 0;

/** @param {string} text */
function load(text) {
  const padded = text + 'AAA';
  let at = 0;
  for (let i = 0; i < text.length; i += 4, at += 3) {
    const high = (DIGITS[padded.charCodeAt(i)] << 26) | (DIGITS[padded.charCodeAt(i + 1)] << 20);
    bits.setInt32(at, high | (DIGITS[padded.charCodeAt(i + 2)] << 14) | (DIGITS[padded.charCodeAt(i + 3)] << 8));
  }
  bits.setInt32(at, 0);
  position = 0;
  end = text.length * 6;
}

/**
 * The bits from `at` on, in the top of a word. At least 25 of them are good.
 * @param {number} at
 */
const peek = (at) => bits.getInt32(at >> 3) << (at & 7);

/** @param {number} count from 1 to 25 */
function read(count) {
  const value = peek(position) >>> (32 - count);
  position += count;
  return value;
}

/** @returns {Uint16Array} pixel numbers, good until the next call */
function readSet() {
  if (!read(1)) return listed.subarray(0, 0);
  const inverted = read(1);
  const k = read(4);
  const count = read(13);
  let at = position;
  let pixel = -1;
  for (let i = 0; i < count; i++) {
    let zeros = 0;
    let word = peek(at);
    // Skip a long run of zeros, until the one and the k low bits all lie in the good part.
    while (word >>> 24 === 0 && at < end) {
      zeros += 8;
      word = peek((at += 8));
    }
    const more = Math.clz32(word);
    pixel += ((zeros + more) << k) + ((word << more) >>> (31 - k)) - (1 << k) + 1;
    at += more + 1 + k;
    listed[i] = pixel;
  }
  position = at;
  if (pixel >= CHUNK_PIXELS) throw new RangeError('a chunk lists a pixel outside itself');
  if (!inverted) return listed.subarray(0, count);

  let size = 0;
  for (let p = 0, i = 0; p < CHUNK_PIXELS; p++) {
    if (i < count && listed[i] === p) i++;
    else unlisted[size++] = p;
  }
  return unlisted.subarray(0, size);
}

/**
 * @param {string} text
 * @param {Uint8Array} pixels 0 where unlit, else the colour plus one
 */
export function applyChunk(text, pixels) {
  load(text);
  if (read(1)) pixels.fill(0);

  let count = 0;
  const flipped = readSet();
  for (let i = 0; i < flipped.length; i++) {
    // Births and deaths come in no order, so a branch here would be mispredicted half the time.
    const pixel = flipped[i];
    colored[count] = pixel;
    count += (pixels[pixel] - 1) >>> 31;
    pixels[pixel] = 0;
  }
  const recolored = readSet();
  colored.set(recolored, count);
  count += recolored.length;

  if (count > 0) {
    let value = read(4) + 1;
    const mixed = read(1);
    for (let i = 0; i < count; i++) {
      if (mixed && i > 0 && read(1)) value = read(4) + 1;
      pixels[colored[i]] = value;
    }
  }
  if (position > end) throw new RangeError('a chunk ends too soon');
}
