// A real `lifeboard relay` on a free port. It has all that a Server has, but no data.
import { Server } from './server.js';

export class Relay extends Server {
  get command() {
    return ['relay', '--port', this.port];
  }
}

/** Starts a relay on that NATS, with the options of `startServer`. Its `token` is the server's. */
export async function startRelay(t, nats, { args = [], ...options } = {}) {
  const relay = await new Relay({ args: [...nats.args, ...args], ...options }).start();
  t?.after(() => relay.stop());
  return relay;
}
