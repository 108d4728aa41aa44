// The embedded view, in a frame of another origin's page.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { test } from 'node:test';

import { THEMES } from '../../web-client/model/themes.js';
import { PATIENCE_MS, until } from '../support/process.js';
import { startServer } from '../support/server.js';
import { launchChromium, pageUrl } from './chromium.js';
import { settles, Visitor } from './visitor.js';

const BLOCK = '2o$2o!';
const AREA = { x: 100, y: 200, w: 30, h: 20 };
const QUERY = `?${new URLSearchParams(AREA)}`;
const RED = 2;

/** It shares the board's site, so a browser lets its frames at the board's storage. */
async function startBlog(t) {
  const blog = createServer((asked, answer) => {
    const source = new URL(asked.url, 'http://blog').searchParams.get('src');
    answer.setHeader('Content-Type', 'text/html');
    answer.end(`<!doctype html><link rel="icon" href="data:,"><body style="height: 4000px">
      <iframe src="${source}" width="600" height="400" style="border: 0"></iframe>`);
  });
  await once(blog.listen(0, '127.0.0.1'), 'listening');
  t.after(() => blog.close());
  return pageUrl(blog.address().port);
}

/** Someone who reads a blog that frames one of the server's paths. */
class Reader {
  sent = [];
  errors = [];

  constructor(page, server, blogUrl) {
    Object.assign(this, { page, blogUrl, site: pageUrl(server.port) });
    page.setDefaultTimeout(PATIENCE_MS);
    page.on('pageerror', (error) => this.errors.push(error.stack));
    page.on('websocket', (socket) =>
      socket.on('framesent', ({ payload }) => this.sent.push(JSON.parse(payload))),
    );
  }

  async open(path) {
    await this.page.goto(`${this.blogUrl}?${new URLSearchParams({ src: this.site + path })}`);
    [this.frame] = this.page.mainFrame().childFrames();
  }

  /** The part of the frame that is painted in a player's colour, as [left, top, right, bottom]. */
  extentOf(color, theme = 'light') {
    const measure = (wanted) => {
      const cells = document.querySelector('#cells');
      const { width, height } = cells;
      const context = new OffscreenCanvas(width, height).getContext('2d');
      context.drawImage(cells, 0, 0);
      const pixels = new Uint32Array(context.getImageData(0, 0, width, height).data.buffer);
      const [xs, ys] = [new Set(), new Set()];
      pixels.forEach((pixel, i) => pixel === wanted && xs.add(i % width) && ys.add(i / width));
      if (cells.hidden || xs.size === 0) return null;
      // To the nearest 10 pixels, which hides the gaps between cells.
      const edges = [Math.min(...xs), Math.min(...ys), Math.max(...xs), Math.max(...ys)];
      return edges.map((at) => Math.round(at / 10) * 10);
    };
    const rgba = Buffer.from(`${THEMES[theme].colors[color].slice(1)}ff`, 'hex');
    return this.frame.evaluate(measure, rgba.readUInt32LE());
  }

  sees(extent, color = RED, theme = 'light') {
    return settles(() => this.extentOf(color, theme), extent);
  }

  reads(text) {
    return settles(async () => (await this.frame.locator('p').innerText()).trim(), text);
  }

  /** Waits until the last view that it has asked for is, or is not, an empty one. */
  watches(expected) {
    return settles(() => this.sent.findLast(({ type }) => type === 'pan')?.w > 0, expected);
  }
}

test('the embedded view', async (suite) => {
  const browser = await launchChromium();
  suite.after(() => browser.close());
  const blogUrl = await startBlog(suite);

  /** The board has a red block at the corner of AREA. */
  function scene(name, play, args = []) {
    return suite.test(name, async (t) => {
      const server = await startServer(t, { args });
      const admin = await server.admin({ hello: { color: RED } });
      await admin.request('paste', { pattern: BLOCK, x: AREA.x, y: AREA.y });
      const context = await browser.newContext();
      t.after(() => context.close());
      const reader = new Reader(await context.newPage(), server, blogUrl);
      await play({ server, admin, reader, context });
      assert.deepEqual(reader.errors, []);
    });
  }

  await scene('it shows a rectangle live, with a link to it', async ({ admin, reader }) => {
    await admin.request('describe_board', { title: '<b>Guns</b>' });
    await reader.open(`embed${QUERY}`);
    await reader.sees([0, 0, 40, 40]);
    await admin.request('toggle', { x: 129, y: 219 });
    await reader.sees([0, 0, 600, 400]);

    const link = reader.frame.getByRole('link', { name: '<b>Guns</b>' });
    const [tab] = await Promise.all([reader.page.waitForEvent('popup'), link.click()]);
    await tab.waitForURL(`${reader.site}#x=115&y=210&zoom=20`, { waitUntil: 'commit' });
  });

  await scene('it fits the home, else the arena, else all', async ({ admin, reader }) => {
    await reader.open('embed?theme=dark');
    await reader.sees([290, 190, 320, 220], RED, 'dark');
    await admin.request('paste', { pattern: BLOCK, x: 218, y: 200 });
    await reader.sees([60, 200, 540, 200], RED, 'dark');
    await admin.request('arena', { x: 100, y: 200, w: 120, h: 80 });
    await reader.sees([0, 0, 600, 10], RED, 'dark');
    await admin.request('home', AREA);
    await reader.sees([0, 0, 40, 40], RED, 'dark');
  });

  await scene('it follows a new season', async ({ admin, reader }) => {
    await reader.open('embed');
    await reader.sees([290, 190, 320, 220]);
    await admin.request('end_season');
    await reader.sees(null);
    await admin.request('fill', { x: -5000, y: 0, w: 40, h: 40, density: 100 });
    await reader.sees([140, 40, 460, 360]);
  });

  await scene('it says nothing of its reader, and has no seat', async (stage) => {
    const { server, admin, reader, context } = stage;
    const owner = new Visitor(await context.newPage());
    await owner.page.goto(`${reader.site}#token=${server.token}`);
    await owner.ready();
    await owner.page.close();

    await reader.open(`embed${QUERY}#token=${server.token}`);
    await reader.sees([0, 0, 40, 40]);
    assert.match(await reader.frame.evaluate(() => JSON.stringify(localStorage)), /token-for/);
    await reader.page.mouse.click(200, 200);
    await reader.frame.evaluate(() => dispatchEvent(new Event('online')));
    await until(() => reader.sent.some(({ type, id }) => type === 'drawn' && id));
    assert.deepEqual(new Set(reader.sent.map(({ type }) => type)), new Set(['pan', 'drawn']));
    await admin.request('pan', { ...AREA, encoding: 'packed', presence: true });
    const seated = admin.frame.seats.filter(({ id }) => id).map(({ id }) => id);
    assert.deepEqual(seated, [admin.you.id]);
  });

  await scene('it needs no storage', async ({ reader }) => {
    await reader.page.addInitScript(() => {
      for (const name of ['localStorage', 'sessionStorage', 'indexedDB']) {
        Object.defineProperty(window, name, { get: () => reportError(new Error(`read ${name}`)) });
      }
    });
    await reader.open(`embed${QUERY}`);
    await reader.sees([0, 0, 40, 40]);
  });

  await scene('the blog scrolls past it, and it pauses meanwhile', async ({ admin, reader }) => {
    await reader.open(`embed${QUERY}`);
    await reader.sees([0, 0, 40, 40]);
    await reader.page.mouse.move(200, 200);
    await reader.page.mouse.wheel(0, 1000);
    await settles(() => reader.page.evaluate(() => scrollY), 1000);
    await reader.watches(false);
    await admin.request('toggle', { x: 129, y: 219 });
    await reader.page.evaluate(() => scrollTo(0, 0));
    await reader.sees([0, 0, 600, 400]);

    await reader.frame.evaluate(() => {
      Object.defineProperty(document, 'hidden', { value: true });
      document.dispatchEvent(new Event('visibilitychange'));
    });
    await reader.watches(false);
  });

  await scene('it comes back after a restart', async ({ server, reader }) => {
    await reader.open(`embed${QUERY}`);
    await reader.sees([0, 0, 40, 40]);
    await server.stop();
    await reader.reads('Reconnecting…');
    await server.start();
    await (await server.admin({ hello: { color: RED } })).request('toggle', { x: 129, y: 219 });
    await reader.sees([0, 0, 600, 400]);
    await reader.reads('');
  });

  await scene('it says when a board is private or gone', async ({ server, admin, reader }) => {
    await admin.request('create_board', { name: 'mine', title: 'Mine', copy: true });
    const owner = await server.admin({ board: 'mine' });
    await reader.open(`b/mine/embed${QUERY}`);
    await reader.sees([0, 0, 40, 40]);
    await owner.request('access', { guests: 'none' });
    await reader.reads('This board is private.');
    await reader.sees(null);
    assert.doesNotMatch(await reader.frame.content(), /Mine/);
    await owner.request('access', { guests: 'viewer' });
    await reader.sees([0, 0, 40, 40]);

    await admin.request('delete_board', { board: 'mine' });
    await reader.reads('This board is no longer here.');
    await reader.sees(null);
    await reader.open('b/mine/embed');
    await reader.reads('This board is no longer here.');
    await reader.open('embed?x=1&y=2&w=3');
    assert.match(await reader.frame.locator('p').innerText(), /x, y, w and h/);
  });

  await scene('the page itself is not shown in a frame', async ({ reader }) => {
    await reader.open('');
    assert.equal(await reader.frame.locator('canvas').count(), 0);
  });

  await scene(
    'its link is whole at any size, and nothing in it scrolls',
    async ({ admin, reader: { page, site } }) => {
      await admin.request('erase', AREA);
      await admin.request('describe_board', { title: 'The long winter tournament of '.repeat(2) });
      await page.goto(`${site}embed`);
      await page.getByText('winter').waitFor();
      for (const [width, height] of [
        [200, 150],
        [640, 400],
        [390, 844],
        [1920, 1080],
      ]) {
        await page.setViewportSize({ width, height });
        const box = await page.getByText('Open').boundingBox();
        assert.ok(box.x > 0 && box.x + box.width < width && box.y + box.height < height);
        const { scrollWidth, scrollHeight } = await page.evaluate(() => {
          const { scrollWidth, scrollHeight } = document.documentElement;
          return { scrollWidth, scrollHeight };
        });
        assert.deepEqual([scrollWidth, scrollHeight], [width, height]);
        const { SHOTS } = process.env;
        if (SHOTS) await page.screenshot({ path: join(SHOTS, `embed-${width}x${height}.png`) });
      }
    },
    ['--demo'],
  );
});
