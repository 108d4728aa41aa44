// Times the refusal of small gzip files that expand to just under the limit on text.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { gzipSync } from 'node:zlib';

import { BINARY } from '../../support/process.js';
import { printHead, printRow } from '../table.js';

const MEBIBYTES = 255;
const HEADER = 'x = 1, y = 1\n';

// What it is, how it opens, what it repeats, and how it ends.
const BOMBS = [
  ['One endless row of RLE', HEADER, 'o', ''],
  ['One endless column of RLE', HEADER, 'o$', ''],
  ['The same in plaintext', '!\n', 'O\n', ''],
  ['Zero bytes', '', '\0', ''],
  ['Blank lines', '', '\n', ''],
  ['Dead cells, and a fault at the very end', HEADER, 'b', '?'],
  ['Comments, and no pattern', '', '#\n', ''],
];

printHead('Gzip of', 'Refused in', 'Peak memory');
for (const [name, opening, part, ending] of BOMBS) {
  const member = gzipSync(Buffer.alloc(1 << 20, part));
  const members = [gzipSync(opening), ...Array(MEBIBYTES).fill(member), gzipSync(ending)];
  const command = ['--format', '%e %M', BINARY, 'run', '-', '--max-memory', '4G'];
  const { status, stderr } = spawnSync('time', command, { input: Buffer.concat(members) });
  assert.equal(status, 1, String(stderr));
  const [seconds, kibibytes] = String(stderr).trim().split('\n').at(-1).split(' ').map(Number);
  printRow(name, `${seconds.toFixed(1)} s`, `${(kibibytes / 1024).toFixed(0)} MiB`);
}
