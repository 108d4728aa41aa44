// What each browser test is given: a server of its own, an independent witness, and visitors.
import assert from 'node:assert/strict';

import { fromRows } from '../../web-client/model/shapes.js';
import { Server } from '../support/server.js';
import { pageUrl } from './chromium.js';
import { Proxy } from './proxy.js';
import { SubPathProxy } from './sub-path.js';
import { settles, Visitor } from './visitor.js';

export const PHONE = { viewport: { width: 390, height: 780 }, hasTouch: true, isMobile: true };

export const GLIDER = '.o ..o ooo';

/** Cells in reading order, drawn as rows of `.` and `o` with the top-left at x,y. */
export const shape = (rows, x = 0, y = 0) => fromRows(rows).map(([dx, dy]) => [x + dx, y + dy]);

/** Those declared so far; play.js runs them. */
export const scenes = [];

/** `args` are more flags for the server. */
export function scene(name, play, args = []) {
  scenes.push({ name, play, args });
}

export class Stage {
  #tabs;
  #visitors = [];
  #proxies = [];
  #extraTabs = [];

  /** Console errors that match are expected. */
  tolerated = /^$/;

  constructor(tabs) {
    this.#tabs = tabs;
  }

  async open(args) {
    this.server = await new Server({ args }).start();
    await this.attend();
  }

  /** Takes another server in place of the first. The options are those of `Server`. */
  async replaceServer(options) {
    await this.server.stop();
    this.server = await new Server(options).start();
  }

  /** Connects `admin`, who watches the middle of the board in the `cells` encoding. */
  async attend() {
    this.admin = await this.server.admin({
      view: { x: -128, y: -128, w: 256, h: 256 },
      hello: { color: 15 },
    });
  }

  /** Waits until these are the live cells that the server has there. */
  holds(cells) {
    return settles(() => this.admin.live, cells);
  }

  /** Waits until the status has these fields. */
  is(fields) {
    const now = () =>
      Object.fromEntries(Object.keys(fields).map((name) => [name, this.admin.status[name]]));
    return settles(now, fields);
  }

  reaches(generation) {
    return settles(() => this.admin.frame.generation, generation);
  }

  put(alive) {
    return this.admin.request('set', { alive });
  }

  async proxy() {
    this.#proxies.push(await new Proxy().listen(this.server.port));
    return this.#proxies.at(-1);
  }

  /** The address of the site behind a proxy that puts it under a path. */
  async underPath(path) {
    this.#proxies.push(await new SubPathProxy().listen(this.server.port, path));
    return new URL(path, pageUrl(this.#proxies.at(-1).port)).href;
  }

  /** Opens a link as it is, and waits for nothing more. */
  async follow(link, options = {}) {
    const visitor = new Visitor(await this.#tabs.take(options));
    this.#visitors.push(visitor);
    await visitor.page.goto(link);
    return visitor;
  }

  /**
   * Opens the page at 20 pixels a cell, or wherever it lands if `pose` is null. Other options are
   * those of `Tabs.take`.
   */
  async visit({
    token,
    pose = { x: 0, y: 0, scale: 20 },
    newcomer,
    port = this.server.port,
    ...options
  } = {}) {
    const visitor = new Visitor(await this.#tabs.take(options));
    this.#visitors.push(visitor);
    const fields = {
      ...(token && { token }),
      ...(pose && { x: pose.x, y: pose.y, zoom: pose.scale }),
    };
    await visitor.page.goto(
      `${pageUrl(port)}${newcomer ? '?newcomer' : ''}#${new URLSearchParams(fields)}`,
    );
    await visitor.ready();
    visitor.pose = pose;
    return visitor;
  }

  /** Opens another tab of a visitor's browser, which shares their storage. */
  async visitAgain({ page }) {
    const visitor = new Visitor(await page.context().newPage());
    this.#visitors.push(visitor);
    this.#extraTabs.push(visitor.page);
    await visitor.page.goto(page.url());
    await visitor.ready();
    // A tab in the background is hardly ever painted, and so is slow to click in.
    await page.bringToFront();
    return visitor;
  }

  visitAsAdmin(options) {
    return this.visit({ token: this.server.token, ...options });
  }

  async close() {
    const errors = this.#visitors
      .flatMap((visitor) => visitor.errors)
      .filter((error) => !this.tolerated.test(error));
    for (const page of this.#extraTabs) await page.close();
    await this.#tabs?.releaseAll();
    for (const proxy of this.#proxies) proxy.close();
    await this.server?.stop();
    assert.deepEqual(errors, [], 'errors in the console');
  }
}
