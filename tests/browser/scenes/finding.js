// Finding one's way: the address, Go to, Fit and the minimap.
import assert from 'node:assert/strict';

import { until } from '../../support/process.js';
import { GLIDER, PHONE, scene, shape } from '../scene.js';
import { settles } from '../visitor.js';

/** Runs in the page. Gives the pixels of a canvas that pass for ink, as [x, y] in the window. */
function inkOf(canvas) {
  const { width, height } = canvas;
  const context = new OffscreenCanvas(width, height).getContext('2d');
  context.drawImage(canvas, 0, 0);
  const { data } = context.getImageData(0, 0, width, height);
  const { left, top } = canvas.getBoundingClientRect();
  const found = [];
  for (let i = 0; i < data.length; i += 4) {
    const isGrey = data[i + 3] === 255 && Math.abs(data[i] - data[i + 2]) < 20;
    if (isGrey) found.push([left + ((i / 4) % width), top + Math.floor(i / 4 / width)]);
  }
  return found;
}

scene(
  'the address keeps the view exactly through a reload, and a shared link rounds it',
  async (stage) => {
    const you = await stage.visit({ pose: { x: 1e9 + 1 / 3, y: -0.001, scale: 1 / 128 } });
    await you.keys('[');
    const hash = `#x=${1e9 + 1 / 3}&y=-0.001&zoom=0.00390625`;
    await settles(() => you.page.evaluate(() => location.hash), hash);
    await you.page.reload();
    await you.ready();
    await you.press('Share');
    assert.equal(await you.page.evaluate(() => location.hash), hash);
    const link = you.page.getByLabel('Link', { exact: true });
    const shared = async () => new URL(await link.inputValue()).hash;
    assert.equal(await shared(), '#x=1000000000&y=0&zoom=0.003906');
    const level = () => window.requests.findLast(({ type }) => type === 'pan').level;
    assert.equal(await you.page.evaluate(level), 8);

    await you.keys('Escape');
    await you.look(13 / 6, -1 / 3, 20);
    await you.press('Share');
    assert.equal(await shared(), '#x=2.17&y=-0.33&zoom=20');

    await you.keys('Escape', 'g');
    await you.type('Coordinates', '50,000, 25,000');
    await you.reads('#coordinates', '50000, 25000');
  },
);

scene('Fit keeps lone, far patterns in sight, clear of the bars and the minimap', async (stage) => {
  const you = await stage.visitAsAdmin();
  for (const [width, height] of [
    [1100, 640],
    [844, 390],
    [390, 780],
  ]) {
    await you.page.setViewportSize({ width, height });
    await stage.admin.request('clear');
    for (const [x, y] of [
      [0, 0],
      [1, 0],
      [0, 1],
      [1, 1],
    ]) {
      await stage.put(shape(GLIDER, x * width * 1000, y * height * 1000));
    }
    await you.look(0, 0, 20);
    await you.keys('f');
    await until(async () => (await you.rest()).scale < 1);
    const ink = await until(async () => {
      const found = await you.page.locator('#cells').evaluate(inkOf);
      return found.length >= 4 * 16 && found.length < 400 && found;
    });
    // The notice of the new game passes, so Fit takes no account of it.
    await you.page.locator('#notices').evaluate((list) => list.replaceChildren());
    const covered = (points) =>
      points.filter((point) => document.elementFromPoint(...point).id !== 'board');
    assert.deepEqual(await you.page.evaluate(covered, ink), [], `${width} x ${height}`);
  }
});

scene(
  'the minimap shows a stopped board, and a press on it lands on the nearest life',
  async (stage) => {
    await stage.put(shape(GLIDER, -7_654_321, 0));
    await stage.admin.request('fill', { x: 5e6, y: 0, w: 40, h: 40 });
    const you = await stage.visit(PHONE);
    await you.choose('Minimap');
    await you.press('Close');
    const minimap = you.page.locator('#minimap');
    await until(async () => (await minimap.evaluate(inkOf)).length >= 8);

    await minimap.tap({ position: { x: 30, y: 15 } });
    await until(async () => (await you.rest()).x < 0);
    await you.sees([-7_654_320, 0], 15);
    assert.ok(Math.abs(you.pose.x + 7_654_320) < 3);
  },
);
