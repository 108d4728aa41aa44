// One WebSocket that comes back by itself, and pairs requests with their replies.
import { Signal } from '../model/signal.js';

const FIRST_RETRY_MS = 400;
const LAST_RETRY_MS = 15000;
const QUIET_MS = 20000;
const ANSWER_MS = 8000;

/** @type {Record<number, Link>} */
const FINAL_CLOSES = { 4001: 'kicked', 4003: 'banned' };

/** The server's error, or ours: `offline` if the request never left, `lost` if its fate is unknown. */
export class Refusal extends Error {
  /**
   * @param {string} code
   * @param {string} message
   */
  constructor(code, message) {
    super(message);
    this.code = code;
  }
}

/** @type {(failures: number, chance: number) => number} jittered, so that a crowd does not return at once */
export const retryDelayMs = (failures, chance) =>
  Math.min(LAST_RETRY_MS, FIRST_RETRY_MS * 2 ** failures) * (0.5 + chance / 2);

export class Socket {
  /** @type {Signal<Message>} all but replies */
  received = new Signal();

  /** @type {Signal<Link>} */
  closed = new Signal();

  /** @type {Signal<number>} the id of a request that has ended, well or not */
  settled = new Signal();

  /** @type {WebSocket | null} */
  #socket = null;

  /** @type {Map<number, {resolve(reply: Message): void, reject(error: Refusal): void}>} */
  #waiting = new Map();
  #url;
  #lastId = 0;
  #failures = 0;
  #dismissed = false;

  /** Waits for the next retry, or for a sign of life. */
  #timer = 0;

  /** @param {string} url */
  constructor(url) {
    this.#url = url;
  }

  connect() {
    this.#abandon();
    this.#dismissed = false;
    const socket = (this.#socket = new WebSocket(this.#url));
    socket.onmessage = ({ data }) => this.#receive(JSON.parse(data));
    socket.onclose = ({ code }) => this.drop(FINAL_CLOSES[code]);
    this.#after(ANSWER_MS, () => this.drop());
  }

  /** Finds out now whether the connection still works, as after a sleep. */
  check() {
    if (!this.#socket && !this.#dismissed) this.connect();
    if (this.#socket?.readyState !== WebSocket.OPEN) return;
    this.request('presence').catch(() => {});
    // A large upload holds the question up.
    this.#after(ANSWER_MS, () => (this.#socket?.bufferedAmount ? this.check() : this.drop()));
  }

  /** @param {Link} [final] given if we are not to come back unasked */
  drop(final) {
    this.#abandon();
    this.#dismissed = Boolean(final);
    if (!final) this.#after(retryDelayMs(this.#failures++, Math.random()), () => this.connect());
    this.closed.emit(final ?? 'offline');
  }

  /** @type {(type: string, fields?: object) => boolean} */
  send(type, fields) {
    if (this.#socket?.readyState !== WebSocket.OPEN) return false;
    this.#socket.send(JSON.stringify({ type, ...fields }));
    return true;
  }

  /** @type {(type: string, fields?: object) => Promise<Message>} */
  request(type, fields) {
    const id = ++this.#lastId;
    return new Promise((resolve, reject) => {
      if (this.send(type, { ...fields, id })) this.#waiting.set(id, { resolve, reject });
      else reject(new Refusal('offline', 'You are offline, so nothing was changed.'));
    }).finally(() => this.settled.emit(id));
  }

  /** @param {Message} message */
  #receive(message) {
    this.#after(QUIET_MS, () => this.check());
    const waiter = this.#waiting.get(message.id);
    if (!waiter || message.type === 'progress') return this.received.emit(message);
    this.#waiting.delete(message.id);
    this.#failures = 0;
    if (message.type === 'ack') waiter.resolve(message);
    else waiter.reject(new Refusal(message.code, message.message));
  }

  #abandon() {
    clearTimeout(this.#timer);
    if (!this.#socket) return;
    this.#socket.onmessage = this.#socket.onclose = null;
    this.#socket.close();
    this.#socket = null;
    const text =
      'The connection dropped before that was confirmed. It was not sent again, so check the board.';
    for (const { reject } of this.#waiting.values()) reject(new Refusal('lost', text));
    this.#waiting.clear();
  }

  /** @type {(ms: number, act: () => void) => void} */
  #after(ms, act) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(act, ms);
  }
}
