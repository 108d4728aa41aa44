// The recipe for a public board in hosting.md, and what `ctl` then does for its moderators.
import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';

import { outputOf } from '../support/outcome.js';
import { lifeboard, ROOT, temporaryFolder } from '../support/process.js';
import { startServer } from '../support/server.js';

/** Each command of the recipe, as the arguments after `lifeboard`. */
function readRecipe() {
  const manual = readFileSync(join(ROOT, 'docs/hosting.md'), 'utf8');
  const [, script] = /## A public board[^]*?```sh\n([^]*?)```/.exec(manual);
  const commands = script.replace(/#.*/g, '').trim().split(/\n|&&/);
  const words = (command) => command.match(/"[^"]*"|\S+/g).map((word) => word.replaceAll('"', ''));
  return commands.map((command) => words(command).slice(1));
}

test('the recipe makes a running board whose seasons begin alike, with a moderator', async (t) => {
  const [[, ...args], ...commands] = readRecipe();
  const server = await startServer(t, { args });
  let link;
  for (const [, ...line] of commands) link = outputOf(await server.ctl(line));
  const token = /#token=(\w+)/.exec(link)[1];
  const moderate = async (...line) =>
    outputOf(await lifeboard(['ctl', '--url', server.url, '--admin-token', token, ...line]));

  const guest = await server.connect();
  const { budget } = await guest.request('toggle', { x: 300, y: 300 });
  assert.equal(budget.cells, guest.status.settings.budget_cells - 1);
  assert.match(await moderate('budget'), /^budget: 2000$/m);

  await guest.request('chat', { text: 'buy my gliders' });
  const [, line] = /^(\d+) .* buy my gliders$/m.exec(await moderate('recent-chat'));
  await moderate('remove-chat', line);
  assert.doesNotMatch(await moderate('recent-chat'), /gliders/);

  const { saves } = await (await server.admin()).request('saves');
  const [, archive] = /^board: (\S+)$/m.exec(outputOf(await server.ctl(['end-season', '1'])));
  assert.match(outputOf(await server.ctl(['seasons'])), new RegExp(`^1 +${archive} `, 'm'));
  await guest.until(() => guest.status.season.number === 2);
  assert.equal(guest.status.running, true);
  assert.equal(guest.status.population, saves.find(({ name }) => name === 'opening').population);
  assert.equal((await server.fetch(`b/${archive}/picture.png`)).status, 200);
});

test('ctl says why a season has no archive yet', async (t) => {
  const server = await startServer(t, { args: ['--max-boards', '1'] });
  const { board } = await (await server.admin()).request('create_board');
  const { status, stderr } = await server.ctl(['--board', board, 'end-season']);
  assert.equal(status, 0);
  assert.match(stderr, /^lifeboard: warning: .*its cells are kept.*--max-boards/);
});

test('the log says what a fresh start loses outside the arena', async (t) => {
  const server = await startServer(t, { args: ['--preset', 'public'] });
  const file = join(temporaryFolder(), 'wide.rle');
  writeFileSync(file, '2o2000b2o$2o2000b2o!');
  await server.restart(['--fresh', '--pattern', file]);
  await server.connect();
  assert.match(server.log, /warning live cells outside the arena were dropped: 4$/m);
});

test('whoever asks for the seasons as soon as one ends is given its archive', async (t) => {
  const server = await startServer(t);
  const [admin, guest] = [await server.admin(), await server.connect()];
  const listed = guest.next('replaced').then(() => guest.request('seasons'));
  const { board } = await admin.request('end_season');
  assert.equal((await listed).seasons[0].board, board);
});
