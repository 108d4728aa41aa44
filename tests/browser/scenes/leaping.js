// Going far: speeds in powers of two, distant generations, and patterns too large to list.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';

import { toRle } from '../../../web-client/model/shapes.js';
import { GOSPER_GUN } from '../../../web-client/model/showpieces.js';
import { until } from '../../support/process.js';
import { scene, shape } from '../scene.js';

/** A macrocell file of a square that is 2^level cells across, with a block in every 8 x 8. */
function blocks(level) {
  const nodes = Array.from({ length: level - 3 }, (_, i) => `${i + 4}${` ${i + 1}`.repeat(4)}`);
  return ['[M2]', '#R B3/S23', '**$**$', ...nodes, ''].join('\n');
}

scene('an operator leaps ahead and back, and lets the board speed up', async (stage) => {
  await stage.admin.request('load', { pattern: toRle(shape(GOSPER_GUN), 'B3/S23') });
  const you = await stage.visitAsAdmin();
  await you.keys('j');
  await you.type('Generation', '2^30');
  await you.reads('#generation', /^1.07B$/);
  assert.equal(await you.page.getAttribute('#population', 'title'), '178,957,021');
  await you.type('Generation', '1,000,000');
  await you.agree();
  await you.reads('#generation', /^1,000,000$/);

  await stage.admin.request('speed', { interval_ms: 25, generations_per_tick: 2 ** 20 });
  await you.press('Speed');
  await you.press('Faster');
  await you.reads('#panel', '2^21 generations a tick');
  const tick = you.page.getByLabel('Milliseconds a tick');
  await tick.fill('77');
  await stage.admin.request('describe_board', { title: 'News' });
  await you.reads('#board-title', 'News');
  assert.equal(await tick.inputValue(), '77');
  await you.keys('Escape', 'a');
  await until(() => stage.admin.status.generations_per_tick > 2 ** 22);
  await you.press('Hold this speed');
  await you.page.locator('#banner').waitFor({ state: 'hidden' });
  await stage.is({ running: true });
});

scene('a pattern of 10^13 cells is placed, fitted, downloaded and taken back', async (stage) => {
  const you = await stage.visit();
  await you.paste(blocks(24));
  await you.reads('#held', '17.6T cells');
  assert.ok(await you.button('Rotate right').isHidden());
  await you.keys('Enter');
  await you.reads('#population', /^17.6T$/);
  await you.keys('f');
  const { x, y } = await you.rest();
  await you.sees([x, y], await you.color());

  await you.choose('Download the board');
  const [download] = await Promise.all([
    you.page.waitForEvent('download'),
    you.press('Download as macrocell'),
  ]);
  assert.equal(download.suggestedFilename(), 'board.mc');
  assert.match(readFileSync(await download.path(), 'utf8'), /^\[M2\]/);
  await you.keys('Escape', 'Control+z');
  await you.reads('#population', /^0$/);
});
