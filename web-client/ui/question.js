// Asks before something drastic, in a dialog that nothing else can be pressed through.
import { find, setText } from './dom.js';

/**
 * @param {Scope} scope
 * @param {Deps<'notifier' | 'address'>} deps
 * @returns {() => boolean} declines the question, and says if there was one
 */
export function showQuestions(scope, { notifier, address }) {
  const dialog = /** @type {HTMLDialogElement} */ (find('#question'));
  /** @type {((agreed: boolean) => void) | null} */
  let answer = null;

  /** @param {boolean} agreed */
  function finish(agreed) {
    const pending = answer;
    answer = null;
    dialog.close();
    pending?.(agreed);
    return pending !== null;
  }

  scope.on(notifier.asked, (question) => {
    finish(false);
    ({ answer } = question);
    setText(find('#question-title'), question.title);
    setText(find('#question-text'), question.text);
    setText(find('#agree'), question.label);
    address.addEntry();
    dialog.showModal();
  });
  scope.listen(find('#agree'), 'click', () => finish(true));
  scope.listen(find('#decline'), 'click', () => finish(false));
  scope.listen(dialog, 'cancel', () => finish(false));
  scope.defer(() => finish(false));
  return () => finish(false);
}
