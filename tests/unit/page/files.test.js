// Promises about the page's files as a whole.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import test from 'node:test';

import { ROOT } from '../../support/process.js';
import { filesUnder } from '../../support/tree.js';

const served = (folder) =>
  filesUnder(folder, /\.(html|css|js|svg)$/).map((path) => join(ROOT, folder, path));

test('the model knows nothing of the browser or of the rest of the page', () => {
  for (const path of served('web-client/model')) {
    assert.doesNotMatch(
      readFileSync(path, 'utf8'),
      /from '\.\.|\b(document|window)\.\w|WebSocket/,
      path,
    );
  }
});
