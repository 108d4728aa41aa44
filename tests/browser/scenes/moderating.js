// Keeping order: bans, roles, invites and locks.
import assert from 'node:assert/strict';

import { until } from '../../support/process.js';
import { scene, shape } from '../scene.js';

scene('an admin sees who edited an area, bans and reverts them in one action, and can unban', async (stage) => {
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
  await stage.holds(block);
  await vandal.reads('#banner', 'You are banned');
  await vandal.page.reload();
  await vandal.reads('#banner', 'You are banned');

  await you.choose('Access and moderation');
  await you.press('Unban');
  await you.reads('#panel', 'Nobody is banned');
  await vandal.page.reload();
  await vandal.ready();
});

scene('someone who is kicked stays away until they ask to rejoin', async (stage) => {
  const [you, guest] = [await stage.visitAsAdmin(), await stage.visit()];
  await you.press('People');
  await you.press('Kick', `li:has-text("${await guest.read(({ game }) => game.you.name)}")`);
  await guest.reads('#banner', 'An admin disconnected you');
  let connections = 0;
  guest.page.on('websocket', () => connections++);
  await guest.setHidden(false);
  await stage.put([[0, 0]]);
  await you.sees([0, 0], 15);
  assert.equal(connections, 0);
  await guest.press('Rejoin');
  await guest.sees([0, 0], 15);
});

scene('the guests’ role applies at once, and an invite lets one in until it is revoked', async (stage) => {
  await stage.put([[0, 0]]);
  const [you, guest] = [await stage.visitAsAdmin(), await stage.visit()];
  await you.choose('Access and moderation');
  await guest.press('Chat');
  await you.page.getByLabel('Allow chat').click();
  await guest.page.getByPlaceholder('Chat is off').waitFor();

  const role = you.page.getByRole('combobox', { name: 'Guests’ role' });
  await role.selectOption('viewer');
  await guest.page.locator('[data-command=draw]').waitFor({ state: 'hidden' });
  await guest.click([-3, 3]);
  await guest.reads('#notices', 'Only editors can do that');

  await role.selectOption('none');
  await guest.reads('#banner', 'This board is private');
  await guest.sees([0, 0], null);
  await guest.page.reload();
  await guest.reads('#banner', 'This board is private');

  await you.type('For whom', 'a friend');
  await guest.page.goto(await you.page.getByLabel('Link', { exact: true }).inputValue());
  await guest.ready();
  await until(() => guest.read(({ board }) => board.view.w));
  await guest.look(0, 0, 20);
  await guest.click([1, 0]);
  await stage.holds(shape('oo'));

  await you.press('Revoke');
  await guest.reads('#banner', 'This board is private');
  await role.selectOption('editor');
  await stage.put([[2, 0]]);
  await guest.sees([2, 0], 15);
});

scene('an admin locks an area, which everyone sees, unlocks it, and crops the board', async (stage) => {
  await stage.put([...shape('oo oo'), [30, 30]]);
  const [you, guest] = [await stage.visitAsAdmin(), await stage.visit()];
  const isTinted = () => {
    const { data } = document.querySelector('#board').getContext('2d').getImageData(590, 360, 1, 1);
    return data[3] > 0;
  };
  await you.press('Select');
  await you.drag([-2, -2], [3, 3]);
  await you.press('Lock');
  await until(() => guest.page.evaluate(isTinted));
  await you.choose('Access and moderation');
  await you.reads('#panel li', '6 × 6 at -2, -2');
  await you.press('Unlock');
  await until(async () => !(await guest.page.evaluate(isTinted)));

  you.page.once('dialog', (dialog) => dialog.accept());
  await you.press('Crop');
  await stage.holds(shape('oo oo'));
});
