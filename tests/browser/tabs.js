// Tabs that share no storage. Opening one costs more than most tests, so they are lent out again.

const DESKTOP = { width: 1100, height: 640 };

/**
 * Runs in each page before its own scripts. It skips the welcome card, keeps a log of requests, and
 * counts the animation frames that the page is waiting for.
 */
function prepare() {
  if (location.host && location.search !== '?newcomer')
    localStorage['lifeboard:/'] ??= '{"welcomed":true}';
  const { send } = WebSocket.prototype;
  window.requests = [];
  WebSocket.prototype.send = function (text) {
    window.requests.push(JSON.parse(text));
    send.call(this, text);
  };
  const { requestAnimationFrame, cancelAnimationFrame } = window;
  window.awaitedFrames = new Set();
  window.requestAnimationFrame = (callback) => {
    const id = requestAnimationFrame((ms) => {
      window.awaitedFrames.delete(id);
      callback(ms);
    });
    window.awaitedFrames.add(id);
    return id;
  };
  window.cancelAnimationFrame = (id) => {
    window.awaitedFrames.delete(id);
    cancelAnimationFrame(id);
  };
}

export class Tabs {
  #browser;
  #all = [];

  constructor(browser) {
    this.#browser = browser;
  }

  /** The options are those of Playwright's contexts, and `fakeClock` for `page.clock`. */
  async take({
    viewport = DESKTOP,
    colorScheme = 'light',
    reducedMotion = 'no-preference',
    fakeClock = false,
    ...device
  }) {
    const kind = JSON.stringify({ fakeClock, ...device });
    let tab = this.#all.find((each) => each.kind === kind && !each.taken);
    if (!tab) {
      const context = await this.#browser.newContext({ viewport, ...device });
      if (fakeClock) await context.clock.install();
      await context.addInitScript(prepare);
      this.#all.push((tab = { kind, page: await context.newPage() }));
    }
    tab.taken = true;
    await tab.page.setViewportSize(viewport);
    await tab.page.emulateMedia({ colorScheme, reducedMotion });
    return tab.page;
  }

  async releaseAll() {
    for (const tab of this.#all.filter(({ taken }) => taken)) {
      const { page } = tab;
      for (const event of ['console', 'pageerror', 'requestfailed', 'websocket'])
        page.removeAllListeners(event);
      await page.mouse.up();
      for (const key of ['Control', 'Shift']) await page.keyboard.up(key);
      await page.evaluate(() => location.host && [localStorage.clear(), sessionStorage.clear()]);
      await page.goto('about:blank');
      tab.taken = false;
    }
  }
}
