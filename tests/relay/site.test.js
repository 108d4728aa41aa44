// What is done through one relay is seen through another.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { describe, test } from 'node:test';

import { GLIDER } from '../support/cells.js';
import { Site } from './site.js';

const VIEW = { x: 0, y: 0, w: 64, h: 64 };

describe('two relays', { concurrency: 2 }, () => {
  for (const [limit, config] of [
    ['a mebibyte', ''],
    ['4 KiB', 'max_payload: 4096'],
  ]) {
    test(`a pattern, an export and a frame pass a NATS whose limit is ${limit}`, async (t) => {
      const site = await Site.start(t, { config });
      const [first, second] = site.relays;
      const admin = await first.admin();
      const whole = { x: 0, y: 0, w: 4096, h: 2304 };
      await admin.request('fill', { ...whole, density: 20 });
      const { pattern } = await admin.request('export');
      assert.ok(pattern.length > 4 << 20);
      await admin.request('clear');
      await admin.request('load', { pattern });
      assert.ok((await (await second.fetch('pattern.rle')).text()) === pattern);

      const view = { ...whole, encoding: 'packed' };
      const viewers = await Promise.all([second, site.server].map((each) => each.admin({ view })));
      const [relayed, direct] = viewers.map(({ frame }) => frame.chunks.join());
      assert.ok(relayed.length > 1 << 20 && relayed === direct);
    });
  }

  test('a board and a sandbox made through one are served by the other', async (t) => {
    const [first, second] = (await Site.start(t)).relays;
    const maker = await first.connect();
    const bystander = await second.connect();
    for (const fields of [{ name: 'garden' }, { sandbox: true }]) {
      const { board, token } = await maker.request('create_board', { ...fields, pattern: GLIDER });
      await bystander.request('sync'); // after which that relay has heard of it
      const viewer = await second.connect({ board, token, view: VIEW });
      const owner = await first.connect({ board, token });
      await owner.request('step', { generations: 4 });
      await viewer.until(() => viewer.frame.generation === 4);

      const headers = { Authorization: `Bearer ${token}` };
      const get = (path) => second.fetch(`b/${board}/${path}`, { headers });
      assert.ok((await (await get('pattern.rle')).text()).includes(GLIDER));
      assert.equal((await get('picture.png')).headers.get('content-type'), 'image/png');
      await owner.request('delete_board');
      assert.equal((await viewer.closed).code, 4004);
      assert.equal((await get('')).status, 404);
    }
  });

  test('chat, presence and a ban cross from one to the other', async (t) => {
    const [first, second] = (await Site.start(t)).relays;
    const admin = await first.admin({ view: { ...VIEW, encoding: 'packed', presence: true } });
    const guest = await second.connect({ hello: { name: 'Visitor' } });
    guest.send({ type: 'presence', cursor: [12, 34] });
    await guest.request('chat', { text: 'hello' });
    await admin.until(() => admin.all('chat').length > 0);
    await admin.until(() => admin.messages.some(({ cursors }) => /12,34/.test(cursors)));
    await admin.request('ban', { player: guest.you.id });
    assert.equal((await guest.closed).code, 4003);
  });

  test('the metrics of each process pass promtool, and count its own clients', async (t) => {
    const { server, relays } = await Site.start(t);
    await Promise.all([relays[0].connect(), relays[0].connect(), relays[1].connect()]);
    const clients = [];
    for (const each of [server, ...relays]) {
      const input = await (await each.fetch('metrics')).text();
      const check = spawnSync('promtool', ['check', 'metrics'], { input, encoding: 'utf8' });
      assert.ifError(check.error);
      assert.equal(check.status, 0, check.stdout + check.stderr);
      clients.push(await each.metric('lifeboard_clients'));
    }
    assert.deepEqual(clients, [0, 2, 1]);
    assert.equal(await server.metric('lifeboard_relayed_clients'), 3);
  });
});
