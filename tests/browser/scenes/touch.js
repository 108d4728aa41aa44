// The page on a phone.
import assert from 'node:assert/strict';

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
