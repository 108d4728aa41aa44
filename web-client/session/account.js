// Tells the server who the player is, on each connection: their token, key, name and colour.
//
// A token goes only to the board that it is for, and to that board's archives. The one exception is
// the main board's admin's.
import { hasCode, UserError } from '../model/errors.js';
import { ROLES } from '../model/game.js';

/** The server does not say when a suspended invite is confirmed, so its token is tried again. */
const SUSPENDED_RETRY_MS = 7000;

/** @typedef {{token: string, you: Player}} Grant what the server gave for a token */

/**
 * Of two grants with the same role, one that moderates ranks higher.
 * @param {Grant} grant
 */
const rankOf = ({ you }) => ROLES.indexOf(you.role) + (you.moderator ? 0.5 : 0);

/**
 * Whether the server answered with a refusal, rather than not at all.
 * @type {(error: unknown) => error is UserError}
 */
const isRefusal = (error) => error instanceof UserError && !hasCode(error, 'lost', 'offline');

export class Account {
  #scope;
  #socket;
  #game;
  #profile;
  #notifier;

  /** A token that the player has just given, until the server has judged it. */
  #newToken = '';

  // The stored tokens as this tab last knew them.
  #knownToken;
  #knownSiteToken;

  #cancelRetry = () => {};

  /**
   * @param {Scope} scope
   * @param {Deps<'socket' | 'game' | 'profile' | 'notifier'>} deps
   */
  constructor(scope, { socket, game, profile, notifier }) {
    this.#scope = scope;
    this.#socket = socket;
    this.#game = game;
    this.#profile = profile;
    this.#notifier = notifier;
    this.#knownToken = this.token;
    this.#knownSiteToken = this.siteToken;

    // Another tab has signed in or out.
    scope.on(profile.changed, () => {
      if (this.token === this.#knownToken && this.siteToken === this.#knownSiteToken) return;
      this.#knownToken = this.token;
      this.#knownSiteToken = this.siteToken;
      if (game.online || game.connection === 'connecting') this.#reconnect();
    });
  }

  /** The token that the server last accepted, if any. */
  get token() {
    return this.#profile.values.token ?? '';
  }

  /** On another board, the token of the main board's admin, if the player is one. */
  get siteToken() {
    const { token = '', role } = this.#profile.main?.values ?? {};
    return role === 'admin' ? token : '';
  }

  /** Whether the player is an admin of every board, rather than by an invite to this one. */
  get runsSite() {
    return this.#game.hasRole('admin') && (!this.#profile.main || this.siteToken !== '');
  }

  /** Whether the rules for guests bind the player, who is no owner and was not invited to edit. */
  get isGuest() {
    const invitedAs = (this.token && this.#profile.values.role) || 'none';
    return !this.#game.hasRole('owner') && ROLES.indexOf(invitedAs) < ROLES.indexOf('editor');
  }

  /** The token that makes the player this board's owner, if they have one. */
  get ownersToken() {
    return this.#profile.values.role === 'owner' ? this.token : '';
  }

  /**
   * @param {string} token to try now, or once there is a connection
   * @returns {Promise<boolean>} false if the server has refused it
   */
  async signIn(token) {
    this.#newToken = token;
    if (this.#game.online) return this.#handshake(this.#game.you);
    if (this.#game.connection !== 'connecting') this.#socket.connect();
    return true;
  }

  /** An admin signs out of the whole site, and keeps whatever they have on this board itself. */
  signOut() {
    if (this.siteToken) this.#dropSiteToken({ token: '' });
    else this.#store({ token: '', suspendedToken: '' });
    this.#reconnect();
  }

  /** @returns {Promise<string>} the admin token that takes the place of the old one */
  async replaceToken() {
    const { token } = await this.#socket.request('replace_token', {});
    this.#store({ token, role: 'admin' });
    return token;
  }

  /** @param {{name?: string, color?: number}} changes */
  async updateProfile(changes) {
    const { key, name, color } = this.#profile.values;
    this.#game.update({ you: await this.#hello({ key, name, color, ...changes }) });
  }

  /**
   * Identifies the player on a new connection. If that drops meanwhile, the next one does.
   * @param {Player} guest who the server takes them for until then
   */
  async join(guest) {
    try {
      await this.#handshake(guest);
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      if (isRefusal(error)) this.#socket.retry();
    }
  }

  /** A connection cannot give up its role, so this opens a new one. */
  #reconnect() {
    this.#game.update({ connection: 'connecting' });
    this.#socket.connect();
  }

  /**
   * The page keeps the player that it knew until this ends, so that nothing of theirs closes.
   * @param {Player} guest
   * @returns {Promise<boolean>} false if a new token was refused
   */
  async #handshake(guest) {
    this.#cancelRetry();
    const offered = this.#newToken;
    const { best, refused, suspension } = await this.#tryTokens(offered);
    if (this.#newToken === offered) this.#newToken = '';
    const you = await this.#introduce(best?.you ?? guest);

    const status = you.role === 'none' ? null : this.#game.status;
    this.#game.update({ you, status, suspension, connection: 'online' });
    if (offered && best && best.token !== offered && !refused && !suspension) {
      this.#notifier.info(`You stay signed in as ${you.role}, since that link gives no more.`);
    }
    if (suspension || this.#newToken) {
      const retry = () => this.#game.online && this.join(this.#game.you);
      this.#cancelRetry = this.#scope.after(this.#newToken ? 0 : SUSPENDED_RETRY_MS, retry);
    }
    return !refused;
  }

  /**
   * Signs in with whichever token gives the highest role, and stores that one.
   * @param {string} offered
   */
  async #tryTokens(offered) {
    const asAdmin = await this.#trySiteToken();
    if (asAdmin) return { best: asAdmin, refused: false, suspension: '' };

    const { role = 'admin', suspendedToken = '' } = this.#profile.values;
    // Only an owner's or admin's token gets past a ban, and only as the first request.
    const first = role === 'owner' || role === 'admin' ? this.token : '';
    const tokens = new Set([first, offered, suspendedToken, this.token].filter(Boolean));

    /** @type {Grant[]} */
    const grants = [];
    let refused = false;
    let suspension = '';
    for (const token of tokens) {
      try {
        const { you } = await this.#socket.request('auth', { token });
        if (you.role === 'admin') {
          // No other token can give more, now or once it is confirmed.
          this.#store({ token, role: you.role, suspendedToken: '' });
          return { best: { token, you }, refused, suspension: '' };
        }
        grants.push({ token, you });
        if (token === suspendedToken) this.#store({ suspendedToken: '' });
      } catch (error) {
        if (!isRefusal(error)) throw error;
        const stillWaits = hasCode(error, 'rate_limited') && this.#game.suspension;
        if (hasCode(error, 'conflict') || (stillWaits && token !== offered)) {
          suspension = stillWaits || error.message;
          if (token !== this.token) this.#store({ suspendedToken: token });
        } else {
          refused ||= token === offered;
          this.#reportRefused(token, error);
        }
      }
    }

    const [best] = [...grants].sort((a, b) => rankOf(b) - rankOf(a));
    if (best !== grants.at(-1)) await this.#socket.request('auth', { token: best.token });
    if (best) {
      // A stored token that was not accepted this time may only be suspended.
      const isDisplaced = suspension && !grants.some(({ token }) => token === this.token);
      if (isDisplaced && this.token) this.#store({ suspendedToken: this.token });
      this.#store({ token: best.token, role: best.you.role });
    }
    return { best, refused, suspension };
  }

  /** @returns {Promise<Grant | null>} */
  async #trySiteToken() {
    const token = this.siteToken;
    try {
      return token ? { token, you: (await this.#socket.request('auth', { token })).you } : null;
    } catch (error) {
      if (!isRefusal(error)) throw error;
      // It is for the main board to say whether the token is still good for anything.
      if (hasCode(error, 'forbidden')) this.#dropSiteToken({ role: 'none' });
      return null;
    }
  }

  /** @param {Partial<Identity>} changes to what the main board keeps */
  #dropSiteToken(changes) {
    this.#knownSiteToken = '';
    this.#profile.main?.set(changes);
  }

  /** @type {(token: string, error: UserError) => void} */
  #reportRefused(token, error) {
    this.#notifier.error(`Could not sign in. ${error.message}`);
    // It is for the token's own board to say whether it is still good for anything.
    if (!hasCode(error, 'forbidden') || this.#profile.borrowsToken) return;
    if (token === this.token) this.#store({ token: '' });
    if (token === this.#profile.values.suspendedToken) this.#store({ suspendedToken: '' });
  }

  /**
   * Even a player with no role says hello, or a banned address would not learn of its ban.
   * @param {Player} you
   */
  async #introduce(you) {
    const { key, name, color } = this.#profile.values;
    try {
      return await this.#hello({ key, name, color });
    } catch (error) {
      if (!isRefusal(error)) throw error;
      if (you.role === 'none') return you;
      // The name may be what was refused, and the key is enough to say who they are.
      return this.#hello({ key });
    }
  }

  /** @param {Fields<'hello'>} fields */
  async #hello(fields) {
    const { you } = await this.#socket.request('hello', fields);
    this.#store({ name: you.name, color: you.color });
    return you;
  }

  /** @param {Partial<Identity>} changes */
  #store(changes) {
    this.#knownToken = changes.token ?? this.#knownToken;
    this.#profile.set(changes);
  }
}
