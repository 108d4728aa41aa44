// A session's life, without a browser: against real servers, and against a fake socket and clock.
import assert from 'node:assert/strict';
import test from 'node:test';
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';

import { Session } from '../../../web-client/session/session.js';
import { until } from '../../support/process.js';
import { startServer } from '../../support/server.js';
import { connect, createDeps, liveCells } from './sessions.js';

setFlagsFromString('--expose-gc');
const collectGarbage = runInNewContext('gc');

test('two sessions show two boards, and one outlives the other', async (t) => {
  const servers = [await startServer(t), await startServer(t)];
  const first = await connect(t, servers[0], createDeps({ token: servers[0].token }));
  const second = await connect(t, servers[1], createDeps());
  await first.request('toggle', { x: 1, y: 1 });
  await second.request('toggle', { x: 2, y: 2 });
  assert.deepEqual([first, second].map(liveCells), [[[1, 1]], [[2, 2]]]);
  assert.deepEqual([first.game.you.role, second.game.you.role], ['admin', 'editor']);

  const onItsWay = first.request('history', {});
  first.dispose();
  await assert.rejects(onItsWay, { code: 'lost' });
  await assert.rejects(first.request('history', {}), { code: 'offline' });
  await until(async () => (await servers[0].metric('lifeboard_clients')) === 0);

  await second.request('toggle', { x: 3, y: 2 });
  assert.equal(second.game.population, 2);
});

test('nothing that a session was handed holds on to it once it is disposed of', async (t) => {
  const deps = createDeps();
  let session = await connect(t, await startServer(t), deps);
  const parts = [session, session.game, session.board].map((part) => new WeakRef(part));
  session.dispose();
  session = null;

  await until(() => {
    collectGarbage();
    return parts.every((part) => !part.deref());
  }, 'the session to be collected');
  deps.viewer.camera.panBy(5000, 0);
  assert.deepEqual(deps.notices, []);
});

/** A session whose sockets and timers are the test's. */
function fakeSession(t) {
  const timers = new Map();
  let lastTimer = 0;
  t.mock.method(globalThis, 'setTimeout', (action) => {
    timers.set(++lastTimer, action);
    return lastTimer;
  });
  t.mock.method(globalThis, 'clearTimeout', (timer) => timers.delete(timer));

  const sockets = [];
  globalThis.WebSocket = class {
    static OPEN = 1;
    readyState = 1;
    sent = [];

    constructor() {
      sockets.push(this);
    }

    send(text) {
      this.sent.push(JSON.parse(text));
    }

    close() {
      this.readyState = 3;
    }

    /** Hands the session a message, and lets it finish with it. */
    async deliver(message) {
      this.onmessage({ data: JSON.stringify(message) });
      await new Promise(setImmediate);
    }

    /** Answers the newest request of a type. */
    answer(type, reply) {
      const { id } = this.sent.findLast((request) => request.type === type);
      return this.deliver({ type: 'ack', id, ...reply });
    }
  };

  function fireTimers() {
    for (const [timer, action] of [...timers]) {
      if (timers.delete(timer)) action();
    }
  }

  const deps = createDeps();
  return { session: new Session('ws://unused/', deps), ...deps, sockets, timers, fireTimers };
}

async function bringOnline({ session, sockets }) {
  const you = { id: 1, name: 'a', color: 1, role: 'admin' };
  session.connect();
  const [socket] = sockets;
  await socket.deliver({ type: 'welcome', you, limits: { packed_view_pixels: 2 ** 24 } });
  await socket.answer('hello', { you });
  return socket;
}

const diff = (frame) => ({ type: 'diff', frame, generation: frame, population: 0 });

const STATES = {
  connecting: ({ session }) => session.connect(),
  async 'busy with frames and pans'(fake) {
    const socket = await bringOnline(fake);
    for (const frame of [1, 2]) await socket.deliver(diff(frame));
    await socket.answer('pan', { type: 'error', code: 'rate_limited', message: 'slow down' });
    fake.viewer.camera.panBy(5000, 0);
  },
  async 'waiting to reconnect'(fake) {
    const socket = await bringOnline(fake);
    socket.onclose({ code: 1006 });
  },
};

for (const [state, reach] of Object.entries(STATES)) {
  test(`a session disposed of while ${state} leaves no timer, and stays silent`, async (t) => {
    const fake = fakeSession(t);
    const { session, viewer, sockets, timers, notices } = fake;
    await reach(fake);
    assert.ok(timers.size > 0);
    const sentBefore = sockets[0].sent.length;

    session.dispose();
    viewer.camera.panBy(5000, 0);
    viewer.set({ cursor: { x: 1, y: 1 } });
    session.checkConnection();
    session.connect();
    await new Promise(setImmediate);
    assert.equal(timers.size, 0);
    assert.deepEqual(
      sockets.map(({ readyState, sent }) => [readyState, sent.length]),
      [[3, sentBefore]],
    );
    assert.deepEqual(notices, []);
  });
}

test('small frames share a report, which is never later than the server allows', async (t) => {
  const fake = fakeSession(t);
  const socket = await bringOnline(fake);
  const reported = () =>
    socket.sent.filter(({ type, id }) => type === 'drawn' && !id).map(({ frame }) => frame);
  const count = 42;
  for (let frame = 1; frame <= count; frame++) {
    await socket.deliver(diff(frame));
    assert.ok(frame - (reported().at(-1) ?? 0) < 8, `frame ${frame} would stall`);
  }
  assert.ok(reported().length <= count / 2);
  fake.fireTimers();
  assert.equal(reported().at(-1), count);
});

test('frames with slack are reported seldom, until one comes without', async (t) => {
  t.mock.method(performance, 'now', () => 0);
  const fake = fakeSession(t);
  const socket = await bringOnline(fake);
  const reported = () =>
    socket.sent.filter(({ type, id }) => type === 'drawn' && !id).map(({ frame }) => frame);
  for (let frame = 1; frame <= 22; frame++) await socket.deliver({ ...diff(frame), slack: true });
  assert.deepEqual(reported(), [1, 9, 17]);
  await socket.deliver(diff(23));
  assert.equal(reported().at(-1), 23);

  await socket.deliver({ ...diff(24), slack: true });
  fake.fireTimers();
  assert.equal(reported().at(-1), 24, 'the last frame before a pause');
});

test('nothing is sent before hello is answered, and a refused name does not cost the key', async (t) => {
  const { session, sockets, profile } = fakeSession(t);
  const you = { id: 1, name: 'a', color: 1, role: 'editor' };
  profile.set({ name: 'refused' });
  session.connect();
  const [socket] = sockets;
  await socket.deliver({ type: 'welcome', you, limits: { packed_view_pixels: 2 ** 24 } });
  await socket.answer('hello', { type: 'error', code: 'bad_request', message: 'no' });
  session.checkConnection();
  await assert.rejects(session.request('toggle', { x: 0, y: 0 }), { code: 'offline' });
  assert.deepEqual(
    socket.sent.map(({ type, name }) => [type, name]),
    [
      ['hello', 'refused'],
      ['hello', undefined],
    ],
  );

  // Going on as a stranger would put a stranger's name on their edits.
  await socket.answer('hello', { type: 'error', code: 'rate_limited', message: 'no' });
  assert.equal(session.game.connection, 'offline');
});

test('the warning in any ack is shown once', async (t) => {
  const fake = fakeSession(t);
  const socket = await bringOnline(fake);
  const types = ['paste', 'load', 'parse', 'rule', 'clear', 'restore'];
  for (const type of types) {
    const reply = fake.session.request(type, {});
    await socket.answer(type, { warning: `a warning from ${type}` });
    await reply;
  }
  assert.deepEqual(
    fake.notices,
    types.map((type) => `A warning from ${type}`),
  );
});
