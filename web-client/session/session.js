// One connection to one board, with the page's copy of what the server has said.
//
// A session knows nothing of the DOM and shares no state with another, so a page may hold several.
import { Board } from '../model/board.js';
import { Game } from '../model/game.js';
import { People } from '../model/people.js';
import { Scope } from '../model/scope.js';
import { Signal } from '../model/signal.js';
import { Account } from './account.js';
import { pollOverview, reportDrawn, reportPresence, reportView } from './reports.js';
import { Socket } from './socket.js';

export class Session {
  board = new Board();
  game = new Game();
  people = new People();

  /** @type {Signal<Frame>} a frame has been applied to the three above */
  frameApplied = new Signal();

  /** @type {Signal<SummonMessage>} */
  summoned = new Signal();

  /** @type {Signal<ProgressMessage>} */
  progressed = new Signal();

  #scope = new Scope();
  #socket;
  #notifier;

  /**
   * Nothing is sent until `connect`.
   * @param {string} url of the board's WebSocket
   * @param {Deps<'viewer' | 'profile' | 'notifier'>} deps which may outlive the session
   */
  constructor(url, { viewer, profile, notifier }) {
    const { game, people, frameApplied } = this;
    const scope = this.#scope;
    const socket = new Socket(scope, url);
    this.#socket = socket;
    this.#notifier = notifier;
    this.account = new Account({ socket, game, profile, notifier });

    /** Gives the id of each request that ends, well or not. */
    this.requestSettled = socket.settled;

    scope.on(socket.received, (message) => this.#receive(message));
    scope.on(socket.closed, (connection) => {
      people.clear();
      game.update({ connection });
    });
    reportView(scope, { socket, game, viewer });
    reportPresence(scope, { socket, game, people, viewer });
    reportDrawn(scope, { socket, game, frameApplied });
    pollOverview(scope, { socket, game, viewer, frameApplied });
  }

  /** Connects, or connects afresh. The session then reconnects by itself. */
  connect() {
    this.#socket.connect();
  }

  /** Replaces the connection if it has died unnoticed, as after a sleep. */
  checkConnection() {
    this.#socket.check();
  }

  /**
   * Closes the connection for good, and ends the session's timers and listeners. Requests on their
   * way fail as `lost`, and later ones as `offline`.
   */
  dispose() {
    this.#scope.dispose();
  }

  /**
   * Sends a request, and shows the player the warning that its ack may have.
   * @template {RequestType} Type
   * @param {Type} type
   * @param {Fields<Type>} fields
   * @returns {Promise<Ack<Type>>} which fails with a UserError
   */
  async request(type, fields) {
    const ack = await this.#socket.request(type, fields);
    if (ack.warning) this.#notifier.info(ack.warning);
    return ack;
  }

  /**
   * Sends a request that first saves the board, and offers an admin the way back.
   * @template {keyof ReplaceRequests} Type
   * @param {Type} type
   * @param {Fields<Type>} fields
   * @returns {Promise<void>}
   */
  async replaceGame(type, fields) {
    const { saved } = await this.request(type, fields);
    if (!saved) return;
    const restore = { label: 'Restore', run: () => this.replaceGame('restore', { name: saved }) };
    const text = `The board as it was is saved as “${saved}”.`;
    this.#notifier.info(text, this.game.may('admin') ? restore : undefined);
  }

  /** @returns {Promise<Overview>} */
  async fetchOverview() {
    const overview = await this.request('overview', {});
    this.game.setOverview(overview);
    return overview;
  }

  /** @param {ServerMessage} message */
  #receive(message) {
    switch (message.type) {
      case 'welcome':
        this.game.update({ you: message.you, limits: message.limits, status: null });
        this.account.join();
        break;
      case 'you':
        this.#changeRole(message.you);
        break;
      case 'status':
        this.game.update({ status: message });
        break;
      case 'snapshot':
      case 'diff':
        this.board.apply(message);
        this.people.apply(message);
        this.game.setCounts(message);
        this.frameApplied.emit(message);
        break;
      case 'chat':
        this.people.addChatLine(message);
        break;
      case 'summon':
        this.summoned.emit(message);
        break;
      case 'progress':
        this.progressed.emit(message);
        break;
      case 'error':
        // Only routine reports are sent without an id, and the next makes up for a refused one.
        if (message.code !== 'rate_limited' && message.code !== 'forbidden') {
          this.#notifier.error(message.message);
        }
        break;
    }
  }

  /** @param {Player} you */
  #changeRole(you) {
    const { game } = this;
    if (you.role === 'none') {
      this.people.clear();
      game.update({ you, status: null });
    } else if (game.may('viewer')) {
      game.update({ you });
      this.#notifier.info(`Your role is now ${you.role}.`);
    } else {
      // The player had no role until now, so their `hello` was refused.
      game.update({ you, connection: 'connecting' });
      this.account.join();
    }
  }
}
