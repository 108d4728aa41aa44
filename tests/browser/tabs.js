// Tabs that share no storage. Opening one costs more than most tests, so they are lent out again.

const DESKTOP = { width: 1100, height: 640 };

/** Runs in each page before its own scripts: skips the welcome card, and keeps a log of requests. */
function prepare() {
  if (location.host && location.search !== '?newcomer')
    localStorage['lifeboard:/'] ??= '{"welcomed":true}';
  const { send } = WebSocket.prototype;
  window.requests = [];
  WebSocket.prototype.send = function (text) {
    window.requests.push(JSON.parse(text));
    send.call(this, text);
  };
}

export class Tabs {
  #browser;
  #all = [];

  constructor(browser) {
    this.#browser = browser;
  }

  /** The options are those of Playwright's contexts. */
  async take({
    viewport = DESKTOP,
    colorScheme = 'light',
    reducedMotion = 'no-preference',
    ...device
  }) {
    const kind = JSON.stringify(device);
    let tab = this.#all.find((each) => each.kind === kind && !each.taken);
    if (!tab) {
      const context = await this.#browser.newContext({ viewport, ...device });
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
      for (const event of ['console', 'pageerror', 'dialog', 'websocket'])
        page.removeAllListeners(event);
      await page.mouse.up();
      for (const key of ['Control', 'Shift']) await page.keyboard.up(key);
      await page.evaluate(() => location.host && localStorage.clear());
      await page.goto('about:blank');
      tab.taken = false;
    }
  }
}
