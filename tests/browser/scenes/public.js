// A public board: its owner's settings, a guest's budget, moderators, seasons and sharing.
import assert from 'node:assert/strict';
import { readFile } from 'node:fs/promises';

import { pageUrl } from '../chromium.js';
import { GLIDER, scene, shape } from '../scene.js';
import { settles } from '../visitor.js';
import { CONNECTION_FAILED } from './connection.js';

const DAY_MS = 86_400_000;

/** The file that pressing a button downloads. */
async function downloaded(you, name) {
  const [download] = await Promise.all([
    you.page.waitForEvent('download'),
    you.use(you.page.getByRole('button', { name })),
  ]);
  return readFile(await download.path());
}

scene('an owner sets the rules, the home, the arena and a wall', async (stage) => {
  await stage.put([
    [0, 0],
    [20, 0],
  ]);
  const you = await stage.visitAsAdmin();
  await you.keys('s');
  await you.drag([-9, -5], [0, 4]);
  await you.press('Lock');
  await you.press('Make it a wall');
  const area = { x: -9, y: -5, w: 10, h: 10 };
  await stage.is({ locks: [{ id: 2, ...area, wall: true }] });

  await you.choose('Public board');
  await you.press('Set the home');
  await you.press('Set the arena');
  await you.agree();
  await stage.holds([[0, 0]]);

  const { settings } = stage.admin.status;
  await you.page.getByLabel('Each player’s budget, in cells').fill('1,500');
  // What the owner has not touched follows the board, and is not sent back.
  await stage.admin.request('configure', { max_edit_cells: 7 });
  await you.type('A season lasts', '1.5');
  await stage.is({
    home: area,
    arena: area,
    settings: { ...settings, budget_cells: 1500, max_edit_cells: 7, season_ms: 1.5 * DAY_MS },
  });
  await you.type('Lines of chat for latecomers', '101');
  await you.reads('#notices', 'up to 100 lines');

  await you.press('New game and rule');
  await you.page.getByLabel('For the public').check();
  await you.press('Unbounded');
  await you.agree();
  await settles(() => stage.admin.status.settings.protect_colors, true);
});

scene('a setting that is typed while another is being saved is kept', async (stage) => {
  const proxy = await stage.proxy();
  const you = await stage.visitAsAdmin({ port: proxy.port });
  await you.choose('Public board');
  proxy.bytesPerSecond = 0;
  await you.type('A season lasts', '2');
  const lines = you.page.getByLabel('Lines of chat for latecomers');
  await lines.fill('20');
  proxy.bytesPerSecond = Infinity;
  await you.reads('#notices', 'The settings are saved');
  assert.equal(await lines.inputValue(), '20');
  await you.reads('#panel', 'not saved yet');
});

scene('a guest lands on the home, and keeps a stroke that the budget refuses', async (stage) => {
  await stage.admin.request('home', { x: 490, y: 495, w: 20, h: 10 });
  await stage.admin.request('configure', { budget_cells: 6, budget_refill_ms: DAY_MS });
  const you = await stage.visit({ pose: null });
  assert.deepEqual(await you.rest(), { x: 500, y: 500, scale: 20 });
  await you.reads('#budget', 'Budget: 6 cells');

  await you.keys('d');
  await you.drag([490, 497], [493, 497]);
  await you.reads('#budget', '2 of 6 cells, full in 16 hours');
  await you.drag([500, 501], [502, 501]);
  await you.reads('#notices', 'enough in 4 hours. Your stroke is kept as a draft.');
  await you.reads('#cost', 'covers it in 4 hours');
  await you.sees([501, 501], null);

  await stage.admin.request('configure', { budget_cells: 0 });
  await you.page.locator('#budget').waitFor({ state: 'hidden' });
  await you.keys('Enter');
  await you.sees([501, 501], await you.color());
  await you.look(0, 0, 8);
  await you.press('Home');
  assert.equal((await you.rest()).x, 500);
});

scene('a moderator who may only watch removes chat, and bans and reverts', async (stage) => {
  await stage.admin.request('configure', { recent_chat: 10 });
  const { token } = await stage.admin.request('invite', { role: 'viewer', moderator: true });
  const vandal = await stage.server.connect({ hello: { name: 'vandal' } });
  await vandal.request('toggle', { x: 0, y: 0 });
  await stage.admin.request('chat', { text: 'welcome' });
  for (const text of ['rude', 'ruder', 'rudest']) await vandal.request('chat', { text });

  const you = await stage.visit({ token });
  assert.equal(await you.page.locator('#unread').textContent(), '');
  await you.keys('c');
  const lines = () => you.page.locator('.log .chat-line > :last-child').allTextContents();
  await you.use(you.button('Moderate vandal’s line').nth(1));
  await you.keys('Enter');
  await settles(lines, ['welcome', 'rude', 'rudest']);
  await you.use(you.button('Moderate vandal’s line').first());
  await you.press('Remove all theirs');
  await settles(lines, ['welcome']);

  await you.press('Menu');
  assert.equal(await you.page.getByRole('button', { name: /Access|Public|New game/ }).count(), 0);
  await you.press('Moderation');
  await you.press('Who edited what is in view?');
  await you.press('Ban and revert');
  await you.reads('#panel', 'This takes back 1 edit by vandal');
  await you.press('Ban and revert');
  await stage.holds([]);
  assert.equal((await stage.admin.request('bans', {})).bans.length, 1);
});

scene('a season that is ended leads to its archive, which nobody can edit', async (stage) => {
  await stage.admin.request('configure', { season_ms: 3 * DAY_MS });
  const red = await stage.server.connect({ hello: { color: 2 } });
  await red.request('set', { alive: shape('oo oo') });
  const you = await stage.visitAsAdmin();
  await you.reads('#season', 'Season 1: 3 days left');
  await you.choose('Public board');
  await you.press('End season now');
  await you.twice(you.page.locator('#agree'));
  await you.press('Standings', '#notices');
  await you.reads('.past li', 'Red won with 4 cells');
  assert.equal(await you.sent('end_season'), 1);

  await you.travel(() => you.use(you.page.getByRole('link', { name: 'Open season 1' })));
  await you.reads('#banner', 'archive of season 1');
  await you.reads('#panel', 'Red won with 4 cells');
  assert.equal(await you.page.getByRole('button', { name: /Draw|Start|Undo/ }).count(), 0);
  await you.keys('t');
  await you.reads('#notices', 'An archive cannot be changed');
  await you.travel(() => you.press('Back to the live board'));
  await you.reads('#season', 'Season 2');
});

scene('the past seasons are listed though the connection drops on the way', async (stage) => {
  stage.tolerated = CONNECTION_FAILED;
  await stage.admin.request('end_season', {});
  const proxy = await stage.proxy();
  const you = await stage.visit({ port: proxy.port });
  proxy.deafen();
  await you.press('Standings');
  await settles(() => you.sent('seasons'), 1);
  proxy.cut();
  await you.reads('.past li', 'Season 1');
});

scene('the owner of a private board can open its archive, and delete it', async (stage) => {
  const { token } = await stage.admin.request('create_board', { name: 'club' });
  const owner = await stage.server.connect({ board: 'club', token });
  await owner.request('access', { guests: 'none' });
  await owner.request('end_season', {});
  const club = `${pageUrl(stage.server.port)}b/club/`;
  const you = await stage.follow(`${club}#token=${token}`);
  await you.press('Standings');
  await you.travel(() => you.use(you.page.getByRole('link', { name: 'Open season 1' })));
  const stored = await you.page.evaluate(() => Object.values(localStorage));
  assert.equal(stored.filter((each) => each.includes(token)).length, 1);

  await you.choose('Delete this archive');
  assert.equal(await you.travel(() => you.agree()), club);
  await you.reads('body[data-role=owner]', '');
  assert.equal((await owner.request('seasons', {})).seasons[0].board, null);
});

scene('Share has a picture, a snippet and a timelapse, right under a sub-path', async (stage) => {
  await stage.put(shape(GLIDER));
  await stage.admin.request('step', { generations: 8 });
  await stage.admin.request('describe_board', { title: '"><b>' });
  await stage.admin.request('access', { guests: 'none' });
  const root = await stage.underPath('/life/');
  const you = await stage.follow(`${root}#token=${stage.server.token}&x=0&y=0&zoom=20`);
  you.pose = { x: 0, y: 0, scale: 20 };
  await you.ready();
  await you.keys('s');
  await you.drag([-2, -2], [7, 5]);
  await you.press('Share');
  await you.reads('#panel .warning:visible', 'private');
  assert.match(
    await you.page.getByLabel('Snippet', { exact: true }).inputValue(),
    RegExp(
      `^<iframe src="${root}embed\\?x=-2&amp;y=-2&amp;w=10&amp;h=8" title="[^"<>]+" [^<>]+></iframe>$`,
    ),
  );
  assert.equal((await downloaded(you, 'Download the picture')).toString('latin1', 1, 4), 'PNG');

  await you.press('Make a timelapse…');
  await you.twice(you.button('Make the timelapse'));
  await settles(
    () => you.page.locator('.result img').evaluate((image) => image.naturalWidth > 0),
    true,
  );
  assert.equal((await downloaded(you, /Download the GIF/)).toString('latin1', 0, 6), 'GIF89a');
  assert.equal(await you.sent('timelapse'), 1);
});
