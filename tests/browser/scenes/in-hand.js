// One target and one thing in hand: the draft, the ghost and the selection.
import assert from 'node:assert/strict';

import { until } from '../../support/process.js';
import { GLIDER, scene, shape } from '../scene.js';
import { settles } from '../visitor.js';

scene('while drafting, every tool acts on the draft and none on the board', async (stage) => {
  const theirs = shape('oo oo');
  await stage.put(theirs);
  const you = await stage.visitAsAdmin();
  await you.keys('b', 'd');
  await you.drag([0, 0], [2, 0]);
  await you.drag([-6, -4], [-5, -4]);
  await you.keys('s');
  await you.drag([-1, -1], [3, 1]);
  await you.reads('#held', '5 × 3, 3 cells');
  assert.equal(await you.button('Lock').count(), 0);
  await you.keys('r', 'Control+z', 'Delete');
  await you.reads('#held', '5 × 3, 0 cells');
  await you.keys('Control+z', '>');
  await you.drag([1, 0], [8, 0]);
  await you.keys('Control+x');
  await you.reads('#held', '3 × 5, 0 cells');
  assert.match(await you.clipboard(), /\no\$o\$o!/);
  await you.keys('Control+z');
  await you.press('Crop');
  assert.deepEqual(await you.edits(), []);

  await you.press('Place');
  await stage.holds([
    [8, -1],
    [0, 0],
    [1, 0],
    [8, 0],
    [0, 1],
    [1, 1],
    [8, 1],
  ]);
});

scene(
  'a draft outlasts a reload, Place ends it, and Undo takes it back or revives a discarded one',
  async (stage) => {
    const you = await stage.visit();
    await you.keys('b');
    await you.click([0, 0]);
    await you.click([3, 0]);
    await you.page.reload();
    await you.ready();
    await you.press('Place');
    await stage.holds(shape('o..o'));
    await you.press('Undo');
    await stage.holds([]);
    assert.equal(await you.page.isVisible('#context'), false);

    await you.keys('b');
    await you.click([-5, 0]);
    await you.press('Cancel');
    await you.reads('#notices', 'Undo brings it back');
    await you.click([5, 0]);
    await stage.holds([[5, 0]]);
    await you.keys('Control+z', 'Control+z');
    await stage.holds([]);
    await you.reads('#held', '1 cell');
    await you.keys('Enter');
    await stage.holds([[-5, 0]]);
  },
);

scene('a ghost lands where it is seen, after a pan, Go to or a trip to a button', async (stage) => {
  const you = await stage.visit();
  const { mouse } = you.page;
  await you.hover([0, 0]);
  await you.take('Blinker');
  await you.reads('#hint', 'Click the board to place it');
  assert.equal(await you.button('Place').count(), 0, 'the mouse would drag it to the button');
  for (let i = 0; i < 2; i++) await mouse.wheel(400, 0);
  await you.reads('#coordinates', '40, 0');
  await mouse.down();
  await mouse.up();
  await stage.holds(shape('ooo', 39, 0));

  await you.take('Blinker');
  await you.keys('g');
  await you.type('Coordinates', '-100 50');
  await you.keys('Enter');
  await stage.holds([...shape('ooo', 39, 0), ...shape('ooo', -101, 50)]);
  await stage.admin.request('clear');

  // Once it is nudged, it stays put while the mouse goes to Place.
  await you.look(0, 0, 20);
  await you.hover([-5, -5]);
  await you.take('Blinker');
  await you.keys('ArrowUp');
  await you.hover([0, 5]);
  await you.press('Place');
  await stage.holds(shape('ooo', -6, -6));
  await stage.admin.request('clear');

  await you.take('Blinker');
  await you.keys('ArrowUp');
  await you.look(100, 100, 20);
  await you.seesOver([100, 100], 'faint');
  await you.keys('Enter');
  await stage.holds(shape('ooo', 99, 100));
});

scene(
  'a nudged selection is copied, cut, erased, filled and cropped where it is shown',
  async (stage) => {
    const you = await stage.visitAsAdmin();
    async function nudgeNextTo() {
      await stage.admin.request('clear');
      await stage.put([
        [0, 0],
        [3, 1],
        [9, 0],
      ]);
      await you.sees([3, 1], 15);
      await you.keys('s');
      await you.drag([0, 0], [1, 1]);
      await you.keys('ArrowRight', 'ArrowRight');
      await you.reads('#held', '2 × 2, 2 cells');
    }

    await nudgeNextTo();
    await you.keys('Control+c');
    assert.match(await you.clipboard(), /Pos=2,0[^]*\no\$bo!/);
    assert.deepEqual(await you.edits(), []);
    await you.keys('Control+x');
    await stage.holds([[9, 0]]);

    await nudgeNextTo();
    await you.keys('Delete');
    await stage.holds([[9, 0]]);

    await nudgeNextTo();
    await you.keys('r');
    const filled = () =>
      you.page.evaluate(() => window.requests.find(({ type }) => type === 'fill'));
    assert.equal((await until(filled)).x, 2);
    await until(async () => (await stage.admin.request('edits')).edits[0].kind === 'fill');

    await nudgeNextTo();
    await you.press('Crop');
    await you.agree();
    await stage.holds([
      [2, 0],
      [3, 1],
    ]);
  },
);

scene('Cut takes just what it copied, though the board runs on meanwhile', async (stage) => {
  await stage.put(shape('ooo', 0, 1));
  const proxy = await stage.proxy();
  const you = await stage.visit({ port: proxy.port });
  await you.keys('s');
  await you.drag([0, 0], [2, 1]);
  await you.reads('#held', '3 cells');
  proxy.bytesPerSecond = 0;
  await stage.admin.request('step');
  await you.keys('Control+x');
  await stage.holds([[1, 2]]);
  proxy.bytesPerSecond = Infinity;
  await until(async () => /\no\$o!/.test(await you.clipboard()));
});

scene('a selection turns and flips in place, and is counted at any zoom', async (stage) => {
  await stage.put(shape('oooo o'));
  const you = await stage.visit();
  await you.keys('s');
  await you.drag([0, 0], [3, 1]);
  await you.reads('#held', '4 × 2, 5 cells');
  await you.press('Rotate right');
  await stage.holds(shape('oo .o .o .o', 1, -1));
  await you.reads('#held', '2 × 4, 5 cells');
  await you.keys('<', 'x', 'y');
  await stage.holds(shape('...o oooo'));
  await you.keys('Control+z');
  await stage.holds(shape('oooo ...o'));

  await stage.admin.request('load', { pattern: '#CXRLE Pos=0,0\n2o$obo$bo!' });
  await stage.admin.request('speed', { interval_ms: 0 });
  await stage.admin.request('start');
  await you.reads('#generation', /\d\d/);
  await you.sees([2, 1], 0);
  await you.keys('Escape');
  await you.drag([-1, -1], [3, 3]);
  await you.keys('y');
  await stage.holds(shape('.o o.o oo'));

  await stage.admin.request('stop');
  await you.look(0, 0, 0.125);
  await you.drag([-900, -900], [900, 900]);
  await you.reads('#held', /^1,\d+ × 1,\d+, 5 cells/);
  await you.keys('Control+c');
  await until(async () => /bo\$obo\$2o!/.test(await you.clipboard()));
  await you.keys('x', 'y', 'x', 'y', 'y');
  await until(async () => (await you.sent('set')) === 10);
  await until(async () => /\n2o\$obo\$bo!/.test((await stage.admin.request('export')).pattern));
});

scene(
  'by keyboard, Go to and paste use the caret, and Enter places after any button',
  async (stage) => {
    const you = await stage.visitAsAdmin();
    await you.hover([-9, -9]);
    await you.keys('Shift+ArrowRight', 'g');
    await you.type('Coordinates', '(10, 20)');
    await you.keys('t', 'Shift+ArrowDown', 'Shift+ArrowDown');
    await you.paste('3o!');
    await you.reads('#held', 'Pasted pattern');
    await you.button('Rotate right').focus();
    await you.keys('Enter', 'Enter');
    await stage.holds(shape('o o o o', 10, 20));

    await stage.admin.request('clear');
    await you.button('Patterns').focus();
    await you.keys('Enter');
    await you.type('Search', 'glider');
    await you.reads('#held', /^Glider$/);
    await you.keys('Enter');
    await stage.holds(shape(GLIDER, 9, 21));
    await settles(() => you.sent('start'), 0);
  },
);
