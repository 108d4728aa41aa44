// Compares identify with the periods and apgcodes that a folder's pattern files give in their
// comments and names. Those may speak of something else, so it prints each disagreement for a person
// to judge.
import { readFileSync, readdirSync, statSync } from 'node:fs';
import { basename, join } from 'node:path';

import { printHead, printRow } from '../table.js';
import { analyze } from './analyze.js';

// "period 30", "p30" and names such as "25P3H1V0", but not a link to the post "#p30".
const PERIOD = /\bperiod[ _-]*(\d+)|(?<!#)\bp(\d+)|\b\d+P(\d+)/gi;
const APGCODE = /\bx[spq]\d+_[0-9a-z]+/g;

/** What a file says of itself. @param {string} path */
function readClaims(path) {
  const lines = readFileSync(path, 'latin1').split(/[\r\n]+/);
  const text = [basename(path), ...lines.filter((line) => /^\s*[#!]/.test(line))].join('\n');
  return {
    periods: [...new Set([...text.matchAll(PERIOD)].map((match) => +match.slice(1).join('')))],
    apgcodes: text.match(APGCODE) ?? [],
  };
}

const folder = process.argv[2];
/** @type {Record<string, {files: number, agreed: number}>} */
const tallies = {};

printHead('File', 'It says', 'Identify says');
for (const name of readdirSync(folder, { recursive: true, encoding: 'utf8' }).sort()) {
  const path = join(folder, name);
  if (!statSync(path).isFile()) continue;
  const { periods, apgcodes } = readClaims(path);
  if (!periods.length && !apgcodes.length) continue;

  const result = analyze(['identify', path]);
  const agrees = apgcodes.length
    ? apgcodes.includes(result.apgcode)
    : periods.includes(result.period ?? result.final_period);
  const tally = (tallies[result.fate ?? result.kind ?? 'refused'] ??= { files: 0, agreed: 0 });
  tally.files++;
  if (agrees) tally.agreed++;
  else printRow(name, [...periods, ...apgcodes].join(', '), result.summary ?? result.error);
}

printHead('Verdict', 'Files', 'Agree');
for (const [verdict, { files, agreed }] of Object.entries(tallies))
  printRow(verdict, files, agreed);
