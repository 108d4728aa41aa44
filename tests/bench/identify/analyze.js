// Runs bench_identify.
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';

import { ROOT } from '../../support/process.js';

const PROGRAM = join(ROOT, 'build/release/tests/bench_identify');

/** Its result. @param {(string | number)[]} args @param {string} [input] the text of "-" */
export function analyze(args, input) {
  return JSON.parse(execFileSync(PROGRAM, args.map(String), { input, encoding: 'utf8' }));
}
