// One WebSocket that reconnects by itself, and pairs requests with their replies.
import { UserError } from '../model/errors.js';
import { Signal } from '../model/signal.js';
import { boardNameIn } from '../model/site.js';
import { explainFairPlay } from './fair-play-wording.js';
import { explainRefusal, isAboutStates } from './wording.js';

const FIRST_RETRY_MS = 400;
const MAX_RETRY_MS = 5000;

/** After this long without a message, the connection is checked. */
const IDLE_MS = 20_000;

/** A new connection, or a check, that gets no message in this time has failed. */
const TIMEOUT_MS = 8000;

/** @type {Record<number, ConnectionState | undefined>} the closes that forbid reconnecting */
const FINAL_CLOSES = { 1011: 'damaged', 4001: 'kicked', 4003: 'banned', 4004: 'deleted' };

/** @type {RequestType[]} all that may be sent before the server knows who the player is */
const INTRODUCTIONS = ['auth', 'hello'];

const OFFLINE_TEXT = 'You are offline, so nothing was changed.';
const LOST_TEXT =
  'The connection dropped before that was confirmed. It was not sent again, so check the board.';

/**
 * Exponential back-off, with jitter so that a crowd does not return all at once.
 * @param {number} failures in a row so far
 * @param {number} random from 0 to 1
 */
export function retryDelayMs(failures, random) {
  return Math.min(MAX_RETRY_MS, FIRST_RETRY_MS * 2 ** failures) * (0.5 + random / 2);
}

/**
 * @typedef {{type: RequestType, resolve(ack: AckMessage): void, reject(error: UserError): void}}
 *   PendingRequest
 */

export class Socket {
  /** @type {Signal<ServerMessage>} every message but the replies to `request` */
  received = new Signal();

  /** @type {Signal<ConnectionState>} */
  closed = new Signal();

  /** @type {Signal<number>} the id of a request that has succeeded or failed */
  settled = new Signal();

  /** @type {Signal<AckMessage | UserError>} the server's reply to any `request` */
  answered = new Signal();

  #scope;
  #url;
  #game;

  /** @type {WebSocket | null} */
  #socket = null;

  /** @type {Map<number, PendingRequest>} */
  #pending = new Map();
  #lastId = 0;
  #failures = 0;
  #mayReconnect = true;

  /** There is one timer at a time: for the next retry, the next check, or a timeout. */
  #cancelTimer = () => {};
  #cancelProbe = () => {};

  /**
   * @param {Scope} scope whose disposal closes the socket for good
   * @param {string} url
   * @param {Game} game which is online once the player has been introduced
   */
  constructor(scope, url, game) {
    this.#game = game;
    this.#scope = scope;
    this.#url = url;
    scope.defer(() => this.#close());
  }

  /** Opens a new connection, in place of the present one if there is one. */
  connect() {
    if (this.#scope.disposed) return;
    this.#close();
    this.#mayReconnect = true;
    this.#socket = new WebSocket(this.#url);
    this.#socket.onmessage = ({ data }) => this.#receive(JSON.parse(data));
    this.#socket.onclose = ({ code }) => this.#disconnect(FINAL_CLOSES[code]);
    this.#setTimer(TIMEOUT_MS, () => this.#disconnect());
  }

  /** Gives up the connection, and tries another after a while. */
  retry() {
    this.#disconnect();
  }

  /** Finds out now whether the connection still works, as after a sleep. */
  check() {
    if (!this.#socket && this.#mayReconnect) this.#reconnect();
    if (this.#socket?.readyState !== WebSocket.OPEN) return;
    // Reporting frame 0 changes nothing. Any message, even a refusal, replaces the timer.
    this.request('drawn', { frame: 0 }).catch(() => {});
    this.#setTimer(TIMEOUT_MS, () => {
      // The request may still be queued behind a large upload.
      if (this.#socket?.bufferedAmount) this.check();
      else this.#disconnect();
    });
  }

  /**
   * Sends a request that needs no ack.
   * @template {RequestType} Type
   * @param {Type} type
   * @param {Fields<Type>} fields
   * @returns {boolean} false if there is no connection
   */
  send(type, fields) {
    return this.#write(type, JSON.stringify({ type, ...fields }));
  }

  /**
   * @template {RequestType} Type
   * @param {Type} type
   * @param {Fields<Type>} fields
   * @returns {Promise<Ack<Type>>} which fails with a UserError
   */
  request(type, fields) {
    const id = ++this.#lastId;
    const reply = new Promise((resolve, reject) => {
      const text = JSON.stringify({ type, ...fields, id });
      // The server would close the connection on a message that is too large.
      if (text.length > this.#game.maxMessageBytes) {
        reject(this.#refusal(type, { code: 'too_large', message: '' }));
      } else if (this.#write(type, text)) {
        this.#pending.set(id, { type, resolve, reject });
      } else {
        reject(new UserError('offline', OFFLINE_TEXT));
      }
    });
    return reply.finally(() => this.settled.emit(id));
  }

  /** @param {number} id of a request that is unanswered */
  typeOf(id) {
    return this.#pending.get(id)?.type;
  }

  /** @type {(type: RequestType, text: string) => boolean} */
  #write(type, text) {
    if (this.#socket?.readyState !== WebSocket.OPEN) return false;
    if (!this.#game.online && !INTRODUCTIONS.includes(type)) return false;
    this.#socket.send(text);
    return true;
  }

  /** @type {(type: RequestType, error: Refusal) => UserError} */
  #refusal(type, error) {
    const fairPlay = explainFairPlay(type, error, this.#game);
    if (fairPlay) return new UserError('fair_play', fairPlay, error.retry_ms);
    const code = isAboutStates(type, error) ? 'states' : error.code;
    return new UserError(code, explainRefusal(type, error, this.#game), error.retry_ms);
  }

  /**
   * Firefox holds back each WebSocket for longer after every one that fails, for up to a minute.
   * So once one has failed, the next waits until the server answers over HTTP.
   */
  async #reconnect() {
    if (this.#failures <= 1 || this.#scope.disposed) return this.connect();
    this.#close();
    const controller = new AbortController();
    this.#setTimer(TIMEOUT_MS, () => this.#disconnect());
    this.#cancelProbe = () => controller.abort();
    const page = new URL('.', this.#url.replace(/^ws/, 'http'));
    const { signal } = controller;
    const response = await fetch(page, { method: 'HEAD', signal }).catch(() => null);
    if (signal.aborted) return;
    // A proxy answers 502 or the like for a server that is away. Some answer 404, so even a board
    // that is missing is tried again.
    if (response?.status === 404 && boardNameIn(page.pathname)) this.#disconnect('missing');
    else if (response && response.status < 500) this.connect();
    else this.#disconnect();
  }

  /** @param {ServerMessage} message */
  #receive(message) {
    this.#setTimer(IDLE_MS, () => this.check());
    const isReply = message.type === 'ack' || message.type === 'error';
    if (!(isReply && this.#settle(message))) this.received.emit(message);
  }

  /**
   * @param {AckMessage | ErrorMessage} reply
   * @returns {boolean} whether a request was waiting for it
   */
  #settle(reply) {
    const { id = 0 } = reply;
    const request = this.#pending.get(id);
    if (!request) return false;
    this.#pending.delete(id);
    if (this.#game.online) this.#failures = 0;
    const answer = reply.type === 'ack' ? reply : this.#refusal(request.type, reply);
    this.answered.emit(answer);
    if (answer instanceof UserError) request.reject(answer);
    else request.resolve(answer);
    return true;
  }

  /** @param {ConnectionState} state */
  #disconnect(state = 'offline') {
    this.#close();
    this.#mayReconnect = !Object.values(FINAL_CLOSES).includes(state);
    if (this.#mayReconnect) {
      this.#setTimer(retryDelayMs(this.#failures++, Math.random()), () => this.#reconnect());
    }
    this.closed.emit(state);
  }

  #close() {
    this.#cancelTimer();
    this.#cancelProbe();
    if (!this.#socket) return;
    this.#socket.onmessage = null;
    this.#socket.onclose = null;
    this.#socket.close();
    this.#socket = null;
    for (const { reject } of this.#pending.values()) reject(new UserError('lost', LOST_TEXT));
    this.#pending.clear();
  }

  /** @type {(ms: number, action: () => void) => void} */
  #setTimer(ms, action) {
    this.#cancelTimer();
    this.#cancelTimer = this.#scope.after(ms, action);
  }
}
