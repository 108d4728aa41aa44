// A real `lifeboard serve` on a free port, with a data folder of its own.
//
// With LIFEBOARD_RELAY set, each that has no `--nats` of its own gets a relay in front, which its
// `url` and `port` then lead to. The two start and stop together.
import assert from 'node:assert/strict';

import { connect } from './client.js';
import { Front, THROUGH_RELAY } from './front.js';
import { finish, isAlive, launch, lifeboard, listening, temporaryFolder } from './process.js';

export const ADMIN_TOKEN = 'token-for-tests';

/** Flags that turn every rate off. */
export const UNLIMITED = ['--rate', '0', '--cell-rate', '0', '--max-per-address', '0'];

export class Server {
  #running = null;
  #front = null;
  #clients = new Set();

  /**
   * Options: `args` (more flags), `data` (a folder), `token` (null has one generated), and the
   * `env`, `cwd` and `wrapper` of `launch`.
   */
  constructor({ args = [], data = temporaryFolder(), token = ADMIN_TOKEN, ...launching } = {}) {
    Object.assign(this, { args, data, token, launching, port: 0, url: '' });
  }

  get pid() {
    return this.#running.child.pid;
  }

  get stdout() {
    return this.#running.stdout;
  }

  get log() {
    return this.#running.stderr + (this.#front?.log ?? '');
  }

  /** Resolves once the process has ended, with `{ status, signal, stdout, stderr }`. */
  get ended() {
    return this.#running.ended;
  }

  get socketUrl() {
    return `${this.url.replace(/^http/, 'ws')}ws`;
  }

  get adminLink() {
    return `${this.url}#token=${this.token}`;
  }

  /** The words that come before its `args`. */
  get command() {
    const tokenArgs = this.token ? ['--admin-token', this.token] : [];
    return ['serve', '--port', this.port, '--data', this.data, ...tokenArgs];
  }

  /** Starts it, on the same folder and port as last time if there was one. */
  async start(args = this.args) {
    this.#front = THROUGH_RELAY && !args.includes('--nats') ? await Front.open() : null;
    this.#running = launch(
      [...this.command, ...args, ...(this.#front?.serverArgs ?? [])],
      this.launching,
    );
    try {
      const own = await listening(this.#running);
      Object.assign(this, (await this.#front?.start(this.port, args, this.launching.env)) ?? own);
    } catch (error) {
      await this.kill();
      throw error;
    }
    return this;
  }

  /** Sends the signal and waits for the end. */
  async kill(signal = 'SIGKILL') {
    this.#running.child.kill(signal);
    const result = await finish(this.#running);
    await this.#front?.close(signal);
    this.#clients.clear();
    return result;
  }

  /** Stops it if it was not killed, and demands a clean exit, which the sanitizers would spoil. */
  async stop() {
    if (this.#running.child.killed && !isAlive(this.#running)) return;
    for (const client of this.#clients) client.drop();
    const { status, signal, stderr } = await this.kill('SIGTERM');
    assert.equal(status, 0, `the server ended with ${signal ?? status}:\n${stderr}`);
  }

  async restart(args) {
    await this.stop();
    return this.start(args);
  }

  /** A guest, unless the options of `connect` in client.js have a `token`. They may name a `board`. */
  async connect({ board, ...options } = {}) {
    const url = board ? this.socketUrl.replace(/ws$/, `b/${board}/ws`) : this.socketUrl;
    const client = await connect(url, options);
    this.#clients.add(client);
    return client;
  }

  admin(options) {
    return this.connect({ token: this.token, ...options });
  }

  fetch(path, options) {
    return fetch(new URL(path, this.url), options);
  }

  /** The value of one line of /metrics. */
  async metric(name) {
    const headers = { Authorization: `Bearer ${this.token}` };
    const lines = (await (await this.fetch('metrics', { headers })).text()).split('\n');
    const line = lines.find((each) => each.startsWith(`${name} `));
    assert.ok(line, `there is no metric ${name}`);
    return Number(line.slice(name.length));
  }

  /** Runs `lifeboard ctl` against this server, as its admin. */
  ctl(args, options) {
    const access = this.token ? ['--admin-token', this.token] : ['--data', this.data];
    return lifeboard(['ctl', '--url', this.url, ...access, ...args], options);
  }
}

/** Starts a server. It is stopped when the test `t` ends; with null, call `stop()` yourself. */
export async function startServer(t, options) {
  const server = await new Server(options).start();
  t?.after(() => server.stop());
  return server;
}
