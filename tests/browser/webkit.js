// WebKitGTK's MiniBrowser, driven over WebDriver on a display of its own.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';

import { freePort } from '../support/port.js';
import { PATIENCE_MS, temporaryFolder, until } from '../support/process.js';

/** Starts WebKit until the test `t` ends. Gives the driver that engines.test.js describes. */
export async function launchWebKit(t) {
  const groups = [];
  // Each has a process group of its own, so that what it starts ends with it.
  async function start(program, args, options) {
    const child = spawn(program, args, { detached: true, ...options });
    await once(child, 'spawn');
    groups.unshift(child.pid);
    return child;
  }
  const endAll = () => groups.splice(0).forEach((pid) => process.kill(-pid));
  t.after(endAll);
  process.on('exit', endAll);

  const screen = ['-displayfd', '1', '-screen', '0', '1280x800x24', '-nolisten', 'tcp'];
  const xvfb = await start('Xvfb', screen, { stdio: ['ignore', 'pipe', 'ignore'] });
  const [display] = await once(xvfb.stdout, 'data');
  const port = await freePort();
  const env = {
    PATH: process.env.PATH,
    HOME: temporaryFolder(),
    DISPLAY: `:${parseInt(display)}`,
    NO_AT_BRIDGE: '1',
    // There is no GPU, and emulating one is slower than doing without.
    WEBKIT_DISABLE_COMPOSITING_MODE: '1',
  };
  await start('WebKitWebDriver', ['--host=127.0.0.1', `--port=${port}`], { env, stdio: 'ignore' });

  const root = `http://127.0.0.1:${port}`;
  async function post(path, body) {
    const signal = AbortSignal.timeout(PATIENCE_MS);
    const response = await fetch(root + path, {
      method: 'POST',
      body: JSON.stringify(body),
      signal,
    });
    const { value } = await response.json();
    assert.ok(response.ok, `${path}: ${value?.error} ${value?.message}`);
    return value;
  }
  await until(() => fetch(`${root}/status`).catch(() => false), 'the driver to listen');
  const { sessionId } = await post('/session', { capabilities: {} });
  const call = (path, body) => post(`/session/${sessionId}/${path}`, body);

  return {
    // Asked to release the middle button, the driver releases the left one.
    cannotPlay: /middle button/,
    pageUrl: (pagePort) => `http://127.0.0.1:${pagePort}/`,
    navigate: (url) => call('url', { url }),
    act: (source) => call('actions', { actions: [source] }),
    evaluate: (expression) => call('execute/sync', { script: `return ${expression}`, args: [] }),
  };
}
