// One person at the page: what they can do to it, and what they can see.
import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';

import { THEMES } from '../../web-client/model/themes.js';
import { PATIENCE_MS, until } from '../support/process.js';

/** Waits until `read` gives `expected`. */
export async function settles(read, expected) {
  let actual;
  // Asking a browser without pause would take its processor from it.
  const agrees = async () =>
    isDeepStrictEqual((actual = await read()), expected) || sleep(20, false);
  await until(agrees).catch((error) => {
    assert.deepEqual(actual, expected);
    throw error;
  });
}

export class Visitor {
  /** What went wrong in the page. */
  errors = [];

  /** Where the test believes the camera to be. Points are worked out from this, not by the page. */
  pose = null;

  /** The codes of the errors that the server has sent it. */
  refusals = [];

  /** Is called with each frame that the server sends it. */
  onFrame = () => {};

  #hasFrame = false;

  constructor(page) {
    this.page = page;
    page.setDefaultTimeout(PATIENCE_MS);
    page.on('pageerror', (error) => this.errors.push(error.stack));
    page.on('console', (message) => message.type() === 'error' && this.errors.push(message.text()));
    page.on('websocket', (socket) => {
      this.#hasFrame = false;
      socket.on('framereceived', ({ payload }) => this.#receive(JSON.parse(payload)));
    });
  }

  #receive(message) {
    if (message.type === 'error') this.refusals.push(message.code);
    if (message.type !== 'snapshot' && message.type !== 'diff') return;
    this.#hasFrame = true;
    this.onFrame(message);
  }

  /** Waits until it is online and has been sent the board. */
  async ready() {
    await this.reads('#summary [role=status]', 'online');
    await until(() => this.#hasFrame, 'a first frame');
  }

  /** Opens the panel of a button, reads a field, and closes it. This works on a phone too. */
  #readField(command, label) {
    const read = ([buttonSelector, fieldSelector]) => {
      const button = document.querySelector(buttonSelector);
      button.click();
      const { value } = document.querySelector(fieldSelector);
      button.click();
      return value;
    };
    return this.page.evaluate(read, [`[data-command=${command}]`, `[aria-label="${label}"]`]);
  }

  /** Where it is looking, as Share gives it: to a hundredth of a cell. Any open panel closes. */
  async camera() {
    const { hash } = new URL(await this.#readField('share', 'Link'));
    const { x, y, zoom } = Object.fromEntries(new URLSearchParams(hash.slice(1)));
    return { x: Number(x), y: Number(y), scale: Number(zoom) };
  }

  /** Its player's name, as People gives it. Any open panel closes. */
  name() {
    return this.#readField('people', 'Your name');
  }

  /** The number of its player's colour, which the first avatar has. */
  async color() {
    const style = await this.page.locator('#avatars .avatar').first().getAttribute('style');
    return Number(/--color(\d+)/.exec(style)[1]);
  }

  /** Waits for a glide to end, and takes the page's word for where. */
  async rest() {
    this.pose = await this.camera();
    await settles(() => this.page.evaluate(() => window.awaitedFrames), 0);
    return this.pose;
  }

  /** Opens a link to a view. The page clears the address once it has gone there. */
  async look(x, y, scale) {
    this.pose = { x, y, scale };
    await this.page.evaluate((hash) => (location.hash = hash), `x=${x}&y=${y}&zoom=${scale}`);
    await settles(() => this.page.evaluate(() => location.hash), '');
  }

  /** How many requests of a type the page has sent since it was loaded. */
  sent(type) {
    return this.page.evaluate(
      (wanted) => window.requests.filter((each) => each.type === wanted).length,
      type,
    );
  }

  /** The number of the newest frame that the page has reported as drawn. */
  frames() {
    return this.page.evaluate(
      () => window.requests.findLast(({ type }) => type === 'drawn')?.frame ?? 0,
    );
  }

  /** The middle of a cell, in the window. */
  point([x, y]) {
    const { width, height } = this.page.viewportSize();
    const { pose } = this;
    return {
      x: width / 2 + (x - pose.x + 0.5) * pose.scale,
      y: height / 2 + (y - pose.y + 0.5) * pose.scale,
    };
  }

  /** The colours along a row of device pixels of a canvas: "#rrggbb", or null where it is mostly clear. */
  pixels(canvas, point, count) {
    const read = ([selector, { x, y }, width]) => {
      const context = new OffscreenCanvas(width, 1).getContext('2d');
      context.drawImage(
        document.querySelector(selector),
        -Math.floor(x * devicePixelRatio),
        -Math.floor(y * devicePixelRatio),
      );
      return Array.from({ length: width }, (_, i) => [...context.getImageData(i, 0, 1, 1).data]);
    };
    const hex = (rgb) => `#${Buffer.from(rgb).toString('hex')}`;
    const name = (rgba) => (rgba[3] < 100 ? null : rgba[3] < 255 ? 'faint' : hex(rgba.slice(0, 3)));
    return this.page.evaluate(read, [canvas, point, count]).then((row) => row.map(name));
  }

  /** Waits until a cell is painted in this colour: a player's number, null for none, or "faint". */
  sees(cell, color, { canvas = '#cells', theme = 'light' } = {}) {
    return settles(
      () => this.pixels(canvas, this.point(cell), 1),
      [THEMES[theme].colors[color] ?? color],
    );
  }

  /** The same, for what lies over the board. */
  seesOver(cell, color) {
    return this.sees(cell, color, { canvas: '#board' });
  }

  /** Waits until an element's text matches. */
  reads(selector, text) {
    return this.page.locator(selector).filter({ hasText: text }).first().waitFor();
  }

  hover(cell) {
    const { x, y } = this.point(cell);
    return this.page.mouse.move(x, y);
  }

  click(cell) {
    const { x, y } = this.point(cell);
    return this.page.mouse.click(x, y);
  }

  /** Presses on the first cell and jumps to each of the others, without letting go. */
  async hold(first, ...others) {
    await this.hover(first);
    await this.page.mouse.down();
    for (const cell of others) await this.hover(cell);
  }

  async drag(...cells) {
    await this.hold(...cells);
    await this.page.mouse.up();
  }

  /** Each argument lists the cells under the fingers at one moment. All lift at the end. */
  async touch(...moments) {
    const devtools = await this.page.context().newCDPSession(this.page);
    let fingers = 0;
    for (const cells of moments) {
      const touchPoints = cells.map((cell, id) => ({ ...this.point(cell), id }));
      await devtools.send('Input.dispatchTouchEvent', {
        type: cells.length > fingers ? 'touchStart' : 'touchMove',
        touchPoints,
      });
      fingers = cells.length;
    }
    await devtools.send('Input.dispatchTouchEvent', { type: 'touchEnd', touchPoints: [] });
    await devtools.detach();
  }

  async keys(...keys) {
    for (const key of keys) await this.page.keyboard.press(key);
  }

  /** Clicks the button of this name. */
  press(name, within = 'body') {
    return this.page.locator(within).getByRole('button', { name, exact: true }).click();
  }

  async choose(entry) {
    await this.press('Menu');
    await this.press(entry, '#panel');
  }

  async type(label, text) {
    const field = this.page.locator('#content').getByLabel(label, { exact: true });
    await field.fill(text);
    await field.press('Enter');
  }

  /** Puts text on the real clipboard, and presses Ctrl+V. */
  async paste(text) {
    const fill = (copied) => {
      const oncopy = (event) => {
        event.clipboardData.setData('text/plain', copied);
        event.preventDefault();
      };
      document.addEventListener('copy', oncopy, { once: true });
      document.execCommand('copy');
    };
    await this.page.evaluate(fill, text);
    await this.keys('Control+v');
  }

  /** A headless tab is never hidden, so this tells the page that it is. */
  setHidden(hidden) {
    const tell = (value) => {
      Object.defineProperty(document, 'hidden', { value, configurable: true });
      document.dispatchEvent(new Event('visibilitychange'));
    };
    return this.page.evaluate(tell, hidden);
  }
}
