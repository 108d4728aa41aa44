// Times whole processes that load a random soup, and prints a Markdown table.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

import { BINARY, temporaryFolder } from '../../support/process.js';
import { printHead, printRow } from '../table.js';

const SIDE = 2048;
const ROUNDS = 3;
const FORMATS =
  process.argv.length > 2
    ? process.argv.slice(2)
    : ['rle', 'rle.gz', 'cells', 'life105', 'life106', 'mc'];

/** @param {string} program @param {string[]} args */
function timed(program, args) {
  const start = performance.now();
  const output = execFileSync(program, args, { encoding: 'utf8', stdio: 'pipe' });
  return { output, ms: performance.now() - start };
}

/** Writes a soup in which half the cells live. @param {string} path @param {number} rows */
function writeSoup(path, rows) {
  const cells = createHash('shake128', { outputLength: rows * (SIDE + 1) }).digest();
  const [dead, alive, newline] = Buffer.from('.O\n');
  writeFileSync(
    path,
    cells.map((byte, i) => (i % (SIDE + 1) === SIDE ? newline : byte & 1 ? alive : dead)),
  );
}

/** @param {string} source @param {string} format */
function convert(source, format) {
  const path = `${source}.${format}`;
  timed(BINARY, ['run', source, '--format', format.replace('.gz', ''), '--output', path]);
  return path;
}

/**
 * With no generation to step, the cells would never be put into the engine. So one is stepped, and
 * its time is taken off.
 * @param {string} path
 */
function loadInLifeboard(path) {
  const flags = ['--generations', '1', '--threads', '1', '--stats'];
  const { output, ms } = timed(BINARY, ['run', path, ...flags]);
  const stats = JSON.parse(output);
  return { ms: ms - 1000 * stats.step_seconds, population: stats.population };
}

/** @param {string} path @param {number} generations */
function loadInGolly(path, generations) {
  const algorithm = path.endsWith('.mc') ? 'HashLife' : 'QuickLife';
  const { output, ms } = timed('bgolly', ['-a', algorithm, '-m', String(generations), path]);
  return { ms, population: Number(output.trim().split(' ').at(-1)?.replaceAll(',', '')) };
}

const folder = temporaryFolder();
const [soup, tenfold] = [join(folder, 'soup'), join(folder, 'tenfold')];
writeSoup(soup, SIDE);
writeSoup(tenfold, 10 * SIDE);

printHead('Format', 'File', 'Lifeboard', 'bgolly', 'Ratio', 'Ten times the input takes');
for (const format of FORMATS) {
  const [small, large] = [convert(soup, format), convert(tenfold, format)];
  assert.equal(loadInLifeboard(small).population, loadInGolly(small, 1).population);
  let [ours, golly, oursLarge] = [Infinity, Infinity, Infinity];
  for (let round = 0; round < ROUNDS; round++) {
    ours = Math.min(ours, loadInLifeboard(small).ms);
    golly = Math.min(golly, loadInGolly(small, 0).ms);
    oursLarge = Math.min(oursLarge, loadInLifeboard(large).ms);
  }
  printRow(
    format,
    `${(statSync(small).size / 1e6).toFixed(1)} MB`,
    `${ours.toFixed(0)} ms`,
    `${golly.toFixed(0)} ms`,
    `${(golly / ours).toFixed(1)}x`,
    `${(oursLarge / ours).toFixed(1)}x`,
  );
  rmSync(large);
}
