// Keeping order: bans, roles, invites and locks.
import assert from 'node:assert/strict';

import { until } from '../../support/process.js';
import { PHONE, scene, shape } from '../scene.js';

const WITH_PRESENCE = { x: 0, y: 0, w: 1, h: 1, encoding: 'packed', presence: true };

/** Whether anything, however faint, lies over that cell. */
function isTinted(visitor, cell) {
  const alphaAt = ({ x, y }) =>
    document.querySelector('#board').getContext('2d').getImageData(x, y, 1, 1).data[3];
  return visitor.page.evaluate(alphaAt, visitor.point(cell));
}

scene(
  'an admin sees who edited an area, bans and reverts them in one action, and can unban',
  async (stage) => {
    const block = shape('oo oo');
    await stage.put(block);
    const [you, vandal] = [await stage.visitAsAdmin(), await stage.visit()];
    await vandal.press('People');
    await vandal.type('Your name', 'vandal');
    await vandal.press('Draw');
    await vandal.drag([0, 0], [0, 1]);
    await vandal.drag([-9, 5], [-5, 5]);
    await you.sees([-7, 5], await vandal.color());

    await you.press('Select');
    await you.drag([-1, -1], [2, 2]);
    await you.press('Who edited?');
    await you.press('Ban and revert', '#panel li:has-text("vandal")');
    await you.reads('#panel', 'This takes back 2 edits by vandal');
    await you.press('Ban and revert');
    await stage.holds(block);
    await vandal.reads('#banner', 'You are banned');
    await vandal.page.reload();
    await vandal.reads('#banner', 'You are banned');

    await you.choose('Access and moderation');
    await you.press('Unban');
    await you.reads('#panel li[inert]', 'vandal');
    await vandal.press('Try again');
    await vandal.ready();
  },
);

scene(
  'Revert takes back a player’s edits from their first in the area, and lets them stay',
  async (stage) => {
    const player = await stage.server.connect({ hello: { name: 'careless' } });
    for (const x of [-20, 0, 20]) await player.request('toggle', { x, y: 0 });
    await stage.put([[1, 1]]);
    const you = await stage.visitAsAdmin();
    await you.keys('s');
    await you.drag([-1, -1], [2, 2]);
    await you.press('Who edited?');
    await you.press('Revert', '#panel li:has-text("careless")');
    await you.reads('#panel', 'This takes back 2 edits by careless');
    await you.press('Revert');
    await stage.holds([
      [-20, 0],
      [1, 1],
    ]);
    await player.request('toggle', { x: 0, y: 0 });
  },
);

scene(
  'a ban by address holds for a new player there, who is told so, until an admin’s link is opened',
  async (stage) => {
    await stage.server.connect({ hello: { name: 'vandal' }, view: WITH_PRESENCE });
    const you = await stage.visitAsAdmin();
    await you.press('People');
    await you.page.getByLabel('A ban covers their address too').check();
    await you.press('Ban', 'li:has-text("vandal")');
    await you.reads('#question', 'everyone else at their address');
    await you.agree();
    await you.choose('Access and moderation');
    await you.reads('#panel li', /vandal\s*127\.0\.0\.1/);

    await you.page.evaluate(() => localStorage.clear());
    await you.page.reload();
    await you.reads('#banner', 'You are banned');
    await you.page.evaluate((token) => (location.hash = `token=${token}`), stage.server.token);
    await you.page.locator('#transport').waitFor();
  },
);

scene('a row of People holds still while others come, go and change their names', async (stage) => {
  const join = (name) => stage.server.connect({ hello: { name }, view: WITH_PRESENCE });
  const [leaver, renamer, target] = [
    await join('leaver'),
    await join('renamer'),
    await join('target'),
  ];
  // A finger gives no warning of where it will land.
  const you = await stage.visitAsAdmin(PHONE);
  await you.press('People');
  const kick = you.page.locator('li:has-text("target")').getByRole('button', { name: 'Kick' });
  await kick.scrollIntoViewIfNeeded();
  const aim = await kick.boundingBox();

  await leaver.close();
  await you.reads('li[inert]', 'leaver');
  await renamer.request('hello', { name: 'a long name '.repeat(5) });
  await join('first');
  await join('second');
  await you.reads('#panel li', 'second');
  assert.deepEqual(await kick.boundingBox(), aim);
  await you.page.touchscreen.tap(aim.x + aim.width / 2, aim.y + aim.height / 2);
  await until(() => target.socket.readyState === target.socket.CLOSED);
  assert.equal((await target.closed).code, 4001);

  const lurker = await stage.server.connect();
  await you.page.getByLabel('List everyone').check();
  await you.reads('#panel li', lurker.you.name);
  assert.ok(await you.sent('players'));
});

scene(
  'a greyed row is used again, so that a list stays short, but only after a wait',
  async (stage) => {
    const { page } = await stage.visit({ fakeClock: true });
    const show = await page.evaluateHandle(async () => {
      const { listRow, StableList } = await import('./ui/list.js');
      const list = new StableList('');
      return (names) => {
        list.update([...names].map((name) => listRow(name, name, '')));
        return list.element.textContent;
      };
    });
    assert.deepEqual(await show.evaluate((shown) => [shown('ab'), shown('cb')]), ['ab', 'abc']);
    await page.clock.fastForward(6000);
    assert.equal(await show.evaluate((shown) => shown('bcd')), 'dbc');
  },
);

scene('someone who is kicked stays away until they ask to rejoin', async (stage) => {
  const [you, guest] = [await stage.visitAsAdmin(), await stage.visit()];
  await you.press('People');
  await you.press('Kick', `li:has-text("${await guest.name()}")`);
  await guest.reads('#banner', 'A moderator disconnected you');
  let connections = 0;
  guest.page.on('websocket', () => connections++);
  await guest.setHidden(false);
  await stage.put([[0, 0]]);
  await you.sees([0, 0], 15);
  assert.equal(connections, 0);
  await guest.press('Rejoin');
  await guest.sees([0, 0], 15);
});

scene(
  'the guests’ role applies at once, and an invite lets one in until it is revoked',
  async (stage) => {
    await stage.put([[0, 0]]);
    await stage.admin.request('lock', { x: -8, y: -8, w: 2, h: 2 });
    const [you, guest] = [await stage.visitAsAdmin(), await stage.visit()];
    await you.choose('Access and moderation');
    await guest.press('Chat');
    await you.page.getByLabel('Allow chat').click();
    await guest.page.getByPlaceholder('Chat is off').waitFor();

    const role = you.page.getByRole('combobox', { name: 'Guests’ role' });
    await role.selectOption('viewer');
    await guest.page.locator('[data-command=draw]').waitFor({ state: 'hidden' });
    await guest.reads('#notices', 'Your role is now viewer');
    await guest.click([-3, 3]);
    await guest.reads('#notices', 'Only editors can do that');

    await until(() => isTinted(guest, [-8, -8]));
    await role.selectOption('none');
    await guest.reads('#banner', 'This board is private');
    await guest.sees([0, 0], null);
    await until(async () => !(await isTinted(guest, [-8, -8])));
    await guest.page.reload();
    await guest.reads('#banner', 'This board is private');

    await you.type('For whom', 'a friend');
    await guest.page.goto(await you.page.getByLabel('Link', { exact: true }).inputValue());
    await guest.ready();
    await guest.look(0, 0, 20);
    await guest.click([1, 0]);
    await stage.holds(shape('oo'));

    await you.press('Revoke');
    await guest.reads('#banner', 'This board is private');
    await role.selectOption('editor');
    await stage.put([[2, 0]]);
    await guest.sees([2, 0], 15);
  },
);

scene(
  'an admin locks an area, which everyone sees, unlocks it, and crops the board',
  async (stage) => {
    await stage.put([...shape('oo oo'), [30, 30]]);
    const [you, guest] = [await stage.visitAsAdmin(), await stage.visit()];
    await you.press('Select');
    await you.drag([-2, -2], [3, 3]);
    await you.press('Lock');
    await until(() => isTinted(guest, [2, 2]));
    await you.choose('Access and moderation');
    await you.reads('#panel li', '6 × 6 at -2, -2');
    await you.press('Unlock');
    await until(async () => !(await isTinted(guest, [2, 2])));

    await you.press('Crop');
    await you.agree();
    await stage.holds(shape('oo oo'));
  },
);
