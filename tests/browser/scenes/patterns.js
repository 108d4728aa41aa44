// Ghosts: from the library, the clipboard and files.
import assert from 'node:assert/strict';
import { gzipSync } from 'node:zlib';

import { until } from '../../support/process.js';
import { scene, shape } from '../scene.js';

scene(
  'a pattern from the library is turned, flipped, nudged, advanced and placed',
  async (stage) => {
    const you = await stage.visit();
    await you.keys('l');
    await until(async () => (await you.page.locator('.pattern svg').count()) >= 30);
    await you.type('Search', 'glider guy');
    await you.reads('#held', 'Glider');
    await you.hover([-8, 1]);
    await you.seesOver([-8, 0], 'faint');
    await stage.holds([]);

    const steps = [
      [[], '.o ..o ooo'],
      [['>'], 'o o.o oo'],
      [['<', '<'], '.oo o.o ..o'],
      [['x'], 'oo o.o o'],
      [['y'], 'o o.o oo'],
    ];
    await you.page.keyboard.down('Shift');
    for (const [keys, rows] of steps) {
      await you.keys(...keys);
      await you.click([1, 1]);
      await stage.holds(shape(rows));
      await stage.admin.request('erase', { x: 0, y: 0, w: 3, h: 3 });
    }
    await you.page.keyboard.up('Shift');

    await you.keys('Space');
    await you.seesOver([2, 0], 'faint');
    await you.keys('ArrowRight', 'ArrowUp', 'Enter');
    await stage.holds(shape('..o oo .oo', 1, -1));
    assert.equal(await you.page.isVisible('#context'), false);
  },
);

scene(
  'pasted text is read by the server, which says what is wrong with it or that its rule differs',
  async (stage) => {
    const you = await stage.visit();
    await you.hover([0, 0]);
    await you.paste('x = 3, y = 1, rule = B3/S23\n3o$?!');
    await you.reads('#notices .error', /line 2/i);

    await you.paste('x = 3, y = 1, rule = HighLife\n3o!');
    await you.reads('#rule-warning', 'Made for HighLife; this board runs Life');
    await you.keys('Escape');
    await you.seesOver([1, 0], null);

    await you.paste('!Name: boat\nOO.\nO.O\n.O.\n');
    await you.seesOver([-1, -1], 'faint');
    assert.equal(await you.page.textContent('#rule-warning'), '');
    await you.click([4, 4]);
    await stage.holds(shape('oo o.o .o', 3, 3));
  },
);

scene('a dropped file, even a gzipped one, becomes a ghost where it fell', async (stage) => {
  const you = await stage.visit();
  const transfer = (bytes) => {
    const data = new DataTransfer();
    data.items.add(new File([new Uint8Array(bytes)], 'toad.rle.gz'));
    return data;
  };
  const dataTransfer = await you.page.evaluateHandle(transfer, [...gzipSync('b3o$3o!')]);
  const { x, y } = you.point([-8, 3]);
  await you.page.dispatchEvent('#board', 'drop', { dataTransfer, clientX: x, clientY: y });
  await you.reads('#held', 'toad.rle.gz');
  await you.press('Place');
  await stage.holds(shape('.ooo ooo', -10, 2));
});
