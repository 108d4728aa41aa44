// The page's main paths in Firefox, driven over WebDriver BiDi.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import test from 'node:test';

import WebSocket from 'ws';

import { THEMES } from '../../web-client/model/themes.js';
import { temporaryFolder, until } from '../support/process.js';
import { startServer } from '../support/server.js';
import { pageUrl } from './chromium.js';
import { shape } from './scene.js';
import { settles } from './visitor.js';

const KEYS = { Control: '\uE009', Enter: '\uE007' };

/** Starts Firefox. Gives `call(method, params)`, and the errors that it has logged. */
async function launchFirefox(t) {
  const profile = temporaryFolder();
  // Every name leads to loopback: the page's own, and those that Firefox would call on.
  writeFileSync(
    join(profile, 'user.js'),
    'user_pref("network.dns.forceResolve", "127.0.0.1");\nuser_pref("network.proxy.type", 0);\n',
  );
  const args = ['--headless', '--no-remote', '--profile', profile, '--remote-debugging-port', '0'];
  const firefox = spawn(process.env.FIREFOX ?? 'firefox-esr', args, {
    stdio: ['ignore', 'ignore', 'pipe'],
  });
  await once(firefox, 'spawn');
  t.after(() => firefox.kill() && once(firefox, 'exit'));
  let log = '';
  firefox.stderr.on('data', (text) => (log += text));
  const [url] = await until(() => /ws:\/\/\S+(?=\s)/.exec(log), 'Firefox to listen');

  const socket = new WebSocket(`${url}/session`);
  await once(socket, 'open');
  const replies = new Map();
  const errors = [];
  socket.on('message', (text) => {
    const message = JSON.parse(text);
    if (message.params?.level === 'error') errors.push(message.params.text);
    replies.set(message.id, message);
  });
  let lastId = 0;
  async function call(method, params) {
    const id = ++lastId;
    socket.send(JSON.stringify({ id, method, params }));
    const reply = await until(() => replies.get(id), method);
    assert.equal(reply.type, 'success', reply.message);
    return reply.result;
  }
  await call('session.new', { capabilities: {} });
  await call('session.subscribe', { events: ['log.entryAdded'] });
  return { call, errors };
}

test('in Firefox one can click, draw, copy, paste, step and zoom', async (t) => {
  const server = await startServer(t);
  const admin = await server.admin({ view: { x: -64, y: -64, w: 128, h: 128 } });
  const { call, errors } = await launchFirefox(t);
  const [{ context }] = (await call('browsingContext.getTree', {})).contexts;

  const read = async (expression) => {
    const { result } = await call('script.evaluate', {
      expression,
      target: { context },
      awaitPromise: true,
    });
    return result?.value;
  };
  const act = (type, actions) =>
    call('input.performActions', { context, actions: [{ type, id: type, actions }] });
  const point = ([x, y]) => ({ x: 510 + 20 * x, y: 310 + 20 * y });
  const hover = (cell) => ({ type: 'pointerMove', ...point(cell) });
  const button = (type) => ({ type, button: 0 });
  const drag = (from, to) =>
    act('pointer', [hover(from), button('pointerDown'), hover(to), button('pointerUp')]);
  const chord = (...keys) => {
    return act(
      'key',
      ['keyDown', 'keyUp'].flatMap((type) =>
        keys.map((key) => ({ type, value: KEYS[key] ?? key })),
      ),
    );
  };
  const shows = (selector, text) =>
    settles(() => read(`document.querySelector('${selector}').textContent`), text);
  const colorAt = async (cell) => {
    const { x, y } = point(cell);
    const bytes = await read(
      `document.querySelector('#cells').getContext('2d').getImageData(${x}, ${y}, 1, 1).data.join()`,
    );
    return `#${Buffer.from(bytes.split(',').slice(0, 3)).toString('hex')}`;
  };

  await call('browsingContext.setViewport', { context, viewport: { width: 1000, height: 600 } });
  const url = `${pageUrl(server.port)}#token=${server.token}&x=0&y=0&zoom=20`;
  await call('browsingContext.navigate', { context, url, wait: 'complete' });
  await shows('#connection', 'online');

  await drag([0, 0], [0, 0]);
  await settles(() => admin.live, [[0, 0]]);
  await settles(() => colorAt([0, 0]), THEMES.light.colors[admin.cells.get('0,0')]);
  await chord('d');
  await drag([1, 0], [2, 0]);
  await settles(() => admin.live, shape('ooo'));

  await chord('s');
  await drag([-1, -1], [3, 1]);
  await chord('Control', 'c');
  await shows('#notices', 'Copied as RLE.');
  await act('pointer', [hover([7, 0])]);
  await chord('Control', 'v');
  await shows('#held', 'Pasted pattern');
  await chord('Enter');
  await chord(' ');
  await settles(() => admin.live, shape('o.....o o.....o o.....o', 1, -1));

  await act('wheel', [{ type: 'scroll', ...point([0, 0]), deltaX: 0, deltaY: -120 }]);
  await shows('#zoom', '28×');
  assert.deepEqual(errors, []);
});
