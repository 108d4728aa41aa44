// A loopback TCP proxy that stands for a bad network: slow, stalled or cut.
import { once } from 'node:events';
import { connect, createServer } from 'node:net';

const TICK_MS = 5;

export class Proxy {
  /** Towards the browser. The proxy buffers without limit, as the worst real ones do. */
  bytesPerSecond = Infinity;

  /** How much later than it was sent anything reaches the browser. */
  delayMs = 0;
  port = 0;
  #links = new Set();
  #server = null;
  #timer = null;

  async listen(serverPort) {
    this.#server = createServer({ noDelay: true }, (browser) =>
      this.#connection(browser, serverPort),
    );
    await once(this.#server.listen(0, '127.0.0.1'), 'listening');
    this.port = this.#server.address().port;
    let last = performance.now();
    this.#timer = setInterval(() => {
      const now = performance.now();
      this.#deliver(Math.floor((this.bytesPerSecond * (now - last)) / 1000));
      last = now;
    }, TICK_MS);
    return this;
  }

  /** Closes the connections that there are now, and loses what they had not delivered. */
  cut() {
    for (const { browser } of this.#links) browser.destroy();
  }

  /** Leaves the connections that there are now open but dead, as a phone finds them after a sleep. */
  deafen() {
    for (const link of this.#links) link.deaf = true;
  }

  close() {
    clearInterval(this.#timer);
    this.cut();
    this.#server.close();
  }

  #connection(browser, port) {
    const server = connect({ port, host: '127.0.0.1', noDelay: true });
    const link = { browser, queue: [], deaf: false };
    this.#links.add(link);
    browser.pipe(server);
    server.on('data', (bytes) =>
      link.queue.push({ bytes, dueMs: performance.now() + this.delayMs }),
    );
    for (const end of [browser, server]) {
      end.on('error', () => {});
      end.on('close', () => {
        browser.destroy();
        server.destroy();
        this.#links.delete(link);
      });
    }
  }

  #deliver(allowance) {
    for (const { browser, queue, deaf } of this.#links) {
      while (!deaf && queue[0]?.dueMs <= performance.now() && allowance > 0) {
        const { bytes, dueMs } = queue.shift();
        if (bytes.length > allowance) queue.unshift({ bytes: bytes.subarray(allowance), dueMs });
        browser.write(bytes.subarray(0, Math.min(allowance, bytes.length)));
        allowance -= bytes.length;
      }
    }
  }
}
