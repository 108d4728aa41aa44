// Looking at the board: zooming, finding one's way, themes and calm.
import assert from 'node:assert/strict';

import { THEMES } from '../../../web-client/model/themes.js';
import { until } from '../../support/process.js';
import { scene, shape } from '../scene.js';
import { settles } from '../visitor.js';

scene(
  'a drag pans without toggling, the wheel zooms at the pointer, and a trackpad scrolls and pinches',
  async (stage) => {
    await stage.put([[6, -3]]);
    const you = await stage.visit();
    const { mouse, keyboard } = you.page;
    assert.deepEqual(await you.page.evaluate(() => [isSecureContext, 'clipboard' in navigator]), [
      false,
      false,
    ]);
    await you.drag([0, 0], [-3, 1], [-5, 2]);
    assert.deepEqual(await you.rest(), { x: 5, y: -2, scale: 20 });
    await you.sees([6, -3], 15);

    await you.hover([6, -3]);
    await you.reads('#coordinates', '6, -3');
    const anchor = you.point([6, -3]);
    await mouse.wheel(0, -100);
    await settles(async () => (await you.rest()).scale, 28);
    assert.ok(Math.hypot(you.point([6, -3]).x - anchor.x, you.point([6, -3]).y - anchor.y) < 0.25);
    await you.sees([6, -3], 15);
    assert.equal(await you.sent('toggle'), 0);

    // The page tells devices apart by the first event after a pause.
    await you.page.reload();
    await you.ready();
    await you.look(0, 0, 20);
    await mouse.wheel(10, 30);
    await settles(() => you.camera(), { x: 0.5, y: 1.5, scale: 20 });
    const flick = (board) =>
      [2, 78].map((deltaY) => board.dispatchEvent(new WheelEvent('wheel', { deltaY })));
    await you.page.locator('#board').evaluate(flick);
    assert.equal((await you.camera()).y.toFixed(3), '5.500');
    await keyboard.down('Control');
    await mouse.wheel(0, -10);
    await until(async () => Math.abs((await you.camera()).scale - 20 * Math.exp(0.1)) < 0.01);
  },
);

scene(
  'a click hits the right cell, large or small, and at the ends of the world',
  async (stage) => {
    const you = await stage.visit();
    const color = await you.color();
    for (const [x, y, scale] of [
      [0, 0, 64],
      [1e12 - 4, -1e12, 64],
      [-1e12, 1e12 - 4, 7],
      [1e12 - 100, 1e12 - 100, 4],
      [-500, 300, 3],
    ]) {
      await you.look(x, y, scale);
      const cell = [Math.floor(x) + 4, Math.floor(y) + 1];
      await you.click(cell);
      await you.sees(cell, color);
      const { pattern } = await stage.admin.request('export', {
        x: cell[0],
        y: cell[1],
        w: 1,
        h: 1,
      });
      assert.match(pattern, /\no!/);
    }
    assert.equal((await stage.admin.request('overview')).population, 5);
  },
);

scene(
  'cells have sharp edges on a HiDPI screen, and the grid fades as they shrink',
  async (stage) => {
    await stage.put(shape('o.o'));
    const you = await stage.visit({ deviceScaleFactor: 2, viewport: { width: 500, height: 400 } });
    const inkBetweenCells = () => {
      const context = new OffscreenCanvas(1000, 1).getContext('2d');
      context.drawImage(document.querySelector('#cells'), 0, -303);
      return context.getImageData(0, 0, 1000, 1).data.filter((value, i) => i % 4 === 3 && value)
        .length;
    };
    await until(() => you.page.evaluate(inkBetweenCells));
    await you.look(0, 0, 1.5);
    const [grey, none] = [THEMES.light.colors[15], null];
    const row = [none, grey, grey, grey, none, none, none, grey, grey, grey, none];
    await settles(() => you.pixels('#cells', { x: 249.5, y: 200 }, row.length), row);
    await you.look(0, 0, 0.5);
    await settles(() => you.page.evaluate(inkBetweenCells), 0);
  },
);

scene(
  'Fit shows cells a world apart, and Go to and the minimap lead back to them',
  async (stage) => {
    const far = [9e11, 9e11];
    await stage.put([[-9e11, -9e11]]);
    await stage.put([far]);
    const you = await stage.visit();
    await you.keys('f');
    await until(async () => (await you.rest()).scale < 1e-9);
    const isLitNear = async (cell) => {
      const { x, y } = you.point(cell);
      const rows = await Promise.all(
        [-2, -1, 0, 1, 2].map((dy) => you.pixels('#cells', { x: x - 3, y: y + dy }, 7)),
      );
      return rows.flat().some(Boolean);
    };
    await until(() => isLitNear(far));
    await until(() => isLitNear([-9e11, -9e11]));
    assert.equal(await isLitNear([0, 0]), false);

    await you.look(0, 0, 20);
    await you.page.locator('#minimap').click({ position: { x: 120, y: 92 } });
    await settles(() => you.rest(), { x: 9e11, y: 9e11, scale: 20 });
    await you.look(0, 0, 20);

    await you.keys('g');
    await you.type('Coordinates', 'here');
    await you.reads('#notices', 'Give two numbers');
    await you.type('Coordinates', far.join(', '));
    await you.rest();
    await you.sees(far, 15);
  },
);

scene('a newcomer lands where most is happening, and is taught the rules once', async (stage) => {
  await stage.put(shape('oo oo'));
  await stage.admin.request('fill', { x: 50000, y: -70000, w: 100, h: 100, density: 35 });
  await stage.admin.request('step');
  const you = await stage.visit({ newcomer: true, pose: null });
  await you.reads('#panel', 'eight neighbours');
  await you.press('Got it');
  const { x, y } = await you.camera();
  assert.ok(Math.hypot(x - 50050, y + 69950) < 80, `it landed at ${x}, ${y}`);
  await you.page.reload();
  await you.ready();
  assert.equal(await you.page.isVisible('#panel'), false);
});

scene('Share gives a link that holds the view and never the token', async (stage) => {
  const you = await stage.visitAsAdmin({ pose: { x: -123456.5, y: 1e12, scale: 5 } });
  assert.doesNotMatch(await you.page.evaluate(() => location.href), /token/);
  await you.press('Share');
  const link = await you.page.getByLabel('Link', { exact: true }).inputValue();
  await you.press('Copy');
  await you.reads('#notices', 'Link copied');
  assert.ok(!link.includes(stage.server.token));

  const friend = await stage.visit();
  await friend.page.goto('about:blank');
  await friend.page.goto(link);
  await friend.ready();
  assert.deepEqual(await friend.camera(), you.pose);
  assert.equal(await friend.page.isVisible('#transport'), false);
});

scene(
  'the theme follows the system until it is chosen, and one key hides the controls',
  async (stage) => {
    await stage.put([[0, 0]]);
    const you = await stage.visit({ colorScheme: 'dark' });
    await you.sees([0, 0], 15, { theme: 'dark' });
    await you.choose('Dark theme');
    await you.sees([0, 0], 15, { theme: 'light' });
    await you.keys('h');
    assert.equal(await you.page.locator('button:visible').count(), 1);
    await you.keys('h');
    assert.ok(await you.page.isVisible('#tools'));
  },
);

scene(
  'calm mode, on under reduced motion, repaints about once a second and still keeps up',
  async (stage) => {
    await stage.put(shape('.o ..o ooo'));
    await stage.admin.request('rule', { rule: 'B3/S23:T20,20' });
    await stage.admin.request('speed', { interval_ms: 25 });
    await stage.admin.request('start');
    const you = await stage.visit({ reducedMotion: 'reduce' });
    const [painter] = you.page.workers();
    await painter.evaluate(() => {
      const { prototype } = OffscreenCanvasRenderingContext2D;
      const { clearRect } = prototype;
      self.repaints = [];
      prototype.clearRect = function (...area) {
        self.repaints.push(performance.now());
        clearRect.apply(this, area);
      };
    });
    const framesBefore = await you.frames();
    await until(async () => (await you.frames()) > framesBefore + 40);
    const { repaints, now } = await painter.evaluate(() => ({
      repaints: self.repaints,
      now: performance.now(),
    }));
    assert.ok(
      repaints.length >= 1 && repaints.length <= 3 + (now - repaints[0]) / 1000,
      `${repaints.length} repaints`,
    );

    await stage.admin.request('stop');
    for (const cell of stage.admin.live) await you.sees(cell, 15);
  },
);

scene('the population is shown with its graph, and by colour', async (stage) => {
  const you = await stage.visit();
  await stage.put(shape('.oo oo .o'));
  await you.click([-9, 5]);
  await you.reads('#population', /^6$/);
  await you.press('Population');
  await you.reads('.shares li', /Yours\s*1$/);
  await you.reads('.shares li', /Grey\s*5$/);
  await stage.admin.request('step', { generations: 2 });
  await you.reads('#generation', /^2$/);
  await you.reads('.chart', 'between 6 and 7');
});

scene('every control has a name and a focus ring', async (stage) => {
  const you = await stage.visitAsAdmin();
  const nameless = async () => {
    const tree = await you.page.locator('body').ariaSnapshot();
    return tree
      .split('\n')
      .filter((line) =>
        /- (button|textbox|searchbox|slider|combobox|checkbox|spinbutton)(?! ")/.test(line),
      );
  };
  const inBars = [
    'Patterns',
    'Speed',
    'History',
    'New game and rule',
    'Population',
    'People',
    'Chat',
    'Share',
    'Menu',
    'Go to',
  ];
  const inMenu = ['Access and moderation', 'Keys'];
  for (const name of [...inBars, ...inMenu]) {
    await (inMenu.includes(name) ? you.choose(name) : you.press(name, '.bar'));
    await you.reads('#title', name);
    assert.deepEqual(await nameless(), [], name);
  }
  await you.keys('Escape');
  await you.page.focus('#board');
  for (let left = await you.page.locator('button:visible').count(); left > 0; left--) {
    await you.keys('Tab');
    const focus = () => [
      document.activeElement.tagName,
      getComputedStyle(document.activeElement).outline,
    ];
    assert.match((await you.page.evaluate(focus)).join(' '), /^BUTTON .* solid 2px$/);
  }
});
