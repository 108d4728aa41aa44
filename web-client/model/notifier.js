// Carries notices and questions for the player to whatever displays them.
import { UserError } from './errors.js';
import { capitalize } from './format.js';
import { Signal } from './signal.js';

export class Notifier {
  /** @type {Signal<Notice>} */
  posted = new Signal();

  /** @type {Signal<Question & {answer(agreed: boolean): void}>} */
  asked = new Signal();

  /**
   * @param {Question} question
   * @returns {Promise<boolean>} whether the player wants to go ahead
   */
  confirm(question) {
    return new Promise((answer) => this.asked.emit({ ...question, answer }));
  }

  /**
   * @param {string} text
   * @param {Command} [action] offered as a button
   */
  info(text, action) {
    this.posted.emit({ text, action });
  }

  /** @param {string} text */
  error(text) {
    this.posted.emit({ text, error: true });
  }

  /**
   * An error that takes the place of the last of its kind, as each press on a spent budget is told
   * another wait.
   * @type {(text: string, action?: Command) => void}
   */
  refusal(text, action) {
    this.posted.emit({ text, action, error: true, topic: 'refusal' });
  }

  /**
   * Runs something that the player asked for, and tells them if it fails with a UserError.
   * @param {() => unknown} action
   */
  async attempt(action) {
    try {
      await action();
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      const text = capitalize(error.message);
      if (error.code === 'cancelled') this.info(text);
      else if (error.code === 'fair_play') this.refusal(text);
      else this.error(text);
    }
  }
}
