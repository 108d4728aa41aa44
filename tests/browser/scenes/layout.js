// Every control can be reached, in every state, on phones and tablets.
import assert from 'node:assert/strict';
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';

import { connect } from '../../support/client.js';
import { pageUrl } from '../chromium.js';
import { findFaults } from '../layout.js';
import { PHONE, scene, shape } from '../scene.js';
import { settles } from '../visitor.js';
import { CONNECTION_FAILED } from './connection.js';

const SIZES = [
  { width: 320, height: 568 },
  { width: 390, height: 844 },
  { width: 844, height: 390 },
  { width: 768, height: 1024 },
];

/** Runs commands as their buttons would, even those whose buttons this state hides. */
function run(you, ...commands) {
  const clickAll = (names) => {
    for (const name of names) document.querySelector(`[data-command=${name}]`).click();
  };
  return you.page.evaluate(clickAll, commands);
}

/**
 * A real click waits for a frame, and on a busy machine Chromium has been seen to stop drawing these
 * scenes' tab. The sweeps show that a real one would get there.
 */
const click = (locator) => locator.dispatchEvent('click');

async function choose(you, entry) {
  await run(you, 'menu');
  await click(you.button(entry, '#panel'));
}

/** Checks the present state at every size. SHOTS in the environment is a folder for pictures. */
async function sweep(you, state) {
  for (const size of SIZES) {
    await you.page.setViewportSize(size);
    await settles(
      () => you.page.evaluate(() => ({ width: innerWidth, height: innerHeight })),
      size,
    );
    const where = `${state} at ${size.width}x${size.height}`;
    await settles(async () => ({ [where]: await you.page.evaluate(findFaults) }), { [where]: [] });
    if (!process.env.SHOTS) continue;
    mkdirSync(process.env.SHOTS, { recursive: true });
    await you.page.screenshot({ path: join(process.env.SHOTS, `${where}.png`) });
  }
}

/** Checks each panel, whose name is that of its command or of its entry in the menu. */
async function sweepPanels(you, state, commands, entries) {
  for (const command of commands) {
    await run(you, command);
    await sweep(you, `${state}, ${command}`);
  }
  for (const entry of entries) {
    await choose(you, entry);
    await sweep(you, `${state}, ${entry}`);
  }
  await you.keys('Escape');
}

const CALM_PHONE = { ...PHONE, reducedMotion: 'reduce' };

/** Makes notices stay for as long as the test needs them. */
async function freezeNotices(you) {
  await you.page.evaluate(() => {
    const { setTimeout } = window;
    window.setTimeout = (action, ms) => setTimeout(action, ms > 4000 ? 600_000 : ms);
  });
}

async function crowdedBoard(stage) {
  const pattern = '#CXRLE Pos=0,0 Gen=987654\nx = 3, y = 3, rule = B36/S23\nbo$2bo$3o!';
  await stage.admin.request('load', { pattern });
  await stage.admin.request('speed', { interval_ms: 1, generations_per_tick: 1000 });
  await stage.admin.request('save', { name: 'a save with a long name '.repeat(2) });
  await stage.admin.request('invite', { role: 'operator', label: 'a friend' });
  await stage.admin.request('lock', { x: 50, y: 50, w: 9, h: 9 });
  const view = { x: 0, y: 0, w: 1, h: 1, encoding: 'packed', presence: true };
  const other = await stage.server.connect({ hello: { name: 'a long name '.repeat(5) }, view });
  await other.request('toggle', { x: -2, y: -2 });
  return other;
}

async function sweepAsAdmin(stage, device) {
  const other = await crowdedBoard(stage);
  const you = await stage.visitAsAdmin(device);
  await freezeNotices(you);
  await you.keys('m');
  await sweep(you, 'admin');
  const panels = [
    'library',
    'speed',
    'history',
    'newGame',
    'stats',
    'people',
    'chat',
    'share',
    'menu',
  ];
  await sweepPanels(you, 'admin', [...panels, 'goTo'], ['Access and moderation', 'Keys']);

  await run(you, 'history');
  await you.button('Restore').waitFor();
  await you.page.getByRole('slider').press('Home');
  await you.reads('#banner', 'Preview of');
  await sweep(you, 'a preview');
  await you.keys('Escape');

  await you.keys('b', 't');
  await sweep(you, 'a draft');
  await you.keys('b');
  await you.paste('x = 3, y = 1, rule = B3/S23\n3o!');
  await you.reads('#rule-warning', 'Made for');
  await sweep(you, 'a ghost');
  await you.keys('s', 'Shift+ArrowRight', 'ArrowDown');
  await sweep(you, 'a lifted selection');

  await run(you, 'reset');
  await you.reads('#question', 'Rewind?');
  await sweep(you, 'a question');
  await click(you.page.locator('#agree'));
  await you.reads('#notices', 'Take back');
  await you.paste('not a pattern at all');
  await you.reads('#notices .error', 'Line 1');
  await other.request('chat', { text: 'a long message '.repeat(20) });
  await you.reads('#unread', '1');
  await sweep(you, 'a selection and notices');
  await sweepPanels(you, 'notices', ['people', 'newGame', 'stats', 'whoEdited'], []);

  await you.keys('Escape');
  await you.look(-1e12, -1e12, 20);
  await sweep(you, 'notices, far away');
  await you.keys('h');
  await sweep(you, 'hidden controls');
}

scene('at four sizes, an admin can reach every control in every state, by mouse', (stage) =>
  sweepAsAdmin(stage, { reducedMotion: 'reduce' }),
);

scene('at four sizes, an admin can reach every control in every state, by touch', (stage) =>
  sweepAsAdmin(stage, CALM_PHONE),
);

scene('at four sizes, a guest can reach every control in every state', async (stage) => {
  stage.tolerated = CONNECTION_FAILED;
  await stage.put(shape('.o ..o ooo'));
  const you = await stage.visit({ ...CALM_PHONE, newcomer: true });
  await freezeNotices(you);
  await sweep(you, 'a newcomer');
  await you.keys('Escape');
  await sweep(you, 'a guest');
  await you.keys('m', 's', 'Shift+ArrowRight');
  await sweep(you, 'a guest’s selection');

  // On its side, a phone still has most of its height for the board.
  await you.page.setViewportSize(SIZES[2]);
  const [top, bottom] = [
    await you.page.locator('#banner').boundingBox(),
    await you.page.locator('#context').boundingBox(),
  ];
  assert.ok(bottom.y - top.y > 200 && bottom.y - top.y - top.height > 150);

  await sweepPanels(you, 'a guest', ['library', 'chat'], ['Sign in']);
  await stage.admin.request('access', { guests: 'viewer' });
  await you.reads('#notices', 'viewer');
  await sweep(you, 'a viewer');
  await stage.admin.request('access', { guests: 'none' });
  await you.reads('#banner', 'private');
  await sweep(you, 'a private board');
  await stage.server.kill();
  await you.reads('#banner', 'Offline');
  await sweep(you, 'offline');
});

scene('at four sizes, an owner can reach every control of their boards', async (stage) => {
  const fields = {
    name: 'lesson',
    title: 'a long title '.repeat(4),
    listed: true,
    rule: 'B36/S23',
  };
  const { token } = await stage.admin.request('create_board', fields);
  const owner = await connect(stage.server.socketUrl.replace(/ws$/, 'b/lesson/ws'), { token });
  await owner.request('describe_board', { template: true });
  await owner.request('take_copy', { key: 'the key of a pupil', name: 'a long name '.repeat(5) });
  owner.drop();
  const you = await stage.follow(
    `${pageUrl(stage.server.port)}b/lesson/#token=${token}`,
    CALM_PHONE,
  );
  await you.reads('#banner', 'handed out');
  for (const [key, state] of [
    ['w', 'the wall'],
    ['n', 'boards'],
  ]) {
    await you.keys('Escape', key);
    await you.reads('.cards li', 'a long');
    await sweep(you, state);
  }
  await click(you.button('Choose a rule…'));
  await sweep(you, 'a new board’s rule');
  await sweepPanels(you, 'an owner', [], ['This board']);
});

scene('at four sizes, a long request can be cancelled', async (stage) => {
  await stage.admin.request('clear', { rule: 'B3/S23:T256,256' });
  await stage.put(shape('.o ..o ooo'));
  const you = await stage.visitAsAdmin(CALM_PHONE);
  await run(you, 'speed');
  await you.type('Generations to step', '1000000000000');
  await you.page.locator('#progress').waitFor();
  await sweep(you, 'progress');
  await click(you.button('Cancel', '#progress'));
});

scene('at four sizes, the workshop’s controls can all be reached', async (stage) => {
  await stage.put([...shape('ooo', 4, 5), ...shape('oo oo', -6, -6)]);
  await stage.admin.request('speed', { interval_ms: 60_000 });
  await stage.admin.request('start', {});
  const you = await stage.visit(CALM_PHONE);
  await freezeNotices(you);
  await you.take('Glider');
  await you.keys('q');
  await you.reads('#forecast', 'phase');
  await sweep(you, 'aiming');
  await you.keys('e');
  await you.reads('#board-title', 'sandbox');
  await sweep(you, 'a sandbox');
  await sweepPanels(you, 'a sandbox', ['bringBack'], ['Census']);
  await you.keys('m', 's', 'Shift+ArrowRight');
  await sweep(you, 'a selection in a sandbox');
  await choose(you, 'Guided try');
  await you.reads('#guide', '1 of');
  await sweep(you, 'the guide');
});

scene('at four sizes, a public board’s controls can all be reached', async (stage) => {
  const other = await crowdedBoard(stage);
  await stage.admin.request('configure', { preset: 'public' });
  await other.request('chat', { text: 'a long message '.repeat(9) });
  const { board } = await stage.admin.request('end_season', {});
  const { token } = await stage.admin.request('invite', { role: 'operator', moderator: true });
  await stage.admin.request('configure', { budget_cells: 4, budget_refill_ms: 86_400_000 });
  await other.request('toggle', { x: 1, y: 1 });

  const you = await stage.visit({ ...CALM_PHONE, token });
  await you.keys('m', 't');
  await you.reads('#budget', '3 of 4');
  await sweep(you, 'a public board');
  await you.take('Glider');
  await sweep(you, 'a ghost beyond the budget');
  await you.keys('Escape', 'c');
  await click(you.page.locator('.log button'));
  await sweep(you, 'moderating the chat');
  await run(you, 'season');
  await you.reads('.past', 'Season 1');
  await sweep(you, 'the standings');
  await run(you, 'share');
  await click(you.button('Make a timelapse…'));
  await sweep(you, 'a timelapse');

  await you.page.goto(`${pageUrl(stage.server.port)}#token=${stage.server.token}`);
  await you.reads('body[data-role=admin]', '');
  await sweepPanels(you, 'a public board', [], ['Public board']);
  await you.page.goto(`${pageUrl(stage.server.port)}b/${board}/`);
  await you.reads('#banner', 'archive');
  await sweep(you, 'an archive');
});
