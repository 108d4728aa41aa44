// The page on a phone.
import assert from 'node:assert/strict';

import { until } from '../../support/process.js';
import { PHONE, scene, shape } from '../scene.js';
import { settles } from '../visitor.js';

/** Two fingers on one row. */
const apart = (left, right, y) => [left, right].map((x) => [x, y]);

scene(
  'a finger toggles, pans and draws, and two pinch and pan without leaving a cell',
  async (stage) => {
    const you = await stage.visit(PHONE);
    await you.touch([[1, 1]]);
    await stage.holds([[1, 1]]);
    await you.touch([[0, 0]], [[1, 1]], [[2, 3]]);
    await settles(() => you.rest(), { x: -2, y: -3, scale: 20 });

    await you.press('Draw');
    await you.touch([[-4, -2]], [[-3, -2]], [[0, -2]]);
    const drawn = [...shape('ooooo', -4, -2), [1, 1]];
    await stage.holds(drawn);

    await you.touch([[-4, -6]], [[-4, -5]], apart(-4, 0, -5), apart(-5, 1, -5), apart(-6, 2, -5));
    await settles(async () => Math.round((await you.rest()).scale), 40);
    await you.look(0, 0, 20);
    await you.press('Move');
    await you.touch([[-2, 0]], apart(-2, 2, 0), apart(-2, 2, 2), apart(-2, 2, 4));
    await settles(
      async () => Object.values(await you.rest()).map((value) => Math.round(value) + 0),
      [0, -4, 20],
    );

    await you.sees([1, 1], await you.color());
    assert.deepEqual([await you.sent('toggle'), await you.sent('set')], [1, 1]);
    await stage.holds(drawn);
  },
);

scene(
  'a finger drags a ghost, places it with a button, and selects and moves it',
  async (stage) => {
    const you = await stage.visit(PHONE);
    await you.press('Patterns');
    await you.use(you.page.locator('.pattern', { hasText: 'Period 2. The smallest' }), 'tap');
    await you.touch([[0, 0]], [[1, -2]], [[3, -4]]);
    await you.press('Rotate right');
    await you.seesOver([3, -5], 'faint');
    await you.press('Place');
    await stage.holds(shape('o o o', 3, -5));

    await you.press('Select');
    await you.touch([[2, -6]], [[3, -4]], [[4, -2]]);
    await you.reads('#held', '3 × 5');
    await you.touch([[3, -4]], [[0, -4]], [[-3, -4]]);
    await stage.holds(shape('o o o', -3, -5));
  },
);

scene(
  'hidden controls come back by touch, and Back closes a panel or a question',
  async (stage) => {
    const you = await stage.visitAsAdmin(PHONE);
    const { page } = you;
    await you.choose('Hide the controls');
    await page.locator('#tools').waitFor({ state: 'hidden' });
    await you.use(you.button('Show the controls'), 'tap');
    await page.locator('#tools').waitFor();

    const back = () => page.evaluate(() => history.back());
    await you.press('People');
    await you.press('Chat');
    await you.keys(']');
    const pose = await page.evaluate(() => document.querySelector('#zoom').textContent);
    await back();
    await page.locator('#panel').waitFor({ state: 'hidden' });
    assert.deepEqual([pose, (await you.rest()).scale], ['28×', 28], 'the view stays');

    await you.press('Reset to the last edit');
    await you.reads('#question', 'Rewind?');
    await back();
    await page.locator('#question').waitFor({ state: 'hidden' });
    assert.equal(await you.sent('rewind'), 0);

    // A panel that was closed by its button does not cost a press of Back.
    await you.press('People');
    await you.press('Close');
    await back();
    await page.waitForURL('about:blank');
  },
);

scene(
  'the chat keeps scrolling once a keyboard has opened, unless one reads back',
  async (stage) => {
    const you = await stage.visit(PHONE);
    const log = you.page.locator('.log');
    const fromEnd = () =>
      log.evaluate((it) => Math.round(it.scrollHeight - it.scrollTop - it.clientHeight));
    async function say(text) {
      await stage.admin.request('chat', { text: `${text} ${'and so on '.repeat(30)}` });
      await you.reads('.log', text);
    }
    await you.press('Chat');
    for (const text of ['first', 'second', 'third']) await say(text);
    await you.page.setViewportSize({ width: 390, height: 330 });
    await until(() => log.evaluate((it) => it.clientHeight < 250 && it.clientHeight > 150));
    await say('fourth');
    await settles(fromEnd, 0);

    const scrollUp = (it) =>
      new Promise((resolve) => {
        it.addEventListener('scroll', resolve, { once: true });
        it.scrollTop = 0;
      });
    await log.evaluate(scrollUp);
    await say('fifth');
    assert.equal(await log.evaluate((it) => it.scrollTop), 0);
  },
);
