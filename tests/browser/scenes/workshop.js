// The sandbox, aiming, Identify and the guided try.
import assert from 'node:assert/strict';

import { THEMES } from '../../../web-client/model/themes.js';
import { GLIDER, PHONE, scene, shape } from '../scene.js';
import { settles } from '../visitor.js';

const isPrivate = (you) => you.reads('#board-title', 'Private sandbox');
const isShared = (you) => you.button('Back to the shared board').waitFor({ state: 'hidden' });
const sandboxes = ({ server }, count) => settles(() => server.metric('lifeboard_sandboxes'), count);

/** Waits until the sandbox has this generation and population. */
function counts(you, generation, population) {
  const read = () => you.page.locator('#generation, #population').allTextContents();
  return settles(read, [`${generation}`, `${population}`]);
}

/** Whether the corner has a pixel of this player's colour. */
function cornerShows({ page }, color) {
  const find = (hex) => {
    const canvas = document.querySelector('#corner canvas');
    const context = new OffscreenCanvas(canvas.width, canvas.height).getContext('2d');
    context.drawImage(canvas, 0, 0);
    const { data } = context.getImageData(0, 0, canvas.width, canvas.height);
    const [r, g, b] = hex.match(/\w\w/g).map((digits) => parseInt(digits, 16));
    return data.some((value, i) => value === r && data[i + 1] === g && data[i + 2] === b);
  };
  return page.evaluate(find, THEMES.light.colors[color]);
}

scene('a guest tries a selection in private, and brings a later generation back', async (stage) => {
  await stage.put([...shape(GLIDER), ...shape('oo oo', 12)]);
  const you = await stage.visit();
  await you.keys('s');
  await you.drag([-1, -1], [3, 3]);
  await you.twice(you.button('Try it in a sandbox'));
  await isPrivate(you);
  await counts(you, 0, 5);
  assert.equal(await you.sent('create_board'), 1);
  assert.equal(await you.button('Chat').count(), 0);
  await you.press('New game and rule');
  await you.button('Unbounded').waitFor();
  assert.equal(await you.page.getByLabel('For the public').count(), 0);
  await you.keys('Escape');

  const other = await stage.server.connect({ hello: { color: 7 } });
  await other.request('set', { alive: shape('oo oo', 8, 6) });
  await other.request('chat', { text: 'hello' });
  await settles(() => cornerShows(you, 7), true);
  await you.reads('#corner-unread', '1');

  await you.keys('Space', 'Space');
  await counts(you, 2, 5);
  await you.click([-8, 0]);
  await you.press('Reset');
  await you.reads('#notices', '1 later edit was made again');
  await counts(you, 0, 6);
  await you.keys('Control+z');
  await counts(you, 0, 5);

  // The scrubber runs ahead, previews the way back, and rewinds when it is let go.
  const { x, y, width, height } = await you.page.locator('#scrubber input').boundingBox();
  await you.page.mouse.move(x + width - 1, y + height / 2);
  await you.page.mouse.down();
  await counts(you, 100, 5);
  await you.page.mouse.move(x + width / 2, y + height / 2);
  await you.reads('#banner', 'Preview of generation 50');
  await you.page.mouse.up();
  await counts(you, 50, 5);

  await stage.admin.request('summon', { x: -27, y: -16, w: 54, h: 32 });
  await you.reads('#notices', 'is calling everyone');
  await you.press('Back to the shared board');
  await you.sees([12, 0], 15);
  await you.reads('#unread', '1');
  await you.keys('Escape', 'e');
  await counts(you, 50, 5);
  await you.press('Bring back');
  await you.type('Generation', '8');
  await you.reads('#held', 'From your sandbox');
  await you.keys('Enter');
  await stage.holds([...shape('oo oo', 12), ...shape(GLIDER, 2, 2), ...shape('oo oo', 8, 6)]);
});

scene('a viewer’s sandbox outlasts a reload and its own end, and can be kept', async (stage) => {
  await stage.put(shape('oo oo'));
  await stage.admin.request('access', { guests: 'viewer' });
  const you = await stage.visit();
  await you.press('Sandbox');
  await isPrivate(you);
  await you.click([5, 0]);
  await you.keys('Space');
  await counts(you, 1, 4);
  await you.page.reload();
  await isPrivate(you);
  await counts(you, 1, 4);

  const stored = () => JSON.parse(localStorage['lifeboard:/#sandbox']).current;
  const { board, token } = await you.page.evaluate(stored);
  await (await stage.server.connect({ board, token })).request('delete_board', {});
  await you.reads('#notices', 'made again from its start');
  await counts(you, 0, 5);
  await you.sees([0, 0], 0);
  await you.press('Bring back');
  await you.reads('#panel', 'you cannot place this there');
  await you.choose('Discard the sandbox');
  await isShared(you);
  await sandboxes(stage, 0);

  await stage.admin.request('access', { guests: 'editor' });
  await you.choose('Previous sandbox');
  await you.travel(() => you.press('Keep as a board'));
  await counts(you, 0, 5);
});

scene('an aimed glider shows its path, and waits for its phase until cancelled', async (stage) => {
  await stage.put(shape('ooo', 4, 5));
  await stage.admin.request('speed', { interval_ms: 60_000 });
  await stage.admin.request('start', {});
  const you = await stage.visit();
  await you.take('Glider');
  await you.hover([-3, -3]);
  await you.keys('q');
  await you.reads('#forecast', /Meets cells after \d+.*phase 1 of 2/s);
  await you.keys('0');
  await you.reads('#forecast', 'phase 2 of 2');
  await you.keys('Enter');
  await you.press('Cancel', '#banner');
  await you.reads('#notices', 'was not placed');

  await you.reads('#forecast', 'phase 2 of 2');
  await you.press('Place');
  await you.reads('#banner', 'Glider is waiting for its phase');
  await stage.admin.request('speed', { interval_ms: 50 });
  await you.page.locator('#banner').waitFor({ state: 'hidden' });
  const { edits } = await stage.admin.request('edits', {});
  assert.deepEqual([edits[0].kind, edits[0].generation % 2], ['paste', 1]);
});

scene(
  'Identify names what is pressed without editing it, and a census marks its rows',
  async (stage) => {
    const cells = [...shape(GLIDER, -12, -8), ...shape('oo oo', -9, 2), ...shape('oo oo', 2, 2)];
    await stage.put(cells);
    const you = await stage.visit();
    await you.choose('Identify');
    await you.click([-11, -8]);
    await you.reads('#panel', /Glider.*c\/4 diagonal.*xq4_153/s);
    assert.deepEqual(await you.edits(), []);

    const isMarked = (cell) => {
      const { x, y } = you.point(cell);
      const read = (at) =>
        document
          .querySelector('#board')
          .getContext('2d')
          .getImageData(...at, 1, 1).data[3];
      return you.page.evaluate(read, [x, y]).then(Boolean);
    };
    const marked = () =>
      Promise.all(
        [
          [-11, -7],
          [-9, 2],
          [2, 2],
        ].map(isMarked),
      );
    await you.press('Census');
    await you.use(you.page.locator('.objects button', { hasText: /Block.*× 2/s }));
    await settles(marked, [false, true, true]);
    await you.keys('Escape');
    await settles(marked, [false, false, false]);

    await you.paste('x = 3, y = 3\nb2o$2o$bo!');
    await you.reads('#held', 'Pasted');
    await you.keys('i');
    await you.reads('#panel', '1,103');
  },
);

scene('on a phone, what Identify names comes out from under its panel', async (stage) => {
  await stage.put(shape(GLIDER, 0, -3));
  const you = await stage.visitAsAdmin({ ...PHONE, reducedMotion: 'reduce' });
  await you.keys('i');
  await you.touch([[1, -1]]);
  await you.reads('#panel', 'xq4_153');
  const { y, height } = await you.page.locator('#panel').boundingBox();
  assert.ok(you.point([1, -2]).y < y + height, 'the panel has grown over where it was');
  await you.rest();
  assert.ok(you.point([1, -3]).y > y + height);
});

scene('a newcomer who may only watch takes the guided try by touch', async (stage) => {
  await stage.admin.request('clear', { rule: 'B2/S' });
  await stage.admin.request('access', { guests: 'viewer' });
  const you = await stage.visit({ ...PHONE, newcomer: true, reducedMotion: 'reduce' });
  // A tap would wait for the last to be no longer half of a double one.
  const tap = (name) => you.button(name, '#guide').dispatchEvent('click');
  await you.use(you.button('Guided try'), 'tap');
  for (const [before, after] of [
    [2, 0],
    [3, 2],
    [5, 4],
  ]) {
    await counts(you, 0, before);
    await tap('Step once');
    await counts(you, 1, after);
    await tap('Next');
  }
  for (const [rows, name] of [
    ['oo oo', 'Block'],
    ['. ooo', 'Blinker'],
    [GLIDER, 'Glider'],
  ]) {
    await tap('Hint');
    await you.reads('#guide', 'Press the marked cells');
    const stored = () => JSON.parse(sessionStorage['lifeboard:/#place']).pose;
    you.pose = await you.page.evaluate(stored);
    for (const cell of shape(rows))
      await you.page.touchscreen.tap(you.point(cell).x, you.point(cell).y);
    await you.reads('#guide.passed', name);
    await tap('Next');
  }
  await tap('To the board');
  await isShared(you);
  await sandboxes(stage, 0);
  await stage.holds([]);
});
