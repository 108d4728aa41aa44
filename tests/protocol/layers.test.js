// Includes point one way, and each third-party library stays in its own folder.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';

import { ROOT } from '../support/process.js';
import { filesUnder } from '../support/tree.js';

// Each may include those after it.
const LAYERS = 'main.c cli net hub board store system protocol pattern life rule cells base'.split(
  ' ',
);

const LIBRARIES = [
  [/^libwebsockets/, ['net']],
  [/^sqlite3/, ['store']],
  [/cJSON/, ['protocol']],
  [/^png/, ['cli']],
  [/^zlib/, ['pattern', 'store']],
  [/^openssl\/(ssl|err|x509)/, ['net']],
  [/^openssl\//, ['system', 'protocol']],
];

/** What is wrong with the includes of these files, given as a map from "layer/name" to text. */
function objections(files) {
  const includes = (path) => [...(files.get(path) ?? '').matchAll(/^#\s*include ([<"])(.*)[>"]/gm)];
  const usersOf = (header) => LIBRARIES.find(([pattern]) => pattern.test(header))?.[1];
  const exposes = (path) =>
    includes(path).some(([, quote, name]) => (quote === '<' ? usersOf(name) : exposes(name)));

  const found = [];
  for (const path of files.keys()) {
    const [layer] = path.split('/');
    if (!LAYERS.includes(layer)) found.push(`${path} is in no layer`);
    for (const [, quote, name] of includes(path)) {
      const [target] = name.split('/');
      if (quote === '<' && !LAYERS.includes(target)) {
        if (usersOf(name)?.includes(layer) === false) found.push(`${path} uses ${name}`);
      } else if (LAYERS.indexOf(target) < LAYERS.indexOf(layer) || name.includes('..')) {
        found.push(`${path} reaches up to ${name}`);
      } else if (name.startsWith('life/tiles/') && !/^life\/(tiles\/|world\.c$)/.test(path)) {
        found.push(`${path} goes behind world.h to ${name}`);
      } else if (target !== layer && exposes(name)) {
        found.push(`${path} gets a library through ${name}`);
      }
    }
  }
  return found;
}

test('the sources keep to their layers', () => {
  const files = ['server', 'common'].flatMap((top) =>
    filesUnder(top, /\.[ch]$/).map((path) => [path, readFileSync(join(ROOT, top, path), 'utf8')]),
  );
  assert.ok(files.length > 50);
  assert.deepEqual(objections(new Map(files)), []);
});

test('each kind of stray include is caught', () => {
  const files = {
    'life/a.c': '#include "hub/hub.h"',
    'hub/b.c': '#include <sqlite3.h>\n#include <stdio.h>\n#include "base/map.h"',
    'net/c.h': '#include <libwebsockets.h>',
    'cli/d.c': '#include "net/c.h"',
    'misc/e.c': '',
    'board/f.c': '#include "life/tiles/tile.h"',
  };
  assert.deepEqual(objections(new Map(Object.entries(files))), [
    'life/a.c reaches up to hub/hub.h',
    'hub/b.c uses sqlite3.h',
    'cli/d.c gets a library through net/c.h',
    'misc/e.c is in no layer',
    'board/f.c goes behind world.h to life/tiles/tile.h',
  ]);
});
