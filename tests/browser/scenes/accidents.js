// Gestures that must not change the board, or the clipboard.
import assert from 'node:assert/strict';

import { until } from '../../support/process.js';
import { GLIDER, PHONE, scene, shape } from '../scene.js';
import { settles } from '../visitor.js';

const ON_ITS_SIDE = { ...PHONE, viewport: { width: 844, height: 390 } };

for (const [device, options] of [
  ['click', {}],
  ['tap', PHONE],
]) {
  scene(`a second ${device} does not fall through what the first one closed`, async (stage) => {
    const you = await stage.visitAsAdmin(options);
    await you.press('Patterns');
    await you.twice(you.page.locator('.pattern', { hasText: 'Beehive' }));
    await you.reads('#held', 'Beehive');
    await you.keys('ArrowUp');
    await you.twice(you.button('Place'));
    await you.reads('#population', /^6$/);

    await you.press('New game and rule');
    await you.twice(you.button('Classic, 50 × 50'));
    await you.twice(you.page.locator('#agree'));
    await stage.is({ rule: 'B3/S23:P50,50' });

    // A button that is meant to be pressed again and again still can be.
    await you.twice(you.button('Step'));
    await stage.reaches(2);
    assert.deepEqual(await you.edits(), ['paste']);
  });
}

scene('a double click places a ghost once, and makes one lock', async (stage) => {
  const you = await stage.visitAsAdmin();
  await you.take('Glider');
  await you.twice([1, 1]);
  await stage.holds(shape(GLIDER));
  await you.keys('s');
  await you.drag([-3, -3], [4, 4]);
  await you.twice(you.button('Lock'));
  await until(() => stage.admin.status.locks.length);
  await you.press('Lock');
  await you.reads('#notices', 'locked already');
  assert.deepEqual([await you.edits(), await you.sent('lock')], [['paste'], 1]);
});

scene(
  'alone on a phone on its side, a second tap neither wipes nor rewinds the game',
  async (stage) => {
    await stage.put(shape(GLIDER));
    await stage.admin.request('step', { generations: 40 });
    await stage.admin.close();
    const you = await stage.visitAsAdmin(ON_ITS_SIDE);
    for (const name of ['New game and rule', 'History']) {
      await you.twice(you.button(name, '.bar'));
      await you.reads('#title', name);
    }
    await you.press('Menu');
    await you.twice(you.button('New game and rule', '#panel'));
    assert.deepEqual([await you.sent('clear'), await you.sent('rewind')], [0, 0]);

    // With nobody else here, there is no question.
    await you.press('Unbounded');
    await you.reads('#population', /^0$/);
  },
);

scene(
  'a ban, or a new game among others, says what it will do and can be declined',
  async (stage) => {
    await stage.put(shape(GLIDER));
    const [you, guest] = [await stage.visitAsAdmin(), await stage.visit()];
    await you.press('People');
    await you.reads('#panel', '3 players');
    await you.press('Ban', `li:has-text("${await guest.name()}")`);
    await you.reads('#question', 'kept out until they are unbanned');
    await you.keys('Enter');
    await you.press('New game and rule');
    await you.press('Unbounded');
    await you.reads('#question', /empties the board.*2 other players/);
    await you.keys('Escape');
    await you.page.locator('#question').waitFor({ state: 'hidden' });
    assert.ok(await you.page.isVisible('#panel'));
    assert.deepEqual([await you.sent('ban'), await you.sent('clear')], [0, 0]);
  },
);

scene('a click on cells too small to see zooms in, by any tool or key', async (stage) => {
  const you = await stage.visit({ pose: { x: 0, y: 0, scale: 1 / 98 } });
  await you.click([9800, 0]);
  const { x, scale } = await you.rest();
  assert.equal(scale, 1 / 16);
  assert.ok(Math.abs(x + 100 / scale - 9800) < 98, 'it zooms at the pointer');
  await you.keys('d');
  await you.click([9800, 0]);
  assert.equal((await you.rest()).scale, 0.5);
  await you.keys('t');
  assert.equal((await you.rest()).scale, 4);

  await you.look(0, 0, 2);
  await you.keys('v');
  await you.twice([30, 30]);
  assert.equal((await you.rest()).scale, 16);
  assert.deepEqual(await you.edits(), []);
});

scene('a pan with the middle button pastes nothing', async (stage) => {
  const you = await stage.visit();
  const { mouse } = you.page;
  await you.keys('g');
  await you.page.keyboard.type('3o!');
  await you.keys('Control+a', 'Escape');
  await you.hover([0, 0]);
  await mouse.down({ button: 'middle' });
  await you.hover([-5, 0]);
  await mouse.up({ button: 'middle' });
  // Some browsers paste whatever the page does with the button's events.
  await you.page.evaluate(() => {
    const clipboardData = new DataTransfer();
    clipboardData.setData('text/plain', 'highlighted elsewhere');
    document.dispatchEvent(new ClipboardEvent('paste', { clipboardData }));
  });
  assert.equal((await you.rest()).x, 5);
  await you.paste('2o!');
  await you.reads('#held', 'Pasted pattern');
  assert.equal(await you.sent('parse'), 1);
});

scene(
  'an empty copy spares the clipboard, and a quick paste gets the new pattern',
  async (stage) => {
    await stage.put(shape(GLIDER));
    const proxy = await stage.proxy();
    const you = await stage.visit({ port: proxy.port });
    await you.setClipboard('2o!');
    await you.keys('s');
    await you.drag([-9, -5], [-5, -3]);
    await you.keys('Control+c', 'Control+x');
    await you.reads('#notices', 'nothing was copied');
    assert.equal(await you.clipboard(), '2o!');

    // Zoomed out, the page lacks the cells and has to wait for the server.
    for (const [scale, reach] of [
      [20, 4],
      [0.25, 300],
    ]) {
      await you.setClipboard('2o!');
      const frames = await you.frames();
      await you.look(0, 0, scale);
      if (scale < 1) await until(async () => (await you.frames()) > frames);
      proxy.bytesPerSecond = 0;
      await you.drag([-reach, -reach], [reach, reach]);
      await you.keys('Control+c', 'Control+v');
      proxy.bytesPerSecond = Infinity;
      await you.reads('#held', 'Pasted pattern');
      const parsed = () =>
        atob(window.requests.findLast(({ type }) => type === 'parse').pattern_base64);
      assert.match(await you.page.evaluate(parsed), /bo\$2bo\$3o!/);
      await you.keys('Escape');
    }
    await settles(() => you.edits(), []);
  },
);
