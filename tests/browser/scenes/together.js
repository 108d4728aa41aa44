// Several people on one board.
import assert from 'node:assert/strict';

import { THEMES } from '../../../web-client/model/themes.js';
import { until } from '../../support/process.js';
import { scene, shape } from '../scene.js';
import { settles } from '../visitor.js';

scene(
  'three browsers see each other’s clicks, in their colours, and the admin’s tick',
  async (stage) => {
    const all = [await stage.visit(), await stage.visit(), await stage.visitAsAdmin()];
    const colors = await Promise.all(all.map((each) => each.color()));
    assert.equal(new Set(colors).size, 3);
    for (const [x, each] of all.entries()) await each.click([x, 0]);
    for (const each of all)
      for (const [x, color] of colors.entries()) await each.sees([x, 0], color);
    await all[0].reads('#banner', 'Stopped until an operator starts it');

    await all[2].keys('Space');
    await stage.holds(shape('o o o', 1, -1));
    for (const each of all) {
      await each.sees([1, -1], stage.admin.cells.get('1,-1'));
      await each.sees([0, 0], null);
    }
    await all[2].press('Start');
    await all[0].reads('#generation', /^[2-9]/);
    assert.equal(await all[0].page.isVisible('#banner'), false);
    await all[2].press('Stop');
    await stage.is({ running: false });
  },
);

scene(
  'a name and a colour survive a reload, and names and chat are only ever text',
  async (stage) => {
    const [you, friend] = [await stage.visit(), await stage.visit()];
    const markup = '<img src=x onerror=alert(1)>';
    await you.press('People');
    await you.type('Your name', markup);
    await you.press('Wine');
    await settles(() => you.color(), 11);
    await you.page.reload();
    await you.ready();
    assert.deepEqual([await you.name(), await you.color()], [markup, 11]);

    await you.keys('c');
    await you.type('Message', '<b>hello</b>');
    await friend.reads('#unread', '1');
    await friend.press('Chat');
    await friend.reads('.log', `${markup}<b>hello</b>`);
    await friend.press('People');
    await friend.reads('#panel li', markup);
    assert.equal(await friend.page.locator('#panel img, #panel b, #chat-preview img').count(), 0);
    await you.page.goto('about:blank');
    await friend.reads('#panel h3', '2 players here');
  },
);

scene(
  'cursors are live, a view can be followed, and an operator brings everyone along',
  async (stage) => {
    const [leader, you] = [await stage.visitAsAdmin(), await stage.visit()];
    await leader.hover([-7, 4]);
    const { x, y } = you.point([-7, 4]);
    await settles(
      () => you.pixels('#board', { x: x + 5, y: y + 4 }, 1),
      [THEMES.light.colors[await leader.color()]],
    );

    const isNear = async (wanted) => {
      const pose = await you.camera();
      return (
        Math.hypot(pose.x - wanted.x, pose.y - wanted.y) < 1 &&
        Math.abs(pose.scale / wanted.scale - 1) < 0.1
      );
    };
    await you.press('People');
    await you.press('Follow', `li:has-text("${await leader.name()}")`);
    await you.reads('#banner', 'Following');
    await leader.look(5000, -300, 4);
    await until(() => isNear(leader.pose));
    await you.press('Zoom in');
    await you.reads('#banner', 'Stopped');

    await leader.look(-900, 77, 10);
    await leader.choose('Bring everyone here');
    await until(() => isNear(leader.pose));
    await you.press('Go back');
    await until(async () => (await you.camera()).x > 4990);
  },
);

scene('wild panning stays within the rate limit, and the view keeps up', async (stage) => {
  const [scrolls, stride] = [600, 1000];
  const end = [scrolls * stride, 0];
  await stage.put(shape('oo oo', ...end));
  await stage.admin.request('start');
  const you = await stage.visit({ pose: { x: 0, y: 0, scale: 1 } });
  await you.hover([0, 0]);

  // Each scroll uncovers new cells and moves the cursor. A request for each would be far too many.
  const scroll = async (board, [count, deltaX]) => {
    for (let i = 0; i < count; i++) {
      board.dispatchEvent(new WheelEvent('wheel', { deltaX }));
      if (i % 20 === 0) await new Promise(requestAnimationFrame);
    }
  };
  await you.page.locator('#board').evaluate(scroll, [scrolls, stride]);
  assert.equal((await you.rest()).x, end[0]);
  await you.sees(end, 15);
  assert.deepEqual(you.refusals, []);
});
