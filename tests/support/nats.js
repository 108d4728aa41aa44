// A real nats-server on loopback, with a free port.
import { fileWith, finish, launch, until } from './process.js';

export class Nats {
  #running = null;
  #monitor = '';

  /**
   * Options: `user` and `password`, or a `token`; `tls`, from `makeCertificate`; `clientCa`, the
   * certificate file that clients must match; `config`, more lines for its configuration; and `env`.
   */
  constructor(options = {}) {
    Object.assign(this, { options, port: -1 });
  }

  get pid() {
    return this.#running.child.pid;
  }

  get log() {
    return this.#running.stderr;
  }

  /** Its `HOST:PORT`. */
  get address() {
    return `127.0.0.1:${this.port}`;
  }

  /** With its password or token. */
  get url() {
    const { user, password, token, tls } = this.options;
    const secret = user ? `${user}:${password}` : token;
    return `${tls ? 'tls' : 'nats'}://${secret ? `${secret}@` : ''}${this.address}`;
  }

  /** The flags with which `serve` or `relay` reach it. */
  get args() {
    const { tls } = this.options;
    return ['--nats', this.url, ...(tls ? ['--nats-ca-file', tls.cert] : [])];
  }

  #configuration() {
    const { user, password, token, tls, clientCa, config = '' } = this.options;
    const verify = clientCa ? `, verify: true, ca_file: "${clientCa}"` : '';
    return [
      `host: 127.0.0.1, port: ${this.port}, http_port: -1`,
      user ? `authorization { user: "${user}", password: "${password}", timeout: 30 }` : '',
      token ? `authorization { token: "${token}", timeout: 30 }` : '',
      tls ? `tls { cert_file: "${tls.cert}", key_file: "${tls.key}", timeout: 30${verify} }` : '',
      config,
    ].join('\n');
  }

  /** Starts it, on the same port as last time if there was one. */
  async start() {
    const file = fileWith(`${this.#configuration()}\n`);
    this.#running = launch(['--config', file], { binary: 'nats-server', env: this.options.env });
    await Promise.race([
      until(() => /Server is ready/.test(this.log) || this.#running.child.exitCode !== null),
      this.#running.ended,
    ]);
    const ready = /Listening for client connections on \S+:(\d+)/.exec(this.log);
    if (!ready) throw new Error(`nats-server did not start: ${this.log}`);
    this.port = Number(ready[1]);
    this.#monitor = /Starting http monitor on (\S+)/.exec(this.log)[1];
    return this;
  }

  pause() {
    this.#running.child.kill('SIGSTOP');
  }

  resume() {
    this.#running.child.kill('SIGCONT');
  }

  async kill() {
    this.#running.child.kill('SIGKILL');
    await finish(this.#running);
  }

  async restart() {
    await this.kill();
    return this.start();
  }

  /** The subjects that its clients subscribe to, in order, and once for each subscriber. */
  async subjects() {
    const { connections } = await (await fetch(`http://${this.#monitor}/connz?subs=1`)).json();
    return connections.flatMap((each) => each.subscriptions_list ?? []).sort();
  }
}

/** Starts one. It is killed when the test `t` ends; with null, call `kill()` yourself. */
export async function startNats(t, options) {
  const nats = await new Nats(options).start();
  t?.after(() => nats.kill());
  return nats;
}
