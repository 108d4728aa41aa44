// Rules other than Life: dying cells, hexagons, and the picker.
import assert from 'node:assert/strict';

import { until } from '../../support/process.js';
import { scene, shape } from '../scene.js';
import { settles } from '../visitor.js';

const cellsOnServer = async ({ admin }) =>
  (await admin.request('export')).pattern.trim().split('\n').at(-1);

scene('dying cells are faint at any zoom, and are copied, pasted and killed', async (stage) => {
  await stage.admin.request('clear', { rule: '/2/3' });
  await stage.admin.request('paste', { pattern: 'x = 2, y = 2, rule = /2/3\nAB$AB!', x: 0, y: 0 });
  const you = await stage.visit();
  await you.reads('#rule', 'Brian’s Brain');
  await you.sees([0, 0], 15);
  await you.sees([1, 0], 'faint');
  await you.look(0, 0, 4);
  await you.sees([1, 0], 'faint');
  await you.look(0, 0, 20);

  await you.keys('s');
  await you.drag([-2, -2], [3, 3]);
  await you.reads('#held', '4 cells');
  await you.keys('Control+c', 'v');
  await you.hover([5, 1]);
  await you.keys('Control+v');
  await you.reads('#held', 'Pasted');
  await you.keys('>', 'Enter');
  await settles(() => cellsOnServer(stage), 'AB2.2A$AB2.2B!');
  await you.click([1, 0]);
  await settles(() => cellsOnServer(stage), 'A3.2A$AB2.2B!');
});

scene(
  'with offset rows, clicks and strokes land on the hexagon that they are on',
  async (stage) => {
    await stage.admin.request('clear', { rule: 'B2/S34H' });
    const you = await stage.visit();
    you.hexagonal = true;
    await you.click([-12, -9]);
    await you.keys('d');
    await you.drag([6, 8], [7, 7]);
    await until(() => stage.admin.live.length === 4);
    assert.deepEqual(stage.admin.live[0], [-12, -9]);
    const color = await you.color();
    for (const scale of [20, 7, 4]) {
      await you.look(0, 0, scale);
      await you.sees([7, 7], color);
      await you.sees([-12, -9], color);
      await you.sees([-11, -10], null);
    }
    await you.choose('Draw as hexagons');
    you.hexagonal = false;
    await you.sees([-12, -9], color);
  },
);

scene('the picker keeps its list, boxes, text and grid in step', async (stage) => {
  const you = await stage.visitAsAdmin();
  const labelled = (label) => you.page.getByLabel(label, { exact: true });
  await you.press('New game and rule');
  const picture = () => you.page.locator('.details .film').evaluate((film) => film.toDataURL());
  const seen = new Set();
  await until(async () => seen.add(await picture()).size > 2, 'a running preview');

  await labelled('Born with 6').check();
  await you.reads('.rules [aria-pressed=true]', 'HighLife');
  await labelled('Rule').fill('B9');
  await you.reads('.details', 'A cell has at most 8 neighbours.');
  await labelled('Rule').fill('star wars:K30*,20');
  await you.reads('.details', 'Star Wars');
  assert.ok(await labelled('Survives with 5').isChecked());
  await labelled('Neighbours').selectOption('hexagonal');
  assert.equal(await labelled('Rule').inputValue(), '345/2/4H');
  await you.type('Shift', '1');
  await stage.is({ rule: '345/2/4H:K30*+1,20' });
  await you.reads('#notices', 'a Klein bottle of 30 × 20, shifted by 1');
});

scene('a rule that is set slowly closes no panel but its own', async (stage) => {
  const proxy = await stage.proxy();
  const you = await stage.visitAsAdmin({ port: proxy.port });
  await you.press('New game and rule');
  proxy.bytesPerSecond = 0;
  await you.type('Rule', 'HighLife');
  await you.press('Chat');
  proxy.bytesPerSecond = Infinity;
  await you.reads('#rule', 'HighLife');
  await you.type('Message', 'still open');
  await you.reads('.log', 'still open');
});

scene('a pattern whose states the board lacks opens as a new board', async (stage) => {
  await stage.put(shape('oo oo'));
  const you = await stage.visit();
  await you.take('Butterfly');
  await you.reads('#rule-warning', 'Made for Brian’s Brain');
  await you.click([-9, -5]);
  await you.reads('#notices', 'dying cells');
  await you.travel(() => you.press('Open as a new board', '#notices'));
  await you.reads('#rule', 'Brian’s Brain');
  await you.reads('#population', '6');
  await you.keys('Escape', 'l');
  await you.reads('#content h3:first-child', 'For Brian’s Brain');
});
