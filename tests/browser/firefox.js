// The system's Firefox, driven over WebDriver BiDi.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';

import WebSocket from 'ws';

import { temporaryFolder, until } from '../support/process.js';
import { pageUrl } from './chromium.js';

/** Starts Firefox until the test `t` ends. Gives the driver that engines.test.js describes. */
export async function launchFirefox(t) {
  const profile = temporaryFolder();
  // Every name leads to loopback: the page's own, and those that Firefox would call on.
  const preferences = {
    'network.dns.forceResolve': '127.0.0.1',
    'network.proxy.type': 0,
  };
  const lines = Object.entries(preferences).map(
    (pair) => `user_pref(${JSON.stringify(pair).slice(1, -1)});\n`,
  );
  writeFileSync(join(profile, 'user.js'), lines.join(''));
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
  socket.on('message', (text) => {
    const message = JSON.parse(text);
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
  const [{ context }] = (await call('browsingContext.getTree', {})).contexts;
  await call('browsingContext.setViewport', { context, viewport: { width: 1100, height: 640 } });

  return {
    pageUrl,
    navigate: (to) => call('browsingContext.navigate', { context, url: to, wait: 'complete' }),
    act: (source) => call('input.performActions', { context, actions: [source] }),
    async evaluate(expression) {
      const options = { expression, target: { context }, awaitPromise: true };
      const { result, exceptionDetails } = await call('script.evaluate', options);
      assert.ok(result, exceptionDetails?.text);
      return result.value;
    },
  };
}
