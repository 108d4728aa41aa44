// Many boards: making, finding and deleting them, and handing one out to a class.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';

import { connect } from '../../support/client.js';
import { until } from '../../support/process.js';
import { pageUrl } from '../chromium.js';
import { GLIDER, PHONE, scene, shape } from '../scene.js';
import { settles } from '../visitor.js';

const NOT_FOUND = /status of 404/;
const GLIDER_RLE = 'bo$2bo$3o!';
const MARKUP = '<b>Guns</b> & more';

const roleOf = ({ page }) => page.getAttribute('body', 'data-role');
const card = ({ page }, title) => page.locator('.cards li').filter({ hasText: title });
const tokensSent = ({ page }) =>
  page.evaluate(() => window.requests.flatMap(({ token }) => token ?? []));

scene('a guest makes, lists, copies and deletes boards, under a sub-path', async (stage) => {
  stage.tolerated = NOT_FOUND;
  const root = await stage.underPath('/games/life/');
  const { token: invite } = await stage.admin.request('invite', { role: 'editor' });
  const you = await stage.follow(`${root}#token=${invite}`);
  await you.press('Got it');
  await you.press('People');
  await you.type('Your name', 'Ada');
  await you.reads('#avatars', 'A');
  const color = await you.color();

  await you.press('Boards');
  const first = await you.travel(() =>
    you.type('Pattern text', GLIDER_RLE).then(() => you.press('Create')),
  );
  assert.match(first, /\/games\/life\/b\/\w+\/$/);
  await you.reads('#population', /^5$/);
  const keep = await you.page.getByLabel('Link to keep').inputValue();
  assert.equal(await you.page.getByLabel('Link', { exact: true }).inputValue(), first);
  assert.deepEqual(await tokensSent(you), [keep.replace(`${first}#token=`, '')]);
  await you.type('Title', MARKUP);
  await you.page.getByLabel('List in the gallery').check();
  await you.reads('#board-title', MARKUP);
  assert.deepEqual(
    [await roleOf(you), await you.name(), await you.color()],
    ['owner', 'Ada', color],
  );
  await you.press('Step');
  await you.reads('#generation', /^1$/);

  await you.press('Menu');
  const pressTwice = (button) => [button.click(), button.click()];
  await you.travel(() => you.button('Make a copy', '#panel').evaluate(pressTwice));
  await you.reads('#board-title', `Copy of ${MARKUP}`);
  await you.reads('#generation', /^1$/);
  assert.equal((await stage.admin.request('boards')).total, 2);

  const other = await stage.follow(`${root}#x=0&y=0`, PHONE);
  await other.press('Got it');
  await other.press('Boards');
  await other.reads('.cards li', '5 cells');
  assert.deepEqual(await other.page.locator('.cards bdi').allTextContents(), [MARKUP]);
  assert.equal(await other.travel(() => card(other, MARKUP).locator('a').tap()), first);
  assert.equal(await roleOf(other), 'editor');

  await you.press('Boards');
  await you.travel(() => you.page.getByTitle(MARKUP, { exact: true }).click());
  await you.choose('This board');
  await you.press('Delete this board');
  assert.equal(await you.travel(() => you.agree()), root);
  await other.reads('#banner', 'This board has been deleted');
  await other.travel(() => other.press('Main board', '#banner'));
  await other.press('Boards');
  await other.reads('.cards li', 'No longer exists');
  await other.press('Forget');
  await other.page.locator('.cards li[inert]').waitFor();
  assert.deepEqual([you.refusals, other.refusals], [[], []]);
});

scene(
  'the admin runs every board, and a guest is offered no board that would be refused',
  async (stage) => {
    const guest = await stage.visit(PHONE);
    await settles(() => guest.sent('boards'), 1);
    await guest.press('Menu');
    await guest.button('Keys').waitFor();
    assert.equal(await guest.page.getByRole('button', { name: /Boards|copy/ }).count(), 0);

    await stage.admin.request('create_board', { name: 'shut', guests: 'none', pattern: '3o!' });
    await stage.admin.request('create_board', { name: 'full', pattern: GLIDER_RLE });
    const you = await stage.visitAsAdmin();
    await you.press('Boards');
    await you.press('All');
    await you.page.getByLabel('Sort by').selectOption('Most cells');
    await settles(() => you.page.locator('.cards bdi').allTextContents(), ['full', 'shut']);
    await you.use(card(you, 'full').getByRole('button', { name: 'Delete' }));
    await you.agree();
    await until(async () => (await stage.admin.request('boards')).total === 1);

    await you.travel(() => card(you, 'shut').locator('a').click());
    assert.equal(await roleOf(you), 'admin');
    await you.choose('Sign out');
    await you.reads('#banner', 'private');
    const stored = await you.page.evaluate(() => JSON.stringify(localStorage));
    assert.ok(!stored.includes(stage.server.token));
  },
  ['--board-creators', 'admin'],
);

scene('a class takes copies, and its teacher opens, shows and downloads them', async (stage) => {
  const { token } = await stage.admin.request('create_board', {
    name: 'lesson',
    pattern: GLIDER_RLE,
  });
  const link = `${pageUrl(stage.server.port)}b/lesson/`;
  const teacher = await stage.follow(`${link}#token=${token}`);
  await teacher.ready();
  await teacher.choose('This board');
  await teacher.page.getByLabel('Hand out to a class').check();
  await teacher.press('Open the wall');

  const pupil = await stage.follow(link, PHONE);
  const own = await pupil.travel(() => pupil.type('Your name', 'Zoë'));
  await pupil.press('Step');
  await pupil.reads('#generation', /^1$/);
  await pupil.page.goto(link, { waitUntil: 'commit' });
  await pupil.page.waitForURL((url) => url.href.startsWith(own));
  await pupil.ready();

  const classmate = await connect(stage.server.socketUrl.replace(/ws$/, 'b/lesson/ws'));
  await classmate.request('take_copy', { key: 'the key of a classmate', name: '../Bo' });
  classmate.drop();
  await pupil.travel(() => teacher.press('Show', 'li:has-text("../Bo")'));
  await pupil.reads('#banner', 'is showing ../Bo’s board');
  assert.equal(await roleOf(pupil), 'viewer');
  assert.equal(await pupil.travel(() => teacher.press('End')), own);

  const [download] = await Promise.all([
    teacher.page.waitForEvent('download'),
    teacher.press('Download all'),
  ]);
  const archive = readFileSync(await download.path(), 'utf8');
  assert.match(archive, /Bo\.rle#CXRLE[^!]*bo\$2bo\$3o!/);
  assert.match(archive, /Zoë\.rle#CXRLE[^!]*Gen=1/);
  assert.equal(await teacher.page.locator('.cards li').count(), 2);

  assert.equal(await teacher.travel(() => card(teacher, 'Zoë').locator('a').click()), own);
  await teacher.press('Step');
  await pupil.reads('#generation', /^2$/);

  const desks = await stage.server.connect({ board: 'lesson' });
  for (const name of ['Desk 10', 'Desk 2']) {
    await desks.request('take_copy', { key: `the key of ${name}`, name });
  }
  await teacher.travel(() => teacher.press('Back to the wall'));
  const names = () => teacher.page.locator('.cards bdi').allTextContents();
  await settles(names, ['../Bo', 'Desk 2', 'Desk 10', 'Zoë']);
});

scene(
  'a selection becomes a board, and a full site says so',
  async (stage) => {
    await stage.put([...shape(GLIDER), [9, 9]]);
    const you = await stage.visit();
    await you.keys('s');
    await you.drag([-1, -1], [3, 3]);
    await you.travel(() => you.press('Open as a new board'));
    await you.reads('#population', /^5$/);
    await you.press('Boards');
    await you.reads('#panel', 'no room for another board');
    assert.ok(await you.button('Empty').isHidden());
  },
  ['--max-boards', '1'],
);
