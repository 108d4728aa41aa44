// Tells the server who the player is, on each connection: their token, key, name and colour.
import { hasCode, UserError } from '../model/errors.js';

export class Account {
  #socket;
  #game;
  #profile;
  #notifier;

  /** A token that the player has just given, until the server has judged it. */
  #newToken = '';

  /** @param {Deps<'socket' | 'game' | 'profile' | 'notifier'>} deps */
  constructor({ socket, game, profile, notifier }) {
    this.#socket = socket;
    this.#game = game;
    this.#profile = profile;
    this.#notifier = notifier;
  }

  /** The token that the server last accepted, if any. */
  get token() {
    return this.#profile.values.token;
  }

  /** @param {string} token to try now, or once there is a connection */
  async signIn(token) {
    this.#newToken = token;
    if (this.#game.online) await this.#handshake();
    else if (this.#game.connection !== 'connecting') this.#socket.connect();
  }

  /** A connection cannot give up its role, so this opens a new one. */
  signOut() {
    this.#profile.set({ token: '' });
    this.#game.update({ connection: 'connecting' });
    this.#socket.connect();
  }

  /** @param {{name?: string, color?: number}} changes */
  async updateProfile(changes) {
    const { key, name, color } = this.#profile.values;
    const { you } = await this.#socket.request('hello', { key, name, color, ...changes });
    this.#profile.set({ name: you.name, color: you.color });
    this.#game.update({ you });
  }

  /** Identifies the player on a new connection. If that drops meanwhile, the next one does. */
  async join() {
    try {
      await this.#handshake();
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
    }
  }

  async #handshake() {
    const accepted = this.#newToken && (await this.#authenticate(this.#newToken));
    this.#newToken = '';
    if (!accepted && this.token) await this.#authenticate(this.token);

    // Even a player with no role says hello, or a banned address would not learn of its ban.
    try {
      await this.updateProfile({});
    } catch (error) {
      // A player whose name is refused, or cannot be stored, can still watch.
      if (!hasCode(error, 'forbidden')) this.#reportRefusal(error, '');
    }
    this.#game.update({ connection: 'online' });
  }

  /**
   * @param {string} token
   * @returns {Promise<boolean>} whether the server accepted it
   */
  async #authenticate(token) {
    try {
      const { you } = await this.#socket.request('auth', { token });
      this.#game.update({ you });
      this.#profile.set({ token });
      return true;
    } catch (error) {
      this.#reportRefusal(error, 'Could not sign in: ');
      if (hasCode(error, 'forbidden') && token === this.token) this.#profile.set({ token: '' });
      return false;
    }
  }

  /**
   * Shows an error from the server. Any other, such as a lost connection, is thrown again.
   * @param {unknown} error
   * @param {string} prefix
   */
  #reportRefusal(error, prefix) {
    if (!(error instanceof UserError) || hasCode(error, 'lost', 'offline')) throw error;
    this.#notifier.error(prefix + error.message);
  }
}
