// Running the board: signing in, time, new games, history and saves.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';

import { until } from '../../support/process.js';
import { GLIDER, scene, shape } from '../scene.js';

scene(
  'a guest is told how to sign in, and the token is remembered until Sign out',
  async (stage) => {
    const you = await stage.visit();
    await you.keys('Enter');
    await you.reads('#notices', 'Only operators can do that');
    await you.press('Sign in', '#banner');
    await you.type('Token or link', 'a guess');
    await you.reads('#notices', 'Could not sign in');
    await you.type('Token or link', stage.server.adminLink);
    await you.page.locator('#transport').waitFor();

    await you.page.reload();
    await you.page.locator('#transport').waitFor();
    await you.choose('Sign out');
    await you.page.locator('#transport').waitFor({ state: 'hidden' });
    assert.ok(
      !(await you.page.evaluate(() => JSON.stringify(localStorage))).includes(stage.server.token),
    );
  },
);

scene('an operator runs, steps, steps back, resets and changes speed', async (stage) => {
  const { token } = await stage.admin.request('invite', { role: 'operator' });
  await stage.put(shape(GLIDER));
  const you = await stage.visit({ token });
  await you.press('Step');
  await you.keys('Space');
  await you.reads('#generation', /^2$/);
  await you.press('Step back');
  await stage.holds(shape('o.o .oo .o', 0, 1));

  await you.keys('+');
  await you.reads('#speed', '10/s');
  await stage.is({ interval_ms: 100 });
  await you.keys('-');
  await stage.is({ interval_ms: 250 });
  await you.keys('Enter');
  await you.reads('#generation', /^[3-9]/);
  await you.keys('Enter');
  await stage.is({ running: false });
  await you.press('Reset to the last edit');
  await you.agree();
  await stage.holds(shape(GLIDER));
  await you.sees([1, 0], 15);
});

scene('a long request shows its progress, and can be cancelled', async (stage) => {
  await stage.admin.request('clear', { rule: 'B3/S23:T256,256' });
  await stage.put(shape(GLIDER));
  const you = await stage.visitAsAdmin();
  await you.press('Speed');
  await you.type('Generations to step', '1000000000');
  await until(() => you.page.locator('progress').evaluate((bar) => bar.value > 0));
  await you.press('Cancel', '#progress');
  await you.page.locator('#progress').waitFor({ state: 'hidden' });
  assert.ok((await stage.admin.request('sync')).generation < 1e9);
});

scene(
  'an admin starts new games, changes the rule, loads, saves, restores and downloads',
  async (stage) => {
    const you = await stage.visitAsAdmin();
    for (const [name, rule] of [
      ['Classic, 50 × 50', 'B3/S23:P50,50'],
      ['Torus, 256 × 256', 'B3/S23:T256,256'],
      ['Unbounded', 'B3/S23'],
    ]) {
      await you.press('New game and rule');
      await you.press(name);
      await you.agree();
      await stage.is({ rule });
      await you.page.locator('#panel').waitFor({ state: 'hidden' });
    }
    await you.press('New game and rule');
    await you.type('Rule', 'B9');
    await you.page.locator('#notices .error').waitFor();
    await you.type('Rule', 'HighLife');
    await stage.is({ rule: 'B36/S23' });

    await you.page.locator('#panel').waitFor({ state: 'hidden' });
    await you.press('New game and rule');
    const [chooser] = await Promise.all([
      you.page.waitForEvent('filechooser'),
      you.press('Load a file…'),
    ]);
    const buffer = Buffer.from('#CXRLE Pos=40,40\nx = 3, y = 3, rule = B3/S23\nbo$2bo$3o!');
    await chooser.setFiles({ name: 'glider.rle', mimeType: 'text/plain', buffer });
    await you.agree();
    await stage.holds(shape(GLIDER, 40, 40));
    await you.page.locator('#panel').waitFor({ state: 'hidden' });
    await until(async () => (await you.rest()).x === 41.5);
    await you.sees([41, 40], 0);

    await you.press('History');
    await you.type('Name', 'mine');
    await you.reads('#panel li', 'mine');
    await stage.admin.request('clear');
    await you.press('Restore', '#panel li:has-text("mine")');
    await you.agree();
    await stage.holds(shape(GLIDER, 40, 40));
    await you.press('Delete', '#panel li:has-text("mine")');
    await you.agree();
    await until(
      async () => !(await stage.admin.request('saves')).saves.some(({ name }) => name === 'mine'),
    );

    const [download] = await Promise.all([
      you.page.waitForEvent('download'),
      you.choose('Download the board'),
    ]);
    assert.match(readFileSync(await download.path(), 'utf8'), /Pos=40,40[^]*bo\$2bo\$3o!/);
  },
);

scene('a file that was cut short is loaded, with the server’s warning', async (stage) => {
  const pattern = 'x = 3, y = 3\nbo$2bo$';
  const { warning } = await stage.admin.request('parse', { pattern });
  assert.ok(warning);
  await stage.put([[0, 0]]);
  const you = await stage.visitAsAdmin();
  await you.press('New game and rule');
  const [chooser] = await Promise.all([
    you.page.waitForEvent('filechooser'),
    you.press('Load a file…'),
  ]);
  await chooser.setFiles({ name: 'cut.rle', mimeType: 'text/plain', buffer: Buffer.from(pattern) });
  await you.agree();
  await you.reads('#population', /^2$/);
  await you.reads('#notices', 'You loaded a new game');
  await you.reads('#notices', warning);
});

scene(
  'at the memory limit the board says why it stopped, and a rewind or a crop is the way out',
  async (stage) => {
    const { admin } = stage;
    await admin.request('pan', { x: 1e9, y: 0, w: 1, h: 1 });
    // It grows chaotically, so that no engine can keep it small.
    await admin.request('load', { pattern: 'x = 4, y = 3, rule = B2/S\n2o$3bo$bo!' });
    await admin.request('speed', { interval_ms: 0 });
    const you = await stage.visitAsAdmin();
    const banner = you.page.locator('#banner');
    async function fillUp() {
      await admin.request('start');
      await you.reads('#banner.error', 'memory limit');
    }

    await fillUp();
    await you.press('History', '#banner');
    await you.page.getByRole('slider').press('Home');
    await you.press('Rewind');
    await you.agree();
    await banner.waitFor({ state: 'hidden' });
    await you.reads('#population', /^4$/);

    await you.keys('Escape');
    await fillUp();
    await you.keys('s');
    await you.drag([0, 0], [2, 2]);
    await you.press('Crop');
    await you.agree();
    await banner.waitFor({ state: 'hidden' });
    await you.reads('#population', /^\d$/);
    await admin.request('step');
  },
  ['--max-memory', '1M'],
);
