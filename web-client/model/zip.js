// Writes a zip archive whose files are stored as they are. Browsers have no call for that.

const FILE_HEADER = 0x04034b50;
const DIRECTORY_ENTRY = 0x02014b50;
const DIRECTORY_END = 0x06054b50;
const VERSION = 20;
const UTF8_NAMES = 0x800;
const STORED = 0;

/** Unix, or `unzip` would read the names in the code page of DOS. */
const MADE_BY = (3 << 8) | VERSION;
const PLAIN_FILE = 0o100644 << 16;

const MAX_NAME_CHARACTERS = 48;

const CRC_TABLE = Int32Array.from({ length: 256 }, (_, crc) => {
  for (let bit = 0; bit < 8; bit++) crc = (crc >>> 1) ^ (crc & 1 ? 0xedb88320 : 0);
  return crc;
});

/** @param {Uint8Array} bytes */
function crc32(bytes) {
  return ~bytes.reduce((crc, byte) => (crc >>> 8) ^ CRC_TABLE[(crc ^ byte) & 255], -1);
}

/** @type {(...values: number[]) => number[]} little-endian bytes */
const u16 = (...values) => values.flatMap((value) => [value & 255, (value >>> 8) & 255]);

/** @type {typeof u16} */
const u32 = (...values) => values.flatMap((value) => u16(value, value >>> 16));

/** @param {Date} at */
function dosTime(at) {
  const time = (at.getHours() << 11) | (at.getMinutes() << 5) | (at.getSeconds() >> 1);
  return u16(time, ((at.getFullYear() - 1980) << 9) | ((at.getMonth() + 1) << 5) | at.getDate());
}

/** @type {(files: {name: string, text: string}[], time: Date) => Blob} */
export function zip(files, time) {
  const encoder = new TextEncoder();
  const parts = [];
  /** @type {number[]} */
  const directory = [];
  let offset = 0;
  for (const file of files) {
    const [name, data] = [encoder.encode(file.name), encoder.encode(file.text)];
    const fields = [
      ...u16(VERSION, UTF8_NAMES, STORED),
      ...dosTime(time),
      ...u32(crc32(data), data.length, data.length),
      ...u16(name.length, 0),
    ];
    const header = Uint8Array.of(...u32(FILE_HEADER), ...fields, ...name);
    parts.push(header, data);
    directory.push(...u32(DIRECTORY_ENTRY), ...u16(MADE_BY), ...fields, ...u16(0, 0, 0));
    directory.push(...u32(PLAIN_FILE, offset), ...name);
    offset += header.length + data.length;
  }
  const counts = u16(0, 0, files.length, files.length);
  const end = [...u32(DIRECTORY_END), ...counts, ...u32(directory.length, offset), ...u16(0)];
  return new Blob([...parts, Uint8Array.from(directory), Uint8Array.from(end)]);
}

/**
 * Turns what people call themselves into names that any file system takes, no two alike.
 * @param {string[]} texts
 */
export function fileNames(texts) {
  const taken = new Set();
  return texts.map((text) => {
    const letters = [...text.replace(/[^\p{L}\p{M}\p{N}-]+/gu, ' ').trim()];
    const stem = letters.slice(0, MAX_NAME_CHARACTERS).join('').trim() || 'board';
    let name = stem;
    for (let n = 2; taken.has(name.toLowerCase()); n++) name = `${stem} (${n})`;
    taken.add(name.toLowerCase());
    return name;
  });
}
