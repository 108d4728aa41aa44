// The documented proxy configurations carry the page, its socket, `ctl` and visitors' addresses.
import assert from 'node:assert/strict';
import { test } from 'node:test';

import { launchChromium, pageUrl } from '../browser/chromium.js';
import { settles, Visitor } from '../browser/visitor.js';
import { connect } from '../support/client.js';
import { outputOf } from '../support/outcome.js';
import { lifeboard } from '../support/process.js';
import { startServer } from '../support/server.js';
import { download, metaTags } from '../support/unfurl.js';
import { PROXIES, startProxy } from './proxies.js';

async function playsInBrowser(t, browser, server, proxy) {
  const context = await browser.newContext({ ignoreHTTPSErrors: true });
  t.after(() => context.close());
  const visitor = new Visitor(await context.newPage());
  const url = new URL(proxy.url);
  url.host = new URL(pageUrl(proxy.port)).host;
  const strays = [];
  visitor.page.on('response', (response) => {
    if (response.ok() && !response.url().startsWith(url.href)) strays.push(response.url());
  });

  // People leave the last slash off.
  await visitor.page.goto(`${url.href.slice(0, -1)}#token=${server.token}`);
  await visitor.ready();
  await visitor.look(0, 0, 20);
  const other = await server.connect({ view: { x: 0, y: 0, w: 64, h: 64 } });
  await visitor.click([3, 2]);
  await settles(() => other.live, [[3, 2]]);
  await other.request('toggle', { x: 6, y: 1 });
  await visitor.sees([6, 1], other.you.color);
  await visitor.press('Start');
  await other.until(() => other.status.running);
  assert.deepEqual({ errors: visitor.errors, strays }, { errors: [], strays: [] });
}

async function knowsAddress(server, { socketUrl, ca }) {
  const headers = { 'X-Forwarded-For': '127.0.0.99' };
  const guest = await connect(socketUrl, { ca, headers, localAddress: '127.0.0.7', hello: {} });
  const { players } = await (await server.admin()).request('players');
  assert.equal(players.find(({ id }) => id === guest.you.id).address, '127.0.0.7');
  guest.drop();
}

async function takesCtl(server, { url, certificate }) {
  const env = certificate ? { SSL_CERT_FILE: certificate } : {};
  const args = ['ctl', '--url', url, '--admin-token', server.token, 'speed', '40'];
  const { status, stderr } = await lifeboard(args, { env });
  assert.equal(status, 0, stderr);
  assert.equal((await server.connect()).status.interval_ms, 40);
}

async function reachesOtherBoards(server, { url, certificate }) {
  const env = certificate ? { SSL_CERT_FILE: certificate } : {};
  const link = outputOf(await lifeboard(['ctl', '--url', url, 'create-board', 'mine'], { env }));
  assert.ok(link.startsWith(`${url}b/mine/#token=`), link);
  outputOf(await lifeboard(['ctl', '--url', link.trim(), 'step', '3'], { env }));
  assert.equal((await server.connect({ board: 'mine' })).status.generation, 3);
}

async function unfurls(server, { url, ca }) {
  const admin = await server.admin();
  await admin.request('create_board', { name: 'shown', title: 'Shown' });
  const headers = {
    'X-Forwarded-Host': 'forged.test',
    'X-Forwarded-Prefix': '/forged',
    'X-Forwarded-Proto': ca ? 'http' : 'https',
  };
  for (const page of [url, `${url}b/shown/`]) {
    const tags = metaTags((await download(page, { ca, headers })).body);
    assert.deepEqual([tags['og:url'], tags['og:image']], [page, `${page}picture.png`]);
  }
}

test('behind a proxy', async (suite) => {
  const browser = await launchChromium();
  suite.after(() => browser.close());
  for (const name of Object.keys(PROXIES)) {
    for (const path of ['/', '/life/']) {
      await suite.test(`${name} at ${path}`, async (t) => {
        const server = await startServer(t, { args: ['--trusted-proxy', '127.0.0.1'] });
        const proxy = await startProxy(t, name, server.port, path);
        await t.test('a browser edits, sees an edit and starts the board', (inner) =>
          playsInBrowser(inner, browser, server, proxy),
        );
        await t.test('a visitor has their own address, whatever they claim', () =>
          knowsAddress(server, proxy),
        );
        await t.test('links unfurl with its address, whatever a visitor claims', () =>
          unfurls(server, proxy),
        );
        await t.test('ctl gets through', () => takesCtl(server, proxy));
        await t.test('another board is made and driven', () => reachesOtherBoards(server, proxy));
      });
    }
  }
});
