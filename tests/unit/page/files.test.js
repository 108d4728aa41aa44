// Promises about the page's files as a whole.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import test from 'node:test';

import { ROOT } from '../../support/process.js';
import { filesUnder } from '../../support/tree.js';

const sourcesIn = (folder) =>
  filesUnder(folder, /\.js$/).map((path) => [path, readFileSync(join(ROOT, folder, path), 'utf8')]);

const USES_DOM = /\b(document|window|location|localStorage)\.\w/;

test('the model knows nothing of the browser or of the rest of the page', () => {
  for (const [path, source] of sourcesIn('web-client/model')) {
    assert.doesNotMatch(source, USES_DOM, path);
    assert.doesNotMatch(source, /from '\.\.|WebSocket/, path);
  }
});

test('a session knows nothing of the DOM, and only the model of the rest of the page', () => {
  for (const [path, source] of sourcesIn('web-client/session')) {
    assert.doesNotMatch(source, USES_DOM, path);
    assert.doesNotMatch(source, /from '\.\.\/(?!model\/)/, path);
  }
});
