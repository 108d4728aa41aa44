// Signs in on each connection, and hands the server's messages to the models.
import { Refusal } from './socket.js';

export class Session {
  #app;

  /** A token from a link, until the server has judged it. */
  #offered = '';

  /** @param {App} app */
  constructor(app) {
    this.#app = app;
    app.socket.received.on((message) => this.#receive(message));
    app.socket.closed.on((link) => {
      app.people.apply({ type: 'snapshot', online: 0 });
      app.game.update({ link });
    });
  }

  /** @param {string} token to try now, or once there is a connection */
  async signIn(token) {
    const { game, socket } = this.#app;
    this.#offered = token;
    if (game.link === 'online') await this.#join();
    else if (game.link !== 'connecting') socket.connect();
  }

  signOut() {
    this.#app.settings.set({ token: '' });
    this.#app.game.update({ link: 'connecting' });
    this.#app.socket.connect();
  }

  /** @param {{name?: string, color?: number}} changes */
  async introduce(changes) {
    const { socket, settings, game } = this.#app;
    const { key, name, color } = settings.values;
    const { you } = await socket.request('hello', { key, name, color, ...changes });
    settings.set({ name: you.name, color: you.color });
    game.update({ you });
  }

  async #join() {
    const { game, settings } = this.#app;
    const offered = this.#offered;
    const accepted = offered && (await this.#authenticate(offered));
    this.#offered = '';
    if (!accepted && settings.values.token) await this.#authenticate(settings.values.token);
    // Even one with no role says hello, or a banned address would not hear of its ban.
    // One whose name is refused, or cannot be stored, can still watch.
    await this.introduce({}).catch(
      (error) => error.code === 'forbidden' || this.#excuse(error, ''),
    );
    game.update({ link: 'online' });
  }

  /** @type {(error: unknown, what: string) => string} tells of the server's refusal, and gives its code */
  #excuse(error, what) {
    if (!(error instanceof Refusal) || ['lost', 'offline'].includes(error.code)) throw error;
    this.#app.noticed.emit({ text: what + error.message, error: true });
    return error.code;
  }

  /** @param {string} token */
  async #authenticate(token) {
    const { socket, settings, game } = this.#app;
    try {
      game.update({ you: (await socket.request('auth', { token })).you });
      settings.set({ token });
      return true;
    } catch (error) {
      const wrong = this.#excuse(error, 'Could not sign in: ') === 'forbidden';
      if (wrong && token === settings.values.token) settings.set({ token: '' });
      return false;
    }
  }

  /** If the connection drops meanwhile, the next one joins. */
  #rejoin() {
    this.#join().catch((error) => {
      if (!(error instanceof Refusal)) throw error;
    });
  }

  /** @param {Player} you */
  #changeRole(you) {
    const { game, people, noticed } = this.#app;
    if (you.role === 'none') {
      people.apply({ type: 'snapshot', online: 0 });
      game.update({ you, status: null });
    } else if (game.may('viewer')) {
      game.update({ you });
      noticed.emit({ text: `Your role is now ${you.role}.` });
    } else {
      // Someone who had no role has yet to say hello.
      game.update({ you, link: 'connecting' });
      this.#rejoin();
    }
  }

  /** @param {Message} message */
  #receive(message) {
    const { game, board, people, camera, noticed, framed } = this.#app;
    switch (message.type) {
      case 'welcome':
        game.update({ you: message.you, limits: message.limits, status: null });
        return this.#rejoin();
      case 'you':
        return this.#changeRole(message.you);
      case 'status':
        return game.update({ status: /** @type {Status} */ (message) });
      case 'snapshot':
      case 'diff':
        board.apply(message);
        people.apply(message);
        game.count(message);
        return framed.emit(message);
      case 'chat':
        return people.hear(/** @type {ChatLine} */ (message));
      case 'summon': {
        const before = camera.goal;
        camera.moveTo(camera.framing(message.view), true);
        const action = { label: 'Go back', run: () => camera.moveTo(before, true) };
        return noticed.emit({ text: `${message.name} brought everyone here.`, action });
      }
      case 'error':
        // Only our routine reports go without an id, and the next one makes up for a refused one.
        if (!['rate_limited', 'forbidden'].includes(message.code))
          noticed.emit({ text: message.message, error: true });
    }
  }
}
