// The page's benchmark: what a frame costs in script and in bytes, and how late it is on a slow link.
import { setTimeout as sleep } from 'node:timers/promises';

import { Camera } from '../../../web-client/model/camera.js';
import { wantedView } from '../../../web-client/session/reports.js';
import { launchChromium, pageUrl } from '../../browser/chromium.js';
import { Stage } from '../../browser/scene.js';
import { Tabs } from '../../browser/tabs.js';
import { UNLIMITED } from '../../support/server.js';
import { printHead, printRow } from '../table.js';

const FULL_HD = { width: 1920, height: 1080 };
const ONE_PIXEL_A_CELL = { x: 0, y: 0, scale: 1 };
const LATENCY_MS = 50;
const FILL_SIDE = 1024;
const SLOW_BYTES_PER_SECOND = 1e6 / 8;

const square = (side) => ({ x: -side / 2, y: -side / 2, w: side, h: side });
const bytesOf = (message) => JSON.stringify(message).length;
const quantile = (values, q) =>
  [...values].sort((a, b) => a - b)[Math.floor(q * (values.length - 1))];

/** A one-colour soup about the origin, half alive. `side` is a multiple of FILL_SIDE. */
async function fillSoup(admin, side) {
  await admin.request('pan', { x: 1e9, y: 1e9, w: 1, h: 1 });
  for (let y = -side / 2; y < side / 2; y += FILL_SIDE) {
    for (let x = -side / 2; x < side / 2; x += FILL_SIDE)
      await admin.request('fill', { x, y, w: FILL_SIDE, h: FILL_SIDE });
  }
}

/** A tick for each frame that the server can send. */
async function runAtFullRate(admin) {
  await admin.request('speed', { interval_ms: 33 });
  await admin.request('start');
}

/** The first snapshot of each view, and then its diff for one generation. */
async function framesOf({ server, admin }, views) {
  const clients = await Promise.all(views.map((view) => server.connect({ view })));
  const sync = () => Promise.all(clients.map((client) => client.request('sync')));
  await sync();
  await admin.request('step');
  await sync();
  return clients.map((client) => ({
    snapshot: client.all('snapshot')[0],
    diff: client
      .all('diff')
      .find(({ generation }) => generation > client.all('snapshot')[0].generation),
  }));
}

/** The page is loaded at the first speed, and then the link is slow and the soup runs. */
async function measureLag(stage, what, firstBytesPerSecond) {
  await fillSoup(stage.admin, 1024);
  const proxy = await stage.proxy();
  proxy.bytesPerSecond = firstBytesPerSecond;
  const visitor = await stage.visit({
    port: proxy.port,
    viewport: { width: 512, height: 512 },
    pose: ONE_PIXEL_A_CELL,
  });
  proxy.bytesPerSecond = SLOW_BYTES_PER_SECOND;

  const present = [];
  stage.admin.socket.on('message', () =>
    present.push({ ms: Date.now(), generation: stage.admin.frame.generation }),
  );
  const arrivals = [];
  visitor.onFrame = ({ generation }) => arrivals.push({ ms: Date.now(), generation });
  await runAtFullRate(stage.admin);
  await sleep(15_000);

  // A frame is at its oldest just before the next one replaces it.
  const supersededMs = ({ generation }) =>
    present.find((frame) => frame.generation > generation)?.ms ?? Infinity;
  const lags = arrivals
    .slice(1)
    .map(({ ms }, i) => Math.max(0, ms - supersededMs(arrivals[i])) / 1000);
  const figures = `${quantile(lags, 0.5).toFixed(2)} s median, ${quantile(lags, 1).toFixed(2)} s at worst`;
  printRow(
    `Behind the present, 512x512 of a fresh soup ${what}`,
    `${figures} (${(arrivals.length / 15).toFixed(1)} frames a second)`,
  );
}

/** Runs in the page. It reports a frame as drawn only once all its parts have loaded. */
function noteWhenUsable() {
  const { send } = WebSocket.prototype;
  WebSocket.prototype.send = function (text) {
    if (JSON.parse(text).type === 'drawn') window.usableMs ??= performance.now();
    send.call(this, text);
  };
}

const MEASURES = {
  async script(stage) {
    await fillSoup(stage.admin, 2048);
    const visitor = await stage.visit({ viewport: FULL_HD, pose: ONE_PIXEL_A_CELL });
    const devtools = await visitor.page.context().newCDPSession(visitor.page);
    await devtools.send('Performance.enable', { timeDomain: 'threadTicks' });
    const sample = async () => {
      const { metrics } = await devtools.send('Performance.getMetrics');
      const ms = (name) => 1000 * metrics.find((metric) => metric.name === name).value;
      const { generation } = stage.admin.frame;
      return {
        script: ms('ScriptDuration'),
        all: ms('TaskDuration'),
        frames: await visitor.frames(),
        generation,
      };
    };
    await runAtFullRate(stage.admin);
    let before = await sample();
    for (const seconds of [3, 7, 10]) {
      await sleep(1000 * seconds);
      const after = await sample();
      const frames = after.frames - before.frames;
      const each = (name) => `${((after[name] - before[name]) / frames).toFixed(1)} ms`;
      const what = `Main thread per frame, 1920x1080 of a 2048x2048 soup, generations ${before.generation} to ${after.generation}`;
      printRow(
        what,
        `${each('all')} (${each('script')} of script; ${Math.round(frames / seconds)} frames a second)`,
      );
      before = after;
    }
  },

  async load(stage) {
    await stage.admin.request('fill', square(20));
    const proxy = await stage.proxy();
    proxy.delayMs = LATENCY_MS;
    const times = [];
    for (let round = 0; round < 7; round++) {
      const context = await browser.newContext();
      await context.addInitScript(noteWhenUsable);
      const page = await context.newPage();
      await page.goto(pageUrl(proxy.port));
      times.push(await (await page.waitForFunction(() => window.usableMs)).jsonValue());
      await context.close();
    }
    const seconds = (q) => (quantile(times, q) / 1000).toFixed(2);
    const what = `Cold load to the first frame, over HTTP/1.1 with ${LATENCY_MS} ms of latency`;
    printRow(what, `${seconds(0.5)} s (${seconds(0)} to ${seconds(1)})`);
  },

  async diff(stage) {
    await fillSoup(stage.admin, 1024);
    await stage.admin.request('step', { generations: 1000 });
    const [cells, packed] = await framesOf(stage, [
      square(1024),
      { ...square(1024), encoding: 'packed' },
    ]);
    const changed = cells.diff.born.length + cells.diff.died.length;
    const each = ({ diff }) => (bytesOf(diff) / changed).toFixed(2);
    printRow(
      'Bytes per changed cell, 1024x1024 soup at generation 1,000',
      `${each(packed)} (\`cells\`: ${each(cells)})`,
    );
  },

  async fitted(stage) {
    const side = 15 * FILL_SIDE;
    await fillSoup(stage.admin, side);
    for (let done = 0; done < 1000; done += 100)
      await stage.admin.request('step', { generations: 100 });
    const { bounds, population } = await stage.admin.request('overview');
    const camera = new Camera();
    camera.resize(FULL_HD.width, FULL_HD.height, 1);
    camera.moveTo(camera.framing(bounds));
    const { rect, level } = wantedView(camera, stage.admin.welcome.limits.packed_view_pixels);
    const [{ snapshot, diff }] = await framesOf(stage, [{ ...rect, level, encoding: 'packed' }]);
    const what = `${(population / 1e6).toFixed(1)} million cells of such soup filling 1920x1080 (level ${level})`;
    printRow(`Snapshot of ${what}`, `${(bytesOf(snapshot) / 1000).toFixed(1)} KB`);
    printRow('Its one-generation diff', `${(bytesOf(diff) / 1000).toFixed(1)} KB`);
  },

  link: (stage) => measureLag(stage, 'over 1 Mbit/s', SLOW_BYTES_PER_SECOND),
  drop: (stage) => measureLag(stage, 'over a fast link that drops to 1 Mbit/s', Infinity),
};

const browser = await launchChromium();
printHead('Measure', 'Result');
for (const name of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(MEASURES)) {
  const stage = new Stage(new Tabs(browser));
  await stage.open(UNLIMITED);
  await MEASURES[name](stage).finally(() => stage.close());
}
await browser.close();
