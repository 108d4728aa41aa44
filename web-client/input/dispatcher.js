// Runs commands for a player who has the role for them, and tells any other how to get it.

const ARCHIVE_TEXT =
  'An archive cannot be changed. You can copy from it, or try it in the sandbox.';

export class Dispatcher {
  #game;
  #preview;
  #notifier;
  #signIn;

  /** @param {Deps<'game' | 'preview' | 'notifier'> & {signIn: Command}} deps */
  constructor({ game, preview, notifier, signIn }) {
    this.#game = game;
    this.#preview = preview;
    this.#notifier = notifier;
    this.#signIn = signIn;
  }

  /**
   * @param {Command} command
   * @param {string} [key] the key that was pressed, if one was
   */
  run(command, key) {
    if (!this.requireRole(command.role ?? 'none')) return;
    if (command.needsPresent && this.#preview.active) {
      this.#notifier.info('This is only a preview. Go back to now to edit.');
    } else {
      this.#notifier.attempt(() => command.run(key));
    }
  }

  /**
   * @param {Right} role
   * @returns {boolean} whether the player has it; if not, they have been told
   */
  requireRole(role) {
    if (this.#game.may(role)) return true;
    const who = role === 'owner' ? this.#game.authority : role;
    if (this.#game.archive) this.#notifier.info(ARCHIVE_TEXT);
    else if (this.#game.online) this.#notifier.info(`Only ${who}s can do that.`, this.#signIn);
    else this.#notifier.info('You are not connected.');
    return false;
  }
}
