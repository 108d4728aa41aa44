// A relay, NATS or the server is killed or paused in the middle of edits.
import assert from 'node:assert/strict';
import { describe, test } from 'node:test';

import { until } from '../support/process.js';
import { Site } from './site.js';

const LOST = { code: 1013, reason: 'this relay cannot reach the server; try again' };

/** Runs `meanwhile` while that process is stopped. */
async function whilePaused({ pid }, meanwhile) {
  process.kill(pid, 'SIGSTOP');
  await meanwhile().finally(() => process.kill(pid, 'SIGCONT'));
}

function assertNobodyWasClosed(site) {
  assert.deepEqual(
    site.editors.flatMap((editor) => editor.closes),
    [],
  );
}

async function assertFailsClosed(site) {
  await site.hasHealth(503);
  for (const { relay, closes } of site.editors) {
    await until(() => closes.length > 0);
    assert.deepEqual(closes, [LOST]);
    await assert.rejects(relay.connect(), { statusCode: 503 });
    assert.equal((await relay.fetch('pattern.rle')).status, 503);
    assert.equal((await relay.fetch('')).status, 200);
  }
}

/** Plays the fault, after which editing must go on and all must agree with the model. */
function fault(name, play) {
  test(name, async (t) => {
    const site = await Site.start(t);
    await play(site, await site.edit());
    await site.goesOn();
    await site.isHealthy();
    await site.check();
  });
}

// Many spend five seconds waiting for a link to be given up.
describe('faults', { concurrency: 4 }, () => {
  fault('a relay is killed, and the server lets its players go', async (site, [hit, spared]) => {
    await hit.relay.kill();
    await spared.goesOn();
    await hit.relay.start();
    await hit.goesOn();
    await until(async () => (await site.server.metric('lifeboard_lost_relays_total')) === 1);
    assert.equal(await site.server.metric('lifeboard_players'), 2);
    assert.deepEqual(spared.closes, []);
  });

  fault('a relay is paused until the server gives it up', async (site, [hit, spared]) => {
    await whilePaused(hit.relay, async () => {
      await spared.goesOn();
      await until(async () => (await site.server.metric('lifeboard_relays')) === 1);
    });
    await until(() => hit.closes.length > 0);
    assert.deepEqual([hit.closes, spared.closes], [[LOST], []]);
  });

  fault('NATS is killed for long', async (site) => {
    await site.nats.kill();
    await assertFailsClosed(site);
    await site.nats.start();
  });

  fault('NATS is paused for long', (site) => whilePaused(site.nats, () => assertFailsClosed(site)));

  fault('the server is paused for long', (site) =>
    whilePaused(site.server, () => assertFailsClosed(site)),
  );

  fault('the server is killed for long', async (site) => {
    await site.server.kill();
    await assertFailsClosed(site);
    await site.server.start();
  });

  fault('the server is killed and started at once, again and again', async (site) => {
    for (let kills = 1; kills <= 3; kills++) {
      await site.server.kill();
      await site.server.start();
      await until(() => site.editors.every(({ closes }) => closes.length === kills));
      await site.goesOn();
    }
  });

  fault('the server is restarted, and says goodbye', async (site, editors) => {
    await site.server.restart();
    for (const { closes } of editors) {
      await until(() => closes.length > 0);
      assert.deepEqual(closes, [{ code: 1001, reason: 'the server is shutting down' }]);
    }
  });

  fault('a short pause of a relay holds nobody back, and closes nobody', async (site, editors) => {
    await whilePaused(editors[0].relay, () => editors[1].goesOn());
    await site.goesOn();
    assertNobodyWasClosed(site);
  });

  fault('a short restart of NATS closes nobody', async (site) => {
    for (let restarts = 0; restarts < 3; restarts++) {
      await site.nats.restart();
      await site.goesOn();
    }
    assertNobodyWasClosed(site);
  });

  test('on SIGTERM a relay answers each edit that it has passed on, and ends', async (t) => {
    const site = await Site.start(t);
    const [drained, other] = await site.edit();
    const { status, stderr } = await drained.relay.kill('SIGTERM');
    assert.equal(status, 0, stderr);
    await until(() => drained.closes.length > 0);
    assert.deepEqual(drained.closes, [{ code: 1001, reason: 'this relay is shutting down' }]);
    await other.goesOn();
    assert.equal(await site.check([other]), 0);
    assert.equal(await site.server.metric('lifeboard_lost_relays_total'), 0);
  });
});
