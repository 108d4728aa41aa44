// Whatever the server says in a refusal, a player reads no field, flag or byte.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import test from 'node:test';

import { Game } from '../../../web-client/model/game.js';
import { explainRefusal, explainStop } from '../../../web-client/session/wording.js';
import { ROOT } from '../../support/process.js';

const protocol = readFileSync(join(ROOT, 'web-client/session/protocol.d.ts'), 'utf8');
const TYPES = [...protocol.matchAll(/^ {2}(\w+): \[/gm)].map(([, type]) => type);
const CODES = /type ErrorCode =([^;]+)/.exec(protocol)[1].match(/\w+/g);

const MESSAGES = [
  'interval_ms must be from 0 to 60000',
  'this game has no seq 7: it is yet to come',
  'this edit costs more than 200000, the most that one may (--cell-rate)',
  'these cells would take the world past its memory limit (--max-memory)',
  'line 1, column 1: the pattern would pass the memory limit of 5242880 bytes for its cells',
];

test('no refusal of any request passes on a field, a flag or a byte', () => {
  assert.ok(TYPES.length > 30 && CODES.length > 10);
  const game = new Game();
  for (const message of MESSAGES) {
    const texts = [...TYPES, undefined].flatMap((type) =>
      CODES.map((code) => explainRefusal(type, { code, message }, game)),
    );
    for (const text of [...texts, explainStop(message, game)]) {
      assert.doesNotMatch(text, /_|--|\bseq\b|byte/);
      assert.match(text, /^[A-Z].*\.$/);
    }
  }
});
