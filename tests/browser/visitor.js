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

async function middleOf(locator) {
  await locator.waitFor();
  const measure = (element) => {
    element.scrollIntoView({ block: 'nearest' });
    const { x, y, width, height } = element.getBoundingClientRect();
    return { x: x + width / 2, y: y + height / 2 };
  };
  return locator.evaluate(measure);
}

/** The page takes a press this soon after another, and this near it, for a double one. */
export const DOUBLE_PRESS = { ms: 520, pixels: 40 };

export class Visitor {
  /** What went wrong in the page. */
  errors = [];

  /** Where the test believes the camera to be. Points are worked out from this, not by the page. */
  pose = null;

  /** Whether the test expects offset rows. */
  hexagonal = false;

  /** The codes of the errors that the server has sent it. */
  refusals = [];

  /** Is called with each frame that the server sends it. */
  onFrame = () => {};

  #hasFrame = false;
  #lastPress = null;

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

  /** Does something that leads to another board, and gives the address of that once it is ready. */
  async travel(action) {
    const from = new URL(this.page.url()).pathname;
    await Promise.all([this.page.waitForURL(({ pathname }) => pathname !== from), action()]);
    await this.ready();
    await this.page.locator('#controls').waitFor();
    this.#lastPress = null;
    return this.page.url().split('#')[0];
  }

  /** Makes a press at a point, after a pause if it would be the second half of a double one. */
  async #deliberately(point, press) {
    const last = this.#lastPress;
    if (last && Math.hypot(point.x - last.x, point.y - last.y) < DOUBLE_PRESS.pixels) {
      await sleep(Math.max(0, last.ms + DOUBLE_PRESS.ms - Date.now()));
    }
    await press();
    this.#lastPress = { ...point, ms: Date.now() };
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

  /** Where it is looking, as Share gives it, rounded. Any open panel closes. */
  async camera() {
    const { hash } = new URL(await this.#readField('share', 'Link'));
    const { x, y, zoom } = Object.fromEntries(new URLSearchParams(hash.slice(1)));
    const round = (text) => Number(Number(text).toFixed(2)) + 0;
    return { x: round(x), y: round(y), scale: Number(Number(zoom).toPrecision(4)) };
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
    await settles(() => this.page.evaluate(() => window.awaitedFrames.size), 0);
    return this.pose;
  }

  /** Opens a link to a view. The page goes there before this returns. */
  async look(x, y, scale) {
    this.pose = { x, y, scale };
    // The page writes the fields in another order, so this is never the address that it has.
    await this.page.evaluate((hash) => (location.hash = hash), `zoom=${scale}&x=${x}&y=${y}`);
    await until(() => this.page.evaluate(() => history.state));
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
    const [dx, dy] = [x - pose.x + 0.5, y - pose.y + 0.5];
    const [across, down] = this.hexagonal ? [dx - dy / 2, dy * Math.sqrt(0.75)] : [dx, dy];
    return { x: width / 2 + across * pose.scale, y: height / 2 + down * pose.scale };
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
    return this.#deliberately({ x, y }, () => this.page.mouse.click(x, y));
  }

  /** Presses on the first cell and jumps to each of the others, without letting go. */
  async hold(first, ...others) {
    await this.hover(first);
    await this.#deliberately(this.point(first), () => this.page.mouse.down());
    for (const cell of others) await this.hover(cell);
  }

  async drag(...cells) {
    await this.hold(...cells);
    await this.page.mouse.up();
  }

  /** Each argument lists the cells under the fingers at one moment. All lift at the end. */
  touch(...moments) {
    return this.#deliberately(this.point(moments[0][0]), () => this.#touch(moments));
  }

  async #touch(moments) {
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

  /** Two quick presses on a cell or an element, by finger if the page has touch. */
  async twice(target) {
    const point = Array.isArray(target) ? this.point(target) : await middleOf(target);
    const hasTouch = await this.page.evaluate(() => navigator.maxTouchPoints > 0);
    const devtools = await this.page.context().newCDPSession(this.page);
    const send = (isDown, clickCount, timestamp) => {
      if (hasTouch) {
        const [type, touchPoints] = isDown ? ['touchStart', [point]] : ['touchEnd', []];
        return devtools.send('Input.dispatchTouchEvent', { type, touchPoints, timestamp });
      }
      const type = isDown ? 'mousePressed' : 'mouseReleased';
      const event = { type, ...point, button: 'left', clickCount, timestamp };
      return devtools.send('Input.dispatchMouseEvent', event);
    };
    if (!hasTouch) await this.page.mouse.move(point.x, point.y);
    await this.#deliberately(point, async () => {
      // The events carry their own times, so they are a double press however busy the machine is.
      const start = Date.now() / 1000;
      for (const count of [1, 2]) {
        await send(true, count, start + 0.1 * count - 0.1);
        await send(false, count, start + 0.1 * count - 0.08);
        await this.page.evaluate(() => new Promise(requestAnimationFrame));
      }
    });
    this.#lastPress.ms += 120;
    await devtools.detach();
  }

  async keys(...keys) {
    this.#lastPress = null;
    for (const key of keys) await this.page.keyboard.press(key);
  }

  button(name, within = 'body') {
    return this.page.locator(within).getByRole('button', { name, exact: true });
  }

  /** Clicks the button of this name. */
  press(name, within) {
    return this.use(this.button(name, within));
  }

  /** Clicks an element, or taps it. */
  async use(locator, how = 'click') {
    await this.#deliberately(await middleOf(locator), () => locator[how]());
  }

  /** Goes ahead with what the page has asked about. */
  agree() {
    return this.use(this.page.locator('#agree'));
  }

  /** The types of the requests that it has sent to change cells. */
  edits() {
    const types = ['toggle', 'set', 'paste', 'erase', 'fill', 'move', 'crop', 'undo', 'redo'];
    const sent = (wanted) =>
      window.requests.map(({ type }) => type).filter((each) => wanted.includes(each));
    return this.page.evaluate(sent, types);
  }

  async choose(entry) {
    await this.press('Menu');
    await this.press(entry, '#panel');
  }

  async type(label, text) {
    const field = this.page.locator('#content').getByLabel(label, { exact: true });
    await field.fill(text);
    await field.press('Enter');
    this.#lastPress = null;
  }

  /** Puts text on the real clipboard. */
  async setClipboard(text) {
    const fill = (copied) => {
      const oncopy = (event) => {
        event.clipboardData.setData('text/plain', copied);
        event.preventDefault();
      };
      document.addEventListener('copy', oncopy, { once: true });
      document.execCommand('copy');
    };
    await this.page.evaluate(fill, text);
  }

  /** What the real clipboard holds. The page never sees this paste. */
  async clipboard() {
    await this.page.evaluate(() => {
      window.pasted = new Promise((resolve) => {
        const onpaste = (event) => {
          event.stopImmediatePropagation();
          resolve(event.clipboardData.getData('text/plain'));
        };
        window.addEventListener('paste', onpaste, { capture: true, once: true });
      });
    });
    await this.keys('Control+v');
    return this.page.evaluate(() => window.pasted);
  }

  /** Takes a pattern from the library, by the keyboard. */
  async take(name) {
    await this.keys('l');
    await this.type('Search', name);
    await this.reads('#held', name);
  }

  async paste(text) {
    await this.setClipboard(text);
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
