// One connection to one board, with the page's copy of what the server has said.
//
// A session knows nothing of the DOM and shares no state with another, so a page may hold several.
import { Board } from '../model/board.js';
import { Game } from '../model/game.js';
import { People } from '../model/people.js';
import { Scope } from '../model/scope.js';
import { Signal } from '../model/signal.js';
import { Account } from './account.js';
import { Budget } from './budget.js';
import { GameHistory } from './history.js';
import { Preview } from './peeks.js';
import { pollOverview, reportDrawn, reportPresence, reportView } from './reports.js';
import { Socket } from './socket.js';
import { describeBan, describeRuleChange, explainRefusal, explainWarning } from './wording.js';

/** A stopped board is jumping ahead while its generation rises again within this time. */
const JUMP_GAP_MS = 1500;

export class Session {
  board = new Board();
  game = new Game();
  people = new People();

  /** @type {Signal<Frame>} a frame has been applied to the three above */
  frameApplied = new Signal();

  /** @type {Signal<SummonMessage>} */
  summoned = new Signal();

  /** @type {Signal<ShowMessage>} */
  shown = new Signal();

  /** @type {Signal<ProgressMessage & {request?: RequestType}>} */
  progressed = new Signal();

  #scope = new Scope();
  #socket;
  #notifier;
  #decoder;

  /** Settles once `board` has caught up with the frames that have come. */
  #decoded = Promise.resolve();

  /** @type {(() => void) | null} set for a while after a stopped board's generation rises */
  #cancelJumpTimer = null;

  /**
   * Nothing is sent until `connect`.
   * @param {string} url of the board's WebSocket
   * @param {Deps<'viewer' | 'profile' | 'notifier' | 'decoder'>} deps which may outlive the session
   */
  constructor(url, { viewer, profile, notifier, decoder }) {
    const { game, people, frameApplied } = this;
    const scope = this.#scope;
    const socket = new Socket(scope, url, game);
    this.#decoder = decoder;
    this.#socket = socket;
    this.#notifier = notifier;
    this.account = new Account(scope, { socket, game, profile, notifier });
    this.budget = new Budget(scope, { socket, game, viewer });
    /** @type {GameHistory} */
    this.history = new GameHistory(scope, { session: this, notifier });
    /** @type {Preview} */
    this.preview = new Preview(scope, { session: this, camera: viewer.camera });

    /** Gives the id of each request that ends, well or not. */
    this.requestSettled = socket.settled;

    scope.on(socket.received, (message) => this.#receive(message));
    scope.on(socket.closed, (connection) => {
      game.update({ connection });
      people.clear();
    });
    reportView(scope, { socket, game, viewer });
    reportPresence(scope, { socket, game, people, viewer });
    reportDrawn(scope, { socket, game, frameApplied });
    pollOverview(scope, { socket, game, people, viewer, frameApplied });
  }

  /** Connects, or connects afresh. The session then reconnects by itself. */
  connect() {
    if (this.game.online) this.game.update({ connection: 'connecting' });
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
   * Sends a request, and shows the player the warning that its ack may have. Until the server knows
   * who the player is, it fails as `offline`.
   * @template {RequestType} Type
   * @param {Type} type
   * @param {Fields<Type>} fields
   * @returns {Promise<Ack<Type>>} which fails with a UserError
   */
  async request(type, fields) {
    const ack = await this.#socket.request(type, fields);
    // An ack promises that the frame before it has been applied.
    await this.#decoded;
    const warning = explainWarning(ack.warning ?? '');
    if (warning) this.#notifier.info(warning);
    return ack;
  }

  /** @type {(name: string, fields: Fields<'ban'>) => Promise<void>} */
  async ban(name, fields) {
    if (await this.#notifier.confirm(describeBan(name, fields))) await this.request('ban', fields);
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
        this.game.update({ limits: message.limits, clockOffsetMs: message.time_ms - Date.now() });
        this.account.join(message.you);
        break;
      case 'you':
        this.#changeRole(message.you);
        break;
      case 'status':
        this.#changeStatus(message);
        break;
      case 'snapshot':
      case 'diff':
        this.#applyFrame(message);
        break;
      case 'chat':
        this.people.addChatLine(message);
        break;
      case 'recent_chat':
        this.people.replaceChat(message.lines);
        break;
      case 'chat_removed':
        this.people.removeChat(message);
        break;
      case 'replaced':
        this.history.receive(message);
        break;
      case 'summon':
        this.summoned.emit(message);
        break;
      case 'show':
        this.shown.emit(message);
        break;
      case 'progress':
        this.progressed.emit({ ...message, request: this.#socket.typeOf(message.id) });
        break;
      case 'error':
        // Only routine reports are sent without an id, and the next makes up for a refused one.
        if (message.code !== 'rate_limited' && message.code !== 'forbidden') {
          this.#notifier.error(explainRefusal(undefined, message, this.game));
        }
        break;
    }
  }

  /** @param {Frame} frame */
  #applyFrame(frame) {
    const { game } = this;
    if (frame.type === 'diff' && frame.generation > game.generation && !game.status?.running) {
      this.#noteJump();
    }
    this.people.apply(frame);
    game.setCounts(frame);
    this.#decoded = this.#decoder.decode(frame).then((shared) => {
      this.board.mirror(frame, shared);
      this.frameApplied.emit(frame);
    });
  }

  /** The status says only that the tick is stopped. One rise is a step, and more are a jump. */
  #noteJump() {
    const { game } = this;
    if (this.#cancelJumpTimer && !game.jumping) game.update({ jumping: true });
    this.#cancelJumpTimer?.();
    this.#cancelJumpTimer = this.#scope.after(JUMP_GAP_MS, () => {
      this.#cancelJumpTimer = null;
      if (game.jumping) game.update({ jumping: false });
    });
  }

  /** @param {Status} status */
  #changeStatus(status) {
    const news = this.game.status && describeRuleChange(this.game.status, status);
    this.game.update({ status });
    if (news) this.#notifier.info(news);
  }

  /** @param {Player} you */
  #changeRole(you) {
    const { game } = this;
    if (you.role === 'none') {
      this.people.clear();
      game.update({ you, status: null });
    } else if (game.may('viewer') && game.online) {
      const isSame = you.role === game.you.role && !you.moderator;
      game.update({ you });
      this.#notifier.info(isSame ? 'You no longer moderate.' : `Your role is now ${you.role}.`);
    } else {
      // The player had no role until now, so their `hello` was refused.
      game.update({ connection: 'connecting' });
      this.account.join(you);
    }
  }
}
