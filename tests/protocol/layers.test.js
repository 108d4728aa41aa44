// Includes and calls point one way, and each third-party library stays in its own folder.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { test } from 'node:test';

import { BINARY, ROOT } from '../support/process.js';
import { filesUnder } from '../support/tree.js';

// Each may include those after it.
const LAYERS = [
  ...['main.c', 'cli', 'net', 'relay', 'gateway', 'site', 'room', 'view', 'board', 'store'],
  ...['channel', 'link', 'system', 'protocol', 'analysis', 'pattern'],
  ...['paint', 'life', 'rule', 'cells', 'base'],
];

// Only the site sees both sides of a channel.
const ROOM_SIDE = ['net', 'relay', 'gateway', 'room', 'view'];
const BOARD_SIDE = ['board', 'store'];

const LIBRARIES = [
  [/^libwebsockets/, ['net']],
  [/^nats/, ['link']],
  [/^sqlite3/, ['store']],
  [/cJSON/, ['protocol', 'cli']],
  [/^(png|gif_lib)/, ['paint']],
  [/^zlib/, ['pattern', 'store']],
  [/^openssl\/(ssl|err|x509)/, ['net']],
  [/^openssl\//, ['system', 'protocol', 'cli']],
];

/** What is wrong with the includes of these files, given as a map from "layer/name" to text. */
function objections(files) {
  const includes = (path) => [...(files.get(path) ?? '').matchAll(/^#\s*include ([<"])(.*)[>"]/gm)];
  const usersOf = (header) => LIBRARIES.find(([pattern]) => pattern.test(header))?.[1];
  const exposes = (path, layer) =>
    includes(path).some(([, quote, name]) =>
      quote === '<' ? usersOf(name)?.includes(layer) === false : exposes(name, layer),
    );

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
      } else if (ROOM_SIDE.includes(layer) && BOARD_SIDE.includes(target)) {
        found.push(`${path} goes round the channel to ${name}`);
      } else if (/^life\/\w+\//.test(name) && layer !== 'life') {
        found.push(`${path} goes behind world.h to ${name}`);
      } else if (target !== layer && exposes(name, layer)) {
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
    'life/a.c': '#include "room/room.h"',
    'room/b.c': '#include <sqlite3.h>\n#include <stdio.h>\n#include "base/map.h"',
    'net/c.h': '#include <libwebsockets.h>',
    'cli/d.c': '#include "net/c.h"',
    'misc/e.c': '',
    'board/f.c': '#include "life/tiles/tile.h"',
    'view/g.c': '#include "board/board.h"',
  };
  assert.deepEqual(objections(new Map(Object.entries(files))), [
    'life/a.c reaches up to room/room.h',
    'room/b.c uses sqlite3.h',
    'cli/d.c gets a library through net/c.h',
    'misc/e.c is in no layer',
    'board/f.c goes behind world.h to life/tiles/tile.h',
    'view/g.c goes round the channel to board/board.h',
  ]);
});

const SOURCES = ['server', 'common'].flatMap((top) =>
  filesUnder(top, /\.c$/).map((path) => `${top}/${path}`),
);

test('no folder has more than 20 C files', () => {
  const folders = SOURCES.map(dirname);
  const crowded = folders.filter((one) => folders.filter((other) => other === one).length > 20);
  assert.deepEqual([...new Set(crowded)], []);
});

/** A map from each source file to those whose symbols its object file needs. */
function readCalls() {
  const sourceOf = new Map();
  for (const source of SOURCES) {
    const [top, module, ...rest] = source.split('/');
    const object = join(dirname(BINARY), top, module, `CMakeFiles/${module}.dir`, ...rest) + '.o';
    if (!existsSync(object)) continue; // main.c, or another processor's kernel
    sourceOf.set(object, source);
  }
  const flags = ['--extern-only', '--portability', '--print-file-name'];
  const symbols = execFileSync('nm', [...flags, ...sourceOf.keys()], {
    encoding: 'utf8',
    maxBuffer: Infinity,
  });
  const homes = new Map();
  const needs = new Map([...sourceOf.values()].map((source) => [source, []]));
  for (const [, object, name, kind] of symbols.matchAll(/^(.+): (\S+) ([UTDRB])/gm)) {
    if (kind === 'U') needs.get(sourceOf.get(object)).push(name);
    else homes.set(name, sourceOf.get(object));
  }
  return new Map(
    [...needs].map(([source, names]) => [source, names.flatMap((name) => homes.get(name) ?? [])]),
  );
}

/** A path of calls that ends where it began, or null. */
function findCircle(calls) {
  const cleared = new Set();
  function search(file, path) {
    if (path.includes(file)) return [...path.slice(path.indexOf(file)), file];
    if (cleared.has(file)) return null;
    for (const callee of calls.get(file)) {
      const circle = search(callee, [...path, file]);
      if (circle) return circle;
    }
    cleared.add(file);
    return null;
  }
  return [...calls.keys()].map((file) => search(file, [])).find(Boolean) ?? null;
}

test('no source files call each other in a circle', () => {
  const calls = readCalls();
  assert.ok(calls.size >= SOURCES.length - 2);
  assert.equal(findCircle(calls), null);

  calls.get('common/base/memory.c').push('common/base/buffer.c');
  assert.ok(findCircle(calls).includes('common/base/memory.c'));
});
