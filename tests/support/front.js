// What LIFEBOARD_RELAY puts in front of each test's server: a NATS of its own, and one relay.
import assert from 'node:assert/strict';

import { Nats } from './nats.js';
import { finish, launch, listening, until } from './process.js';

export const THROUGH_RELAY = Boolean(process.env.LIFEBOARD_RELAY);

/** The options of a test that is about the server's own process, and so is not run through one. */
export const directOnly = (reason) => ({ skip: THROUGH_RELAY && reason });

/** Those of a test's flags that the relay gets too. Each has a value. */
const SHARED_FLAG =
  /^--(host|public-url|tls-\w+|allow-origin|trusted-proxy|log-level|max-(clients|per-address|bandwidth)|(http-timeout|ping-interval)-ms)$/;

export class Front {
  #nats;
  #relay = null;

  constructor(nats) {
    this.#nats = nats;
  }

  static async open() {
    return new Front(await new Nats().start());
  }

  /** The server leaves its port to the relay. */
  get serverArgs() {
    return [...this.#nats.args, '--port', 0];
  }

  get log() {
    return this.#relay?.stderr ?? '';
  }

  /** Starts the relay, and gives its `{ url, port }`. */
  async start(port, args, env) {
    const shared = args.flatMap((arg, i) => (SHARED_FLAG.test(arg) ? [arg, args[i + 1]] : []));
    this.#relay = launch(['relay', '--port', port, ...this.#nats.args, ...shared], { env });
    const address = await listening(this.#relay);
    await until(() => !/no server has answered/.test(this.log) || /linked to/.test(this.log));
    return address;
  }

  /** Ends the relay with the signal that ended its server. */
  async close(signal) {
    this.#relay?.child.kill(signal);
    const result = this.#relay && (await finish(this.#relay));
    await this.#nats.kill();
    if (result && signal !== 'SIGKILL') assert.equal(result.status, 0, result.stderr);
  }
}
