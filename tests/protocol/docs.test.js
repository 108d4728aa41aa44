// The manual is true: its bot runs, and its tables are those of --help.
import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { promisify } from 'node:util';

import { outputOf } from '../support/outcome.js';
import { PATIENCE_MS, ROOT, lifeboard, temporaryFolder } from '../support/process.js';
import { startServer } from '../support/server.js';

const page = (name) => readFileSync(join(ROOT, 'docs', name), 'utf8');

/** The entries of a command's help, as a map from the term to its text. */
async function helpEntries(command) {
  const help = outputOf(await lifeboard([command, '--help'])).replace(/\n {20,}/g, '\t');
  const entries = [...help.matchAll(/^ {2}(\S.*?)(?: {2,}|\t)(.*)$/gm)];
  return new Map(entries.map(([, term, text]) => [term, text.replaceAll('\t', ' ')]));
}

/** The rows of the tables under a heading of commands.md, by the code in their first cell. */
function tableRows(heading) {
  const section = page('commands.md')
    .split(/^## /m)
    .find((text) => text.startsWith(heading));
  const rows = [...section.matchAll(/^\| `([^`]+)` \|(.*)\|$/gm)];
  return new Map(rows.map(([, term, rest]) => [term, rest.replaceAll('`', '').split('|')]));
}

test('the bot of protocol.md follows its glider out of view', async (t) => {
  const [, source] = /```js\n([^]*?)```/.exec(page('protocol.md'));
  assert.ok(source.trimEnd().split('\n').length <= 20);
  const folder = temporaryFolder();
  writeFileSync(join(folder, 'bot.mjs'), source);
  symlinkSync(join(ROOT, 'tests/node_modules'), join(folder, 'node_modules'));

  const server = await startServer(t);
  const admin = await server.admin();
  const bot = promisify(execFile)(process.execPath, ['bot.mjs', server.socketUrl], {
    cwd: folder,
    timeout: PATIENCE_MS,
  });
  // A step at a time until the bot has spoken, so that the glider cannot leave unseen.
  let hasSpoken = false;
  bot.child.stdout.once('data', () => (hasSpoken = true));
  await admin.request('pan', { x: 1024, y: 1024, w: 64, h: 64 });
  await admin.until(() => admin.cells.size === 5);
  while (!hasSpoken && bot.child.exitCode === null) await admin.request('step');
  await admin.request('step', { generations: 60 });
  assert.match((await bot).stdout, /^generation \d+: 5 cells\n[^]*: 0 cells\n$/);
});

test('commands.md has every flag of serve, with its variable and its default', async () => {
  const [help, rows] = [await helpEntries('serve'), tableRows('serve')];
  assert.deepEqual([...rows.keys()], [...help.keys()]);
  for (const [term, [variable, preset]] of rows) {
    const name = term.split(' ')[0].slice(2).toUpperCase().replaceAll('-', '_');
    assert.equal(variable.trim(), `LIFEBOARD_${name}`);
    assert.equal(preset.trim(), /\(default: (.*)\)$/.exec(help.get(term))?.[1], term);
  }
});

test('commands.md has every flag of relay', async () => {
  const named = /^## relay\n(.*?)^## /ms.exec(page('commands.md'))[1].match(/(?<=`)--[a-z-]+/g);
  const flags = [...(await helpEntries('relay')).keys()].map((term) => term.split(' ')[0]);
  const others = (all) => new Set(all.filter((flag) => !flag.startsWith('--nats')));
  assert.deepEqual(others(named), others(flags));
});

test('commands.md has every command and flag of ctl', async () => {
  const shared = await helpEntries('serve');
  const own = [...(await helpEntries('ctl'))].filter(([term, text]) => shared.get(term) !== text);
  const terms = own.map(([term]) => term);
  assert.deepEqual([...tableRows('ctl').keys()].sort(), terms.sort());
});

test('ctl has a command for every request but those that only a live view needs', async () => {
  const commands = [...(await helpEntries('ctl')).keys()].map((term) => term.split(' ')[0]);
  const tables = /### Anyone[^]*?\n### Creating/.exec(page('protocol.md'))[0];
  const requests = [...tables.matchAll(/^\| (`.*?`) \|/gm)].flatMap(([, cell]) =>
    cell.match(/\w+/g),
  );
  assert.deepEqual(
    requests.filter((request) => !commands.includes(request.replace('_', '-'))),
    ['auth', 'hello', 'pan', 'drawn', 'presence', 'sync', 'parse', 'aim', 'withdraw'],
  );
});
