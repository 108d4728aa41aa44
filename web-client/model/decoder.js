// Decodes one chunk of the `packed` encoding, which docs/protocol.md describes.
//
// A set of pixels is kept as bits in 32-bit words, low bit first, so a chunk of one colour changes
// 32 pixels at a time. In the inner loops, `| 0` keeps sums in the engine's integer type.

export const CHUNK_SIDE = 64;
export const CHUNK_WORDS = 128;
const CHUNK_PIXELS = 4096;

const BASE64URL = 'ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_';
const DIGIT_BITS = 6;

/** The value of each digit, by character code. */
const DIGIT_VALUES = new Uint8Array(128);
for (let value = 0; value < BASE64URL.length; value++) {
  DIGIT_VALUES[BASE64URL.charCodeAt(value)] = value;
}

/** Reads base64url text as a string of bits, high bit first. */
class BitReader {
  /** The index of the next digit. */
  position = 0;

  /** The low `bufferedBits` of `buffer` have been taken from the text but not yet read. */
  buffer = 0;
  bufferedBits = 0;

  /** @param {string} text */
  constructor(text) {
    this.text = text;
  }

  get atEnd() {
    return this.bufferedBits === 0 && this.position === this.text.length;
  }

  /** @param {number} count of bits */
  read(count) {
    while (this.bufferedBits < count) {
      if (this.position === this.text.length) throw new RangeError('a chunk ends too soon');
      const digit = DIGIT_VALUES[this.text.charCodeAt(this.position++)];
      this.buffer = (this.buffer << DIGIT_BITS) | digit;
      this.bufferedBits += DIGIT_BITS;
    }
    this.bufferedBits -= count;
    return (this.buffer >> this.bufferedBits) & ((1 << count) - 1);
  }
}

// A set lists the gaps between its pixels in a Rice code: `gap >> k` zeros, a one, and the low k
// bits of the gap. Reading that bit by bit is slow, so it is run as a state machine with a table.
// The state is the number of low bits still to come, and an input is a whole digit or a single bit.
// A table's index is the state, then seven bits that hold the input behind a leading 1.
const STATE_SHIFT = 7;
const INPUT_MASK = (1 << STATE_SHIFT) - 1;
const DIGIT_INPUT = 1 << DIGIT_BITS;
const BIT_INPUT = 1 << 1;

/**
 * What one input does in one state.
 * @typedef {object} Transition
 * @property {number} count how many pixels it lists
 * @property {number} first how many pixels it skips before the first of those
 * @property {number} mask the listed pixels, from the first on, low bit first
 * @property {number} length how many pixels it passes, listed or skipped
 * @property {number} state how many low bits of a gap are still to come after it
 */

/** @type {Transition[][]} by k, each built on first use */
const transitionTables = [];

/**
 * @param {number} k
 * @param {number} state
 * @param {number} input its bits are those below the highest 1
 * @returns {Transition}
 */
function computeTransition(k, state, input) {
  let count = 0;
  let first = 0;
  let mask = 0;
  let length = 0;
  for (let at = 30 - Math.clz32(input); at >= 0; at--) {
    const bit = (input >> at) & 1;
    if (state > 0) {
      state--;
      length += bit << state;
    } else if (bit) {
      state = k;
    } else {
      length += 1 << k;
      continue;
    }
    if (state > 0) continue;

    // The gap is complete, so the next pixel is listed.
    if (count === 0) first = length;
    mask |= 1 << (length - first);
    count++;
    length++;
  }
  return { count, first, mask, length, state };
}

/** @param {number} k */
function transitionsFor(k) {
  transitionTables[k] ??= Array.from({ length: (k + 1) << STATE_SHIFT }, (_, index) =>
    computeTransition(k, index >> STATE_SHIFT, index & INPUT_MASK),
  );
  return transitionTables[k];
}

/**
 * Flips the pixels that a transition lists.
 * @param {Transition} transition
 * @param {Int32Array} set
 * @param {number} pixel where the transition starts
 * @returns {number} the pixel after it
 */
function applyTransition({ first, mask, length }, set, pixel) {
  const at = (pixel + first) | 0;
  // Shift counts are taken modulo 32, so shifting down by `32 - at` takes two steps.
  const overflow = (mask >> 1) >> ~at;
  set[at >> 5] ^= mask << at;
  if (overflow) set[(at >> 5) + 1] ^= overflow;
  return (pixel + length) | 0;
}

/**
 * @param {BitReader} reader
 * @param {Int32Array} set is overwritten
 */
function readSet(reader, set) {
  set.fill(0);
  const empty = !reader.read(1);
  if (empty) return;
  const inverted = reader.read(1);
  if (inverted) set.fill(-1);
  const transitions = transitionsFor(reader.read(4));
  let remaining = reader.read(13);

  const { text } = reader;
  let pixel = 0;
  let state = 0;
  while (remaining > 0) {
    // Take whole digits, unless one is partly read, up to the one in which the set ends.
    const end = reader.bufferedBits ? 0 : text.length;
    let at = reader.position;
    for (; at < end; at++) {
      const input = DIGIT_INPUT | DIGIT_VALUES[text.charCodeAt(at)];
      const transition = transitions[(state << STATE_SHIFT) | input];
      if (transition.count >= remaining) break;
      pixel = applyTransition(transition, set, pixel);
      remaining = (remaining - transition.count) | 0;
      state = transition.state;
    }
    reader.position = at;

    // The digits at either end are shared with other fields, and go a bit at a time.
    const transition = transitions[(state << STATE_SHIFT) | BIT_INPUT | reader.read(1)];
    pixel = applyTransition(transition, set, pixel);
    remaining -= transition.count;
    state = transition.state;
  }
  if (pixel > CHUNK_PIXELS) throw new RangeError('a chunk lists a pixel outside itself');
}

/**
 * @param {BitReader} reader
 * @param {Chunk} chunk
 * @param {Int32Array[]} sets the pixels that get a colour, in the order of the encoding
 * @param {boolean} wasEmpty whether no other pixel of the chunk is lit
 */
function readColors(reader, chunk, sets, wasEmpty) {
  let color = reader.read(4);
  const mixed = reader.read(1);
  if (!mixed && (wasEmpty || (!chunk.colors && color === chunk.color))) {
    chunk.color = color;
    chunk.colors = null;
    return;
  }

  chunk.colors ??= new Uint8Array(CHUNK_PIXELS).fill(chunk.color);
  const { colors } = chunk;
  // The first pixel's colour has been read already.
  let mayChange = 0;
  for (const set of sets) {
    for (let i = 0; i < CHUNK_WORDS; i++) {
      // Visit the word's bits, lowest first.
      for (let word = set[i]; word; word &= word - 1) {
        if (mayChange && reader.read(1)) color = reader.read(4);
        colors[i * 32 + 31 - Math.clz32(word & -word)] = color;
        mayChange = mixed;
      }
    }
  }
}

// Scratch space, as a frame holds hundreds of chunks. Nothing in it outlasts a call.
const flipped = new Int32Array(CHUNK_WORDS);
const recolored = new Int32Array(CHUNK_WORDS);

/** @type {(reader: BitReader, ages: Int32Array[]) => void} */
function readAges(reader, ages) {
  const bits = reader.read(3) + 1;
  for (let bit = 0; bit < bits; bit++) {
    const plane = (ages[bit] ??= new Int32Array(CHUNK_WORDS));
    readSet(reader, flipped);
    for (let i = 0; i < CHUNK_WORDS; i++) plane[i] ^= flipped[i];
  }
}

/**
 * Applies the changes that `text` describes to the chunk.
 * @param {string} text
 * @param {Chunk} chunk
 */
export function decodeChunk(text, chunk) {
  const reader = new BitReader(text);
  const { lit, ages } = chunk;
  const replace = reader.read(1);
  if (replace) {
    lit.fill(0);
    ages.length = 0;
  }
  readSet(reader, flipped);
  readSet(reader, recolored);
  for (const plane of ages) {
    for (let i = 0; i < CHUNK_WORDS; i++) plane[i] &= ~flipped[i];
  }

  let litBefore = 0;
  let needColor = 0;
  for (let i = 0; i < lit.length; i++) {
    litBefore |= lit[i];
    lit[i] ^= flipped[i];
    // Only the pixels that lit up have a colour in the text.
    flipped[i] &= lit[i];
    needColor |= flipped[i] | recolored[i];
  }
  if (needColor) readColors(reader, chunk, [flipped, recolored], !litBefore);
  if (!reader.atEnd && reader.read(1)) readAges(reader, ages);
  // A chunk with no dying cells has no planes, and so costs what it would in a two-state rule.
  while (ages.at(-1)?.every((word) => word === 0)) ages.pop();
}

/**
 * @param {Int32Array[]} ages of a chunk
 * @param {number} pixel
 * @returns {number} 0 for a live cell, and from 1 up for a dying one
 */
export function ageAt(ages, pixel) {
  let age = 0;
  for (let bit = 0; bit < ages.length; bit++) age |= ((ages[bit][pixel >> 5] >> pixel) & 1) << bit;
  return age;
}
