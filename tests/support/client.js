// A client written from docs/protocol.md alone, on the `ws` package.
import assert from 'node:assert/strict';

import WebSocket from 'ws';

import { PATIENCE_MS } from './process.js';

export class Client {
  /** Every message so far, in order. */
  messages = [];
  /** What the `cells` frames have shown of the view: "x,y" to colour. */
  cells = new Map();
  welcome = null;
  you = null;
  status = null;
  /** The newest frame, and the view of the newest that had one. */
  frame = null;
  view = null;

  #nextId = 1;
  #waiters = new Set();
  #failure = null;

  constructor(socket) {
    this.socket = socket;
    socket.on('message', (text) => this.#receive(JSON.parse(text)));
    socket.on('error', (error) => this.#fail(error));
    socket.on('unexpected-response', (request, { statusCode }) => {
      this.#fail(Object.assign(new Error(`the upgrade got HTTP ${statusCode}`), { statusCode }));
      socket.terminate();
    });
    /** Resolves with `{ code, reason }`. */
    this.closed = new Promise((resolve) => {
      socket.on('close', (code, reason) => {
        this.#fail(new Error(`the connection closed with ${code} ${reason}`));
        resolve({ code, reason: String(reason) });
      });
    });
  }

  /** Sends an object as JSON, or text as it is. */
  send(message) {
    this.socket.send(typeof message === 'string' ? message : JSON.stringify(message));
  }

  /** Sends a request, and gives its reply: an ack or an error. */
  ask(type, fields) {
    const id = this.#nextId++;
    this.send({ type, id, ...fields });
    return this.next((reply) => reply.id === id && reply.type !== 'progress', `a reply to ${type}`);
  }

  /** Sends a request, and gives its ack. An error is thrown, with its `code`. */
  async request(type, fields) {
    const reply = await this.ask(type, fields);
    if (reply.type === 'ack') return reply;
    throw Object.assign(new Error(`${type}: ${reply.code}: ${reply.message}`), {
      code: reply.code,
    });
  }

  /** Sends a request that must be refused with `code`, and gives the error's message. */
  async refused(code, type, fields) {
    const reply = await this.ask(type, fields);
    assert.equal(reply.code, code, `${type} got ${JSON.stringify(reply).slice(0, 300)}`);
    return reply.message;
  }

  /** The next message to come that is of this type, or that passes this test. */
  next(wanted, what = String(wanted)) {
    const matches = typeof wanted === 'string' ? ({ type }) => type === wanted : wanted;
    return new Promise((resolve, reject) => {
      if (this.#failure) throw this.#failure;
      const timer = setTimeout(() => settle(reject, new Error(`no ${what} came`)), PATIENCE_MS);
      const settle = (outcome, value) => {
        clearTimeout(timer);
        this.#waiters.delete(waiter);
        outcome(value);
      };
      const waiter = {
        offer: (message) => matches(message) && settle(resolve, message),
        fail: (error) => settle(reject, error),
      };
      this.#waiters.add(waiter);
    });
  }

  /** Waits until `condition` holds, looking now and after each message. */
  async until(condition) {
    if (!condition()) await this.next(condition);
  }

  /** The messages so far of one type. */
  all(type) {
    return this.messages.filter((message) => message.type === type);
  }

  /** The live cells as `[x, y]`, in reading order. */
  get live() {
    const points = [...this.cells.keys()].map((key) => key.split(',').map(Number));
    return points.sort((a, b) => a[1] - b[1] || a[0] - b[0]);
  }

  /** Stops reading from the socket, as a stalled client does. */
  stall() {
    this.socket.pause();
  }

  resume() {
    this.socket.resume();
  }

  close() {
    this.socket.close();
    return this.closed;
  }

  /** Vanishes without a goodbye. */
  drop() {
    this.socket.terminate();
  }

  #receive(message) {
    this.messages.push(message);
    if (message.you) this.you = message.you;
    if (message.type === 'welcome') this.welcome = message;
    if (message.type === 'status') this.status = message;
    if (message.type === 'snapshot' || message.type === 'diff') this.#mirror(message);
    for (const waiter of [...this.#waiters]) waiter.offer(message);
  }

  #mirror(frame) {
    this.frame = frame;
    this.view = frame.view ?? this.view;
    if (frame.type === 'snapshot') this.cells.clear();
    for (const [x, y] of frame.died ?? []) {
      assert.ok(this.cells.delete(`${x},${y}`), `${x},${y} died without having lived`);
    }
    for (const [x, y, color] of frame.cells ?? frame.born ?? []) this.cells.set(`${x},${y}`, color);
  }

  #fail(error) {
    this.#failure ??= error;
    for (const waiter of [...this.#waiters]) waiter.fail(this.#failure);
  }
}

/**
 * Connects and waits to be greeted. It signs in with `token`, says `hello` with those fields and
 * watches `view`, each if given. Other options go to `ws`. A refused upgrade throws an error with
 * its `statusCode`.
 */
export async function connect(url, { token, hello, view, ...options } = {}) {
  const client = new Client(new WebSocket(url, { perMessageDeflate: false, ...options }));
  await client.until(() => client.welcome);
  if (token) await client.request('auth', { token });
  await client.until(() => client.status || client.you.role === 'none');
  if (hello) await client.request('hello', hello);
  if (view) await client.request('pan', view);
  return client;
}
