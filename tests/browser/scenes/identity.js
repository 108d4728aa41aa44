// Who the player is: across bans, reconnections, links and tabs.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';

import { lifeboard, temporaryFolder, until } from '../../support/process.js';
import { scene, shape } from '../scene.js';
import { settles } from '../visitor.js';
import { CONNECTION_FAILED } from './connection.js';

const roleOf = ({ page }) => page.getAttribute('body', 'data-role');

/** Presses a key over and over, faster than any link, until the page is left. */
function hammer({ page }, key) {
  const press = (name) =>
    setInterval(
      () => document.body.dispatchEvent(new KeyboardEvent('keydown', { key: name, bubbles: true })),
      5,
    );
  return page.evaluate(press, key);
}

scene('a banned guest who holds Delete and tries again erases nothing', async (stage) => {
  await stage.put(shape('oo oo'));
  const { token } = await stage.admin.request('invite', { role: 'editor' });
  const proxy = await stage.proxy();
  const you = await stage.visit({ token, port: proxy.port });
  await you.click([9, 0]);
  await you.sees([9, 0], await you.color());
  await you.keys('s');
  await you.drag([-1, -1], [2, 2]);
  const { edits } = await stage.admin.request('edits');
  await stage.admin.request('ban', { player: edits[0].player });
  await you.reads('#banner', 'You are banned');

  proxy.delayMs = 40;
  await hammer(you, 'Delete');
  const closed = you.page.waitForEvent('websocket').then((socket) => socket.waitForEvent('close'));
  await you.press('Try again');
  await closed;
  assert.deepEqual([await you.sent('hello'), await you.edits()], [2, ['toggle']]);
});

scene('edits made during a reconnect are refused, or are the player’s own', async (stage) => {
  stage.tolerated = CONNECTION_FAILED;
  const { token } = await stage.admin.request('invite', { role: 'editor' });
  const proxy = await stage.proxy();
  const you = await stage.visit({ token, port: proxy.port });
  const name = await you.name();
  proxy.delayMs = 40;
  proxy.cut();
  await you.reads('#banner', 'Offline');
  await hammer(you, 't');
  const { players } = await until(async () => {
    const found = await stage.admin.request('edits');
    return found.edits.length > 20 && found;
  });
  assert.deepEqual(
    players.map((player) => player.name),
    [name],
  );
});

scene(
  'a link raises one’s role but never lowers it, and Sign out reaches every tab',
  async (stage) => {
    const invite = async (role) => (await stage.admin.request('invite', { role })).token;
    const [editor, operator] = [await invite('editor'), await invite('operator')];
    const you = await stage.visit({ token: operator });
    const open = (token) => you.page.evaluate((hash) => (location.hash = hash), `token=${token}`);
    await open(editor);
    await you.reads('#notices', 'You stay signed in as operator');
    await you.press('Step');
    await stage.reaches(1);

    await open(stage.server.token);
    await settles(() => roleOf(you), 'admin');
    await you.page.goto(`${new URL('?again', you.page.url())}#token=${editor}`);
    await you.reads('#notices', 'You stay signed in as admin');

    const otherTab = await stage.visitAgain(you);
    assert.equal(await roleOf(otherTab), 'admin');
    await you.choose('Sign out');
    await settles(() => roleOf(otherTab), 'editor');
    await settles(() => roleOf(you), 'editor');
  },
);

scene('following, and an open panel, survive a restart', async (stage) => {
  stage.tolerated = CONNECTION_FAILED;
  const [you, leader] = [await stage.visitAsAdmin(), await stage.visit()];
  const name = await leader.name();
  await you.press('People');
  await you.press('Follow', `li:has-text("${name}")`);
  await you.press('History');
  await you.page.getByLabel('Name', { exact: true }).fill('half typed');

  await stage.server.kill();
  await you.reads('#banner', 'Offline');
  await stage.server.start();
  await you.reads('#banner', `Following ${name}`);
  assert.equal(await you.page.getByLabel('Name', { exact: true }).inputValue(), 'half typed');
  await leader.look(7000, 0, 20);
  await until(async () => Math.abs((await you.camera()).x - 7000) < 1);
});

scene(
  'through a long outage the page opens one WebSocket, and is back within seconds',
  async (stage) => {
    stage.tolerated = CONNECTION_FAILED;
    const you = await stage.visit({ fakeClock: true });
    let [sockets, probes] = [0, 0];
    you.page.on('websocket', () => sockets++);
    you.page.on('requestfailed', () => probes++);
    await stage.server.kill();
    await until(async () => {
      await you.page.clock.fastForward(5000);
      return probes > 10;
    });
    assert.equal(sockets, 1);
    await stage.server.start();
    await you.page.clock.fastForward(5000);
    await you.reads('#connection', 'online');
  },
);

scene('a suspended invite is kept, and lets its holder in once it is confirmed', async (stage) => {
  const { token } = await stage.admin.request('invite', { role: 'operator', label: 'a friend' });
  const data = temporaryFolder();
  const backup = await lifeboard([
    'backup',
    '--data',
    stage.server.data,
    join(data, 'board.sqlite'),
  ]);
  assert.equal(backup.status, 0, backup.stderr);
  await stage.replaceServer({ data });

  const friend = await stage.visit({ token, fakeClock: true });
  await friend.reads('#banner', 'This invite is suspended');
  await friend.page.reload();
  await friend.reads('#banner', 'This invite is suspended');
  assert.equal(await roleOf(friend), 'editor');

  // An admin has no use for it.
  const you = await stage.visit({ token });
  await you.reads('#banner', 'This invite is suspended');
  await you.page.evaluate((hash) => (location.hash = hash), `token=${stage.server.token}`);
  await you.page.locator('#banner').waitFor({ state: 'hidden' });
  await you.choose('Access and moderation');
  await you.reads('#panel li', /a friend\s*operator, suspended/);
  await you.press('Confirm');
  await you.button('Confirm').waitFor({ state: 'hidden' });
  await friend.page.clock.fastForward(10_000);
  await settles(() => roleOf(friend), 'operator');
  await friend.page.locator('#banner').waitFor({ state: 'hidden' });
});

scene('an admin replaces a generated admin link, which ends the old one', async (stage) => {
  async function replaceLink(visitor) {
    await visitor.choose('Access and moderation');
    await visitor.press('Replace the admin link');
    await visitor.reads('#question', 'The old link stops working');
    assert.equal(await visitor.sent('replace_token'), 0);
    await visitor.agree();
  }
  const hosted = await stage.visitAsAdmin();
  await replaceLink(hosted);
  await hosted.reads('#notices .error', 'only the host can change it');
  await hosted.page.goto('about:blank');

  await stage.replaceServer({ token: null });
  const generated = () => readFileSync(join(stage.server.data, 'admin-token'), 'utf8').trim();
  const token = generated();
  const [you, other] = [await stage.visit({ token }), await stage.visit({ token })];
  const yourOtherTab = await stage.visitAgain(you);
  await replaceLink(you);
  const link = await you.page.getByLabel('Link', { exact: true }).inputValue();
  assert.ok(generated() !== token && link.endsWith(`#token=${generated()}`));
  await settles(() => roleOf(other), 'editor');
  await until(async () => (await yourOtherTab.sent('hello')) === 2);
  await settles(() => roleOf(yourOtherTab), 'admin');

  await Promise.all([you.page.reload(), other.page.reload()]);
  await other.reads('#notices', 'That link is wrong, or has been withdrawn');
  await settles(() => roleOf(you), 'admin');
});
