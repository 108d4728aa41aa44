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
      else this.error(text);
    }
  }
}
