// Going back: the timeline, steps back, undo on a running board, and a revert with repairs.
import assert from 'node:assert/strict';

import { GOSPER_GUN } from '../../../web-client/model/showpieces.js';
import { GLIDER, scene, shape } from '../scene.js';
import { settles } from '../visitor.js';

const BLOCK = 'oo oo';

scene('a drag along the timeline previews for you alone, and a button rewinds', async (stage) => {
  await stage.put(shape(GLIDER));
  await stage.admin.request('step', { generations: 40 });
  const { token } = await stage.admin.request('invite', { role: 'operator' });
  const you = await stage.visit({ token });
  await you.press('History');
  await you.page.locator('.marks i').waitFor();
  const { x, y, width, height } = await you.page.getByRole('slider').boundingBox();
  await you.page.mouse.move(x + width - 6, y + height / 2);
  await you.page.mouse.down();
  await you.page.mouse.move(x + width * 0.515, y + height / 2, { steps: 4 });
  await you.page.mouse.up();
  await you.reads('#banner', 'Preview of generation 20');
  await you.sees([6, 5], 15);
  await you.sees([11, 10], null);
  await you.click([-5, 0]);
  await you.keys('t');
  await you.reads('#notices', 'only a preview');
  assert.deepEqual([await you.edits(), await you.sent('rewind')], [[], 0]);
  await you.press('Back to now');
  await you.sees([11, 10], 15);

  await you.page.getByRole('slider').focus();
  await you.keys('PageDown', 'ArrowRight', 'ArrowRight', 'ArrowRight', 'ArrowRight', 'Enter');
  await you.reads('#question', 'goes back to generation 4');
  await you.agree();
  await stage.holds(shape(GLIDER, 1, 1));
  await you.sees([2, 1], 15);
  await you.page.locator('li:has-text("Generation 40") .miniature path').waitFor();
  await you.press('Restore', '#panel');
  await you.agree();
  await stage.holds(shape(GLIDER, 10, 10));
});

scene(
  'Step back asks before it drops an edit, whose author is told, and can undo it later',
  async (stage) => {
    await stage.admin.request('step', { generations: 3 });
    const [you, guest] = [await stage.visitAsAdmin(), await stage.visit()];
    const [yourName, guestName] = [await you.name(), await guest.name()];
    await guest.take('Block');
    await guest.keys('Enter');
    await you.reads('#population', /^4$/);
    await you.press('Step back');
    await you.reads('#question', `sets aside 1 edit by ${guestName}`);
    await you.agree();
    await guest.reads(
      '#notices',
      `${yourName} rewound to generation 2, setting aside 1 edit of yours`,
    );
    await you.press('Take back');
    await you.agree();
    await guest.reads('#population', /^4$/);

    await stage.admin.request('speed', { interval_ms: 10 });
    await stage.admin.request('start');
    await guest.reads('#generation', /^\d\d/);
    await guest.keys('Control+z');
    await you.reads('#population', /^0$/);
    await guest.keys('Control+y');
    await you.reads('#population', /^4$/);
    assert.equal(stage.admin.status.running, true);
  },
);

scene('Ban and revert offers to leave out a repair, and the board runs on', async (stage) => {
  const { admin } = stage;
  const gun = shape(GOSPER_GUN, -18, -4);
  const vandal = await stage.server.connect({ hello: { name: '<b>vandal' } });
  await stage.put(gun);
  await vandal.request('erase', { x: -20, y: -6, w: 40, h: 14 });
  await admin.request('step', { generations: 17 });
  await stage.put(gun);
  await admin.request('step', { generations: 13 });
  await admin.request('speed', { interval_ms: 60_000 });
  const you = await stage.visitAsAdmin({ pose: { x: 0, y: 0, scale: 10 } });
  await admin.request('start');

  await you.keys('s');
  await you.drag([-20, -6], [20, 8]);
  await you.press('Who edited?');
  await you.press('Ban and revert', '#panel li:has-text("<b>vandal")');
  await you.reads('.conflicts li', 'a repair');
  assert.equal(await you.page.locator('figure .miniature').count(), 2);
  await you.press('Leave out repairs');
  await you.reads('#panel', 'This takes back 2 edits');
  assert.ok(await you.page.locator('.conflicts input').isChecked());
  await you.twice(you.button('Ban and revert'));
  await you.reads('#notices', 'You reverted 2 edits');
  assert.deepEqual([(await vandal.closed).code, await you.sent('ban')], [4003, 1]);

  // The gun is as it began, every 30 generations.
  const { generation } = await admin.request('sync');
  assert.equal(admin.status.running, true);
  await admin.request('step', { generations: 60 - generation });
  assert.deepEqual(
    admin.live.filter(([, y]) => y < 5),
    gun,
  );
});

scene('Who edited? finds a glider sent from outside, and takes in new edits', async (stage) => {
  const sender = await stage.server.connect({ hello: { name: 'sender' } });
  await stage.put(shape(BLOCK));
  await sender.request('set', { alive: shape(GLIDER, -12, -12) });
  await stage.admin.request('step', { generations: 80 });
  const you = await stage.visitAsAdmin();
  await you.keys('s');
  await you.drag([-2, -2], [3, 3]);
  await you.press('Who edited?');
  await you.reads('.causes li', 'Drawing by sender');
  await you.reads('.stable li', /sender\s*1 edit outside/);

  const row = you.page.locator('.latest li').last();
  await row.hover();
  const aim = await row.boundingBox();
  const latecomer = await stage.server.connect({ hello: { name: 'latecomer' } });
  await latecomer.request('toggle', { x: 0, y: 0 });
  await you.button('Show new').waitFor();
  assert.deepEqual(await row.boundingBox(), aim);
  await you.hover([-9, 0]);
  await settles(() => you.page.locator('.latest li').count(), 2);
  await you.reads('.stable li', /latecomer\s*1 edit here/);
});
