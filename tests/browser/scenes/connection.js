// When the server, the network or the disk lets the page down.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { statSync } from 'node:fs';
import { join } from 'node:path';

import { until } from '../../support/process.js';
import { scene, shape } from '../scene.js';
import { settles } from '../visitor.js';

export const CONNECTION_FAILED = /^WebSocket connection to .* failed|^Failed to load resource/;

scene(
  'after a restart in mid-use the page is back by itself, as the same player with the same role',
  async (stage) => {
    stage.tolerated = CONNECTION_FAILED;
    const you = await stage.visitAsAdmin();
    const identity = async () => ({ name: await you.name(), color: await you.color() });
    const before = await identity();
    await you.click([0, 0]);
    await you.sees([0, 0], before.color);

    await stage.server.kill();
    await you.reads('#banner', 'Offline');
    await you.click([5, 5]);
    await you.reads('#notices', 'You are offline');
    await stage.server.start();
    await stage.attend();
    await stage.put([[2, 0]]);
    await you.sees([2, 0], 15);
    assert.deepEqual(await identity(), before);
    await you.click([1, 0]);
    await stage.holds(shape('ooo'));
    const { players } = await stage.admin.request('edits', { x: 0, y: 0, w: 2, h: 1 });
    assert.deepEqual(
      players.map(({ edits }) => edits),
      [2],
      'one player made both clicks',
    );
    assert.ok(await you.page.isVisible('[data-command=newGame]'), 'they are still an admin');
  },
);

scene('an edit whose ack never came is not sent again, and the page says so', async (stage) => {
  stage.tolerated = CONNECTION_FAILED;
  const proxy = await stage.proxy();
  const you = await stage.visit({ port: proxy.port });
  proxy.deafen();
  await you.click([0, 0]);
  await stage.holds([[0, 0]]);
  proxy.cut();
  await you.reads('#notices', 'It was not sent again');
  await you.sees([0, 0], await you.color());
  assert.equal(await you.sent('toggle'), 1);
});

scene(
  'a hidden tab gets no frames, and on waking finds a dead connection and replaces it',
  async (stage) => {
    stage.tolerated = CONNECTION_FAILED;
    const proxy = await stage.proxy();
    const you = await stage.visit({ port: proxy.port, fakeClock: true });
    await you.setHidden(true);
    await until(() => you.page.evaluate(() => window.requests.some(({ w }) => w === 0)));
    await stage.put([[0, 0]]);
    // An edit's preview ends with its ack, which would come after any frame that showed it.
    proxy.bytesPerSecond = 0;
    await you.click([5, 5]);
    await you.hover([-9, -9]);
    await you.seesOver([5, 5], await you.color());
    proxy.bytesPerSecond = Infinity;
    await you.seesOver([5, 5], null);
    assert.equal(await you.page.textContent('#population'), '0');
    await you.setHidden(false);
    await you.sees([0, 0], 15);

    await you.setHidden(true);
    proxy.deafen();
    await stage.put([[1, 0]]);
    await you.setHidden(false);
    await you.page.clock.fastForward(10_000);
    await you.sees([1, 0], 15);
  },
);

scene('while the disk refuses writes the page says so, and then recovers', async (stage) => {
  const you = await stage.visit();
  const limitFiles = (size) =>
    execFileSync('prlimit', ['--pid', `${stage.server.pid}`, `--fsize=${size}:`]);
  limitFiles(0);
  await you.click([0, 0]);
  await you.reads('#banner.error', 'Edits cannot be saved');
  await you.reads('#notices .error', 'could not save that');
  await stage.holds([]);
  await you.page.reload();
  await you.ready();

  limitFiles('unlimited');
  await you.reads('#banner', 'Stopped until');
  await you.click([0, 0]);
  await settles(() => stage.admin.live, [[0, 0]]);
});

scene('a new game on a full disk says that the old one was not saved', async (stage) => {
  await stage.admin.request('fill', { x: 1000, y: 0, w: 2000, h: 2000 });
  const you = await stage.visitAsAdmin();
  const { size } = statSync(join(stage.server.data, 'board.sqlite-wal'));
  execFileSync('prlimit', ['--pid', `${stage.server.pid}`, `--fsize=${size + 200_000}:`]);
  await you.press('New game and rule');
  await you.press('Unbounded');
  await you.agree();
  await you.reads('#notices', 'no automatic save');
  assert.equal(await you.button('Take back').count(), 0);
});

scene('a board that is disposed of leaves the page free for another', async (stage) => {
  await stage.put([[0, 0]]);
  const you = await stage.visit();
  const { page } = you;
  const buttons = () =>
    page.locator('button').evaluateAll((all) => all.map((each) => each.childNodes.length));
  const usualButtons = await buttons();

  // The same page without its entry point, so that the test owns the scopes.
  await page.route('**/main.js', (route) => route.fulfill({ contentType: 'text/javascript' }));
  await page.reload();
  await page.unroute('**/main.js');
  const open = async () => {
    const { Scope } = await import('./model/scope.js');
    const { openBoard } = await import('./page.js');
    const scope = new Scope();
    history.replaceState(null, '', '#x=0&y=0&zoom=20');
    await openBoard(scope, new URL('.', location.href));
    return scope;
  };
  const first = await page.evaluateHandle(open);
  await you.sees([0, 0], 15);
  await you.press('People');
  await first.evaluate((scope) => scope.dispose());
  // The one that is left is the test's own admin.
  await settles(() => stage.server.metric('lifeboard_clients'), 1);

  await page.evaluateHandle(open);
  await you.sees([0, 0], 15);
  assert.deepEqual(await buttons(), usualButtons);
  // Listeners left by the first would take the click and the key too, and paint its old cells.
  await you.click([1, 0]);
  await stage.holds(shape('oo'));
  await you.keys('ArrowRight');
  assert.equal((await you.rest()).x, 4.8);
  await you.sees([1, 0], await you.color());
  assert.equal(await page.textContent('#notices'), '');
});
