// The tools, by mouse and by keyboard.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';

import { THEMES } from '../../../web-client/model/themes.js';
import { until } from '../../support/process.js';
import { scene, shape } from '../scene.js';
import { settles } from '../visitor.js';

scene(
  'a fast stroke has no gaps and is sent whole, its first cell decides, and undo takes it back',
  async (stage) => {
    const you = await stage.visit();
    const stroke = shape('ooooooooo .......o ......o .....o', -4, -2);
    await you.press('Draw');
    await you.hold([-4, -2], [4, -2], [1, 1]);
    await you.seesOver([0, -2], await you.color());
    assert.equal(await you.sent('set'), 0);
    await you.page.mouse.up();
    await stage.holds(stroke);
    await you.sees([0, -2], await you.color());
    assert.equal(await you.sent('set'), 1);

    await you.drag([0, -2], [6, -2]);
    const erased = stroke.filter(([x, y]) => x < 0 || y > -2);
    await stage.holds(erased);
    await you.keys('Control+z');
    await stage.holds(stroke);
    await you.press('Redo');
    await stage.holds(erased);

    await you.hold([0, 5], [5, 5]);
    await you.keys('Escape');
    await you.page.mouse.up();
    await you.seesOver([2, 5], null);
    assert.equal(await you.sent('set'), 2);
  },
);

scene(
  'a selection shows its size, and is moved, copied, cut, filled, erased and downloaded',
  async (stage) => {
    await stage.put(shape('.o ..o ooo'));
    const you = await stage.visit();
    await you.keys('s');
    await you.drag([3, 2], [0, 0]);
    await you.reads('#held', '4 × 3');

    await you.hold([1, 1], [6, -2]);
    await settles(
      async () => (await you.pixels('#board', you.point([6, -3]), 1)).map(Boolean),
      [true],
    );
    await you.page.mouse.up();
    await stage.holds(shape('.o ..o ooo', 5, -3));
    assert.equal(await you.sent('move'), 1);
    await you.sees([6, -3], 15);

    const [download] = await Promise.all([
      you.page.waitForEvent('download'),
      you.press('Download'),
    ]);
    assert.match(readFileSync(await download.path(), 'utf8'), /bo\$2bo\$3o!/);

    await you.keys('Control+x');
    await stage.holds([]);
    await you.hover([-5, 0]);
    await you.keys('Control+v');
    await you.reads('#held', 'Pasted pattern');
    await you.keys('Enter');
    await stage.holds(shape('.o ..o ooo', -6, -1));

    await you.drag([-10, -5], [9, 4]);
    await you.press('Random fill');
    await until(() => stage.admin.live.length > 50);
    assert.ok(stage.admin.live.every(([x, y]) => x >= -10 && x <= 9 && y >= -5 && y <= 4));
    await you.keys('Delete');
    await stage.holds([]);
  },
);

scene(
  'the death of a first click is explained once, and a draft outlives the tick',
  async (stage) => {
    await stage.admin.request('speed', { interval_ms: 50 });
    await stage.admin.request('start');
    const you = await stage.visit();
    await you.click([0, 0]);
    await you.reads('#notices', 'Your cell died');
    const offer = you.page.getByRole('button', { name: 'Try a draft' });
    const aim = await offer.boundingBox();
    await you.paste('x = 3, y = 1\n3o$?!');
    await you.reads('#notices .error', /line 2/i);
    assert.deepEqual(await offer.boundingBox(), aim, 'a later notice moved the button');
    await you.use(offer);

    const block = shape('oo oo', 2, -4);
    for (const cell of [...block, [9, 0]]) await you.click(cell);
    await you.keys('Control+z');
    await you.reads('#held', '4 cells');
    const { generation } = stage.admin.frame;
    await until(() => stage.admin.frame.generation > generation + 2);
    await you.seesOver([2, -4], await you.color());
    await stage.holds([]);
    await you.keys('Enter');
    await stage.holds(block);

    await you.click([-5, 0]);
    await until(async () => (await you.sent('toggle')) === 2);
    const frames = await you.frames();
    await until(async () => (await you.frames()) > frames + 5);
    assert.doesNotMatch(await you.page.textContent('#notices'), /died/);
  },
);

scene('an edit shows before its ack, and a refusal takes it back and says why', async (stage) => {
  await stage.admin.request('lock', { x: 5, y: 0, w: 4, h: 4 });
  const proxy = await stage.proxy();
  const you = await stage.visit({ port: proxy.port });
  const color = await you.color();
  proxy.bytesPerSecond = 0;
  await you.click([0, 0]);
  await you.click([6, 1]);
  await you.hover([-9, -9]);
  await you.seesOver([0, 0], color);
  await settles(
    async () => (await you.pixels('#board', you.point([6, 1]), 1)).map(Boolean),
    [true],
  );
  await you.sees([0, 0], null);

  proxy.bytesPerSecond = Infinity;
  await you.sees([0, 0], color);
  await you.reads('#notices .error', /lock/i);
  await you.seesOver([0, 0], null);
  await you.seesOver([6, 1], null);
  await stage.holds([[0, 0]]);

  await you.keys('b');
  await you.click([7, 2]);
  await you.press('Place');
  await until(async () => await you.sent('set'));
  await you.reads('#held', '1 cell');
});

scene(
  'the keyboard alone toggles, selects, moves, pans and zooms, also on another layout',
  async (stage) => {
    const you = await stage.visit();
    await you.keys('t', 'Shift+ArrowRight', 't', 'Shift+ArrowDown', 't');
    await stage.holds(shape('oo .o'));
    await you.reads('#announcer', '1, 1 alive');

    await you.keys('s', 'Shift+ArrowLeft', 'Shift+ArrowUp');
    await you.reads('#held', '2 × 2');
    await you.keys('ArrowLeft', 'ArrowLeft', 'ArrowLeft', 'ArrowDown', 'Enter');
    await stage.holds(shape('oo .o', -3, 1));

    await you.keys('Escape', 'ArrowRight', 'ArrowUp');
    assert.deepEqual(await you.rest(), { x: 4.8, y: -4.8, scale: 20 });
    await you.keys(']');
    assert.equal((await you.rest()).scale, 28);
    await you.page.dispatchEvent('#board', 'keydown', { key: 'х', code: 'BracketLeft' });
    assert.equal((await you.rest()).scale, 20);
    await you.sees([-3, 1], await you.color());

    await you.keys('?');
    await you.reads('#panel li', /Fit\s*F/);
  },
);

scene('a bounded grid shows its edge, and a stroke stops at it', async (stage) => {
  await stage.admin.request('rule', { rule: 'B3/S23:P10,10' });
  const you = await stage.visit();
  await you.sees([4, 0], THEMES.light.paper);
  await you.sees([5, 0], null);
  await you.click([5, 0]);
  await you.reads('#notices .error', /outside/i);
  await you.keys('d');
  await you.drag([3, 0], [9, 0]);
  await stage.holds(shape('oo', 3, 0));
});
