// The part of the board that the page holds, decoded from the `packed` frames that docs/protocol.md describes.
// A set of pixels is kept as bits, low bit first, so that a chunk of one colour changes 32 pixels at a time.
import { contains, intersect } from './geometry.js';

export const CHUNK_SIDE = 64;
const CHUNK_WORDS = 128;
const CHUNK_PIXELS = 4096;

const DIGITS = new Uint8Array(128);
[...'ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_'].forEach((digit, value) => {
  DIGITS[digit.charCodeAt(0)] = value;
});

// A frame holds hundreds of chunks, so they share this scratch space.
const flipped = new Int32Array(CHUNK_WORDS);
const recolored = new Int32Array(CHUNK_WORDS);
let [source, next, held, heldBits] = ['', 0, 0, 0];

/** @type {Leap[][]} by k, each made when first needed */
const leapTables = [];

/** @param {number} count of bits */
function read(count) {
  for (; heldBits < count; heldBits += 6) {
    if (next === source.length) throw new RangeError('a chunk ends too soon');
    held = (held << 6) | DIGITS[source.charCodeAt(next++)];
  }
  heldBits -= count;
  return (held >> heldBits) & ((1 << count) - 1);
}

/** @type {(k: number, owed: number, bits: number) => Leap} for the bits below the highest one */
function leapOver(k, owed, bits) {
  let [count, first, mask, length] = [0, 0, 0, 0];
  for (let at = 30 - Math.clz32(bits); at >= 0; at--) {
    const bit = (bits >> at) & 1;
    if (!owed && !bit) {
      length += 1 << k;
      continue;
    }
    if (owed) length += bit << --owed;
    else owed = k;
    if (owed) continue;
    if (!count++) first = length;
    mask |= 1 << (length++ - first);
  }
  return { count, first, mask, length, owed };
}

/** @type {(leap: Leap, set: Int32Array, pixel: number) => number} the pixel after it */
function take({ first, mask, length }, set, pixel) {
  const at = (pixel + first) | 0;
  const spilt = (mask >> 1) >> ~at;
  set[at >> 5] ^= mask << at;
  if (spilt) set[(at >> 5) + 1] ^= spilt;
  return (pixel + length) | 0;
}

/** @param {Int32Array} set */
function readSet(set) {
  set.fill(0);
  if (!read(1)) return;
  if (read(1)) set.fill(-1);
  const k = read(4);
  const leaps = (leapTables[k] ??= Array.from({ length: (k + 1) << 7 }, (_, i) =>
    leapOver(k, i >> 7, i & 127),
  ));
  const text = source;
  let pixel = 0;
  let owed = 0;
  let left = read(13);
  while (left > 0) {
    // Whole digits while they last; single bits where the set begins or ends within one.
    let at = next;
    for (const end = heldBits ? 0 : text.length; at < end; at++) {
      const leap = leaps[(owed << 7) | 64 | DIGITS[text.charCodeAt(at)]];
      if (leap.count >= left) break;
      pixel = take(leap, set, pixel);
      left = (left - leap.count) | 0;
      owed = leap.owed;
    }
    next = at;
    const leap = leaps[(owed << 7) | 2 | read(1)];
    pixel = take(leap, set, pixel);
    left -= leap.count;
    owed = leap.owed;
  }
  if (pixel > CHUNK_PIXELS) throw new RangeError('a chunk lists a pixel outside itself');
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
        colors[i * 32 + 31 - Math.clz32(word & -word)] = color;
        mayChange = mixed;
      }
    }
  }
}

/** @type {(text: string, chunk: Chunk) => void} */
function applyChunk(text, chunk) {
  const { lit } = chunk;
  source = text;
  next = heldBits = 0;
  if (read(1)) lit.fill(0);
  readSet(flipped);
  readSet(recolored);
  let before = 0;
  let needColor = 0;
  for (let i = 0; i < lit.length; i++) {
    before |= lit[i];
    lit[i] ^= flipped[i];
    flipped[i] &= lit[i];
    needColor |= flipped[i] | recolored[i];
  }
  if (needColor) readColors(chunk, !before);
}

export class Board {
  level = 0;

  /** @type {Rect} in cells, and a new object whenever chunks were dropped */
  view = { x: 0, y: 0, w: 0, h: 0 };

  /** @type {Map<string, Chunk>} */
  chunks = new Map();

  /** @param {Message} frame a snapshot or a diff */
  apply(frame) {
    if (frame.type === 'snapshot') {
      this.chunks.clear();
      this.level = frame.level;
    }
    if (frame.view) {
      this.view = frame.view;
      const side = CHUNK_SIDE * 2 ** this.level;
      for (const [key, { column, row }] of this.chunks) {
        if (!contains(this.view, column * side, row * side)) this.chunks.delete(key);
      }
    }
    const list = frame.chunks ?? [];
    for (let i = 0; i < list.length; i += 3) {
      const key = `${list[i]},${list[i + 1]}`;
      let chunk = this.chunks.get(key);
      if (!chunk) {
        const lit = new Int32Array(CHUNK_WORDS);
        chunk = { column: list[i], row: list[i + 1], lit, color: 0, colors: null, dirty: true };
        this.chunks.set(key, chunk);
      }
      applyChunk(list[i + 2], chunk);
      chunk.dirty = true;
    }
  }

  /**
   * Whether a cell is known to be alive. Only level 0 tells.
   * @param {Point} cell
   */
  isAlive(cell) {
    return this.level === 0 && this.pixelsIn({ ...cell, w: 1, h: 1 }).length > 0;
  }

  /**
   * @param {Rect} area in pixels of the held level
   * @returns {Cell[]} the lit ones, with their colours
   */
  pixelsIn(area) {
    const found = [];
    for (const { column, row, lit, color, colors } of this.chunks.values()) {
      const left = column * CHUNK_SIDE;
      const top = row * CHUNK_SIDE;
      const part = intersect(area, { x: left, y: top, w: CHUNK_SIDE, h: CHUNK_SIDE });
      if (!part) continue;
      for (let y = part.y - top; y < part.y - top + part.h; y++) {
        for (let x = part.x - left; x < part.x - left + part.w; x++) {
          const pixel = y * CHUNK_SIDE + x;
          if (lit[pixel >> 5] & (1 << pixel))
            found.push([left + x, top + y, colors?.[pixel] ?? color]);
        }
      }
    }
    return found;
  }
}
