// The page says what happened, in a player's words.
import assert from 'node:assert/strict';

import { GLIDER, scene, shape } from '../scene.js';

scene(
  'Search ranks names first, needs no apostrophes, and takes a pasted pattern',
  async (stage) => {
    const you = await stage.visit();
    for (const [query, name] of [
      ['glider', /^Glider$/],
      ["kok's", 'Kok’s galaxy'],
      ['xs6_696', 'Pasted pattern'],
    ]) {
      await you.keys('l');
      await you.type('Search', query);
      await you.reads('#held', name);
      await you.keys('Escape');
    }
    await you.setClipboard('x = 3, y = 3, rule = B3/S23\nbo$2bo$3o!');
    await you.hover([1, 1]);
    await you.keys('l', 'Control+v');
    await you.reads('#held', 'Pasted pattern');
    await you.keys('Enter');
    await stage.holds(shape(GLIDER));
  },
);

scene(
  'rule and grid are set apart, Classic is Life, and everyone is told of a change',
  async (stage) => {
    await stage.admin.request('clear', { rule: 'B36/S23' });
    const [you, guest] = [await stage.visitAsAdmin(), await stage.visit()];
    await guest.reads('#rule', 'HighLife');
    async function openPanel() {
      await you.page.locator('#panel').waitFor({ state: 'hidden' });
      await you.press('New game and rule');
    }
    await openPanel();
    await you.press('Classic, 50 × 50');
    await you.agree();
    await stage.is({ rule: 'B3/S23:P50,50' });
    await guest.reads(
      '#notices',
      'The rule is now Life (B3/S23). The board is now a bounded grid of 50 × 50.',
    );
    assert.equal(await guest.page.isVisible('#rule'), false);

    for (const [name, rule] of [
      ['Seeds', 'B2/S:P50,50'],
      ['Life', 'B3/S23:P50,50'],
    ]) {
      await openPanel();
      await you.type('Rule', name);
      await stage.is({ rule });
    }
    await openPanel();
    await you.page.getByLabel('Grid', { exact: true }).selectOption('Torus');
    await you.type('Width', '80');
    await stage.is({ rule: 'B3/S23:T80,50' });

    await openPanel();
    const [chooser] = await Promise.all([
      you.page.waitForEvent('filechooser'),
      you.press('Load a file…'),
    ]);
    await chooser.setFiles({
      name: 'a.rle',
      mimeType: 'text/plain',
      buffer: Buffer.from('x = 3, y = 3, rule = B3/S23\n3o$'),
    });
    await you.agree();
    await you.reads('#notices', 'The board is now unbounded.');
    await you.reads('#notices', 'cut short');
    assert.doesNotMatch(await you.page.textContent('#notices'), /:T80|had a grid/);
  },
);

scene('a far guest is brought to a new bounded game, and is told of a long jump', async (stage) => {
  const you = await stage.visit({ pose: { x: 1e6, y: 0, scale: 20 } });
  await stage.admin.request('load', {
    pattern: '#CXRLE Pos=0,0\nx = 3, y = 3, rule = B3/S23:T64,64\nbo$2bo$3o!',
  });
  await you.page.waitForURL(/#x=-?\d{1,2}[.&]/);
  await you.rest();
  await you.sees([1, 0], 0);

  const jump = stage.admin.request('step', { generations: 1e12 });
  await you.reads('#banner', 'jumping ahead');
  await stage.admin.request('stop');
  await jump;
  await you.reads('#banner', 'Stopped until');
});

scene('a refusal names no field, flag or byte, and says who can do more', async (stage) => {
  const [you, admin] = [await stage.visit(), await stage.visitAsAdmin()];
  async function drop({ page }, text) {
    const transfer = (content) => {
      const data = new DataTransfer();
      data.items.add(new File([content], 'large.rle'));
      return data;
    };
    await page.dispatchEvent('#board', 'drop', {
      dataTransfer: await page.evaluateHandle(transfer, text),
    });
  }
  async function isTold(visitor, text) {
    await visitor.reads('#notices', text);
    assert.doesNotMatch(await visitor.page.textContent('#notices'), /_|--|seq|byte|KiB|chunk/);
    await visitor.page.locator('#notices').evaluate((list) => list.replaceChildren());
  }

  for (const large of ['900000o!', `${'bo'.repeat(450_000)}!`, `${'bo'.repeat(600_000)}!`]) {
    await drop(you, large);
    await isTold(you, 'too large for you to place. An admin can');
  }
  await drop(admin, '900000o!');
  await admin.reads('#held', '900,000 cells');
  await drop(admin, '900000000o!');
  await isTold(admin, 'Load as a new game');

  await you.look(0, 0, 0.25);
  await you.keys('s');
  await you.drag([-900, -500], [900, 500]);
  await you.keys('r');
  await isTold(you, 'too much for one edit');
  await you.keys('Control+z');
  await isTold(you, 'There is nothing to undo');
  await you.keys('c');
  for (let i = 0; i < 12; i++) await you.type('Message', 'again');
  await isTold(you, /Try again in \d seconds?/);
});
