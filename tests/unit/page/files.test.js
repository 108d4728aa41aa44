// Promises about the page's files as a whole.
import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import test from 'node:test';
import { gzipSync } from 'node:zlib';

import { ROOT } from '../../support/process.js';

const BUDGET_BYTES = 60_000;

function served(folder) {
  return readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
    const path = join(folder, entry.name);
    if (entry.isDirectory()) return served(path);
    return /\.(html|css|js|svg)$/.test(path) ? [path] : [];
  });
}

test('the page, each file gzipped, stays under 60 KB', () => {
  const sizes = served(join(ROOT, 'web-client')).map((path) => gzipSync(readFileSync(path), { level: 9 }).length);
  const total = sizes.reduce((sum, size) => sum + size);
  assert.ok(total < BUDGET_BYTES, `${total} bytes`);
});

test('the model knows nothing of the browser or of the rest of the page', () => {
  for (const path of served(join(ROOT, 'web-client/model'))) {
    assert.doesNotMatch(readFileSync(path, 'utf8'), /from '\.\.|\b(document|window)\.\w|WebSocket/, path);
  }
});
