// When the server, the network or the disk lets the page down.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';

import { until } from '../../support/process.js';
import { scene, shape } from '../scene.js';
import { settles } from '../visitor.js';

const CONNECTION_FAILED = /^WebSocket connection to .* failed/;

scene(
  'after a restart in mid-use the page is back by itself, as the same player with the same role',
  async (stage) => {
    stage.tolerated = CONNECTION_FAILED;
    const you = await stage.visitAsAdmin();
    const before = await you.read(({ game }) => game.you);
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
    assert.deepEqual(await you.read(({ game }) => game.you), before);
    await you.click([1, 0]);
    await stage.holds(shape('ooo'));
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
    const you = await stage.visit({ port: proxy.port });
    await you.setHidden(true);
    await until(() => you.page.evaluate(() => window.requests.some(({ w }) => w === 0)));
    await stage.put([[0, 0]]);
    await you.read(({ socket }) => socket.request('sync'));
    assert.equal(await you.read(({ game }) => game.population), 0);
    await you.setHidden(false);
    await you.sees([0, 0], 15);

    await you.setHidden(true);
    proxy.deafen();
    await stage.put([[1, 0]]);
    await you.setHidden(false);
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
  await you.page.locator('#notices .error').waitFor();
  await stage.holds([]);

  limitFiles('unlimited');
  await you.reads('#banner', 'Stopped until');
  await you.click([0, 0]);
  await settles(() => stage.admin.live, [[0, 0]]);
});
