// The card that the guided try speaks from. The board stays free for the player beside it.
import { showArea } from '../input/navigation.js';
import { LESSON_AREA, LESSONS } from '../model/lessons.js';
import { Guide } from '../session/guide.js';
import { button, find, h, setChildren, setText } from './dom.js';

const LESSON_SCALE = 36;

const END_TITLE = 'That is Life';
const END_TEXT =
  'You have made one of each kind. This sandbox is yours to play in, and the shared board is ' +
  'waiting.';

/**
 * @param {Guide} guide
 * @returns {{title: string, text: string, verdict: string}}
 */
function wordsFor({ lesson, passed, hinted, verdict, waiting }) {
  if (!lesson) return { title: END_TITLE, text: END_TEXT, verdict: '' };
  const { title, text } = lesson;
  if ('outcome' in lesson) return { title, text: passed ? lesson.outcome : text, verdict: '' };
  if (passed) return { title, text: 'You made one. Watch it run.', verdict };
  const remark = waiting ? 'Checking…' : verdict && `Not yet. ${verdict}`;
  return { title, text: hinted ? lesson.advice : text, verdict: remark };
}

/**
 * @param {Scope} scope
 * @param {Deps<'session' | 'sandbox' | 'workshop' | 'camera' | 'editor' | 'edits' | 'marks'
 *   | 'notifier'>} deps
 */
export function showGuide(scope, deps) {
  const { session, sandbox, workshop, camera, editor, edits, marks, notifier } = deps;
  if (sandbox.record.lesson === undefined) return;
  const guide = new Guide(scope, { session, sandbox, edits, marks });

  /** @type {(label: string, className: string, action: () => unknown) => HTMLButtonElement} */
  const control = (label, className, action) =>
    button(label, className, () => notifier.attempt(action));
  const [title, count, text, verdict] = [h('h2'), h('small'), h('p'), h('p', 'verdict')];
  const skip = control('Skip', 'link', () => workshop.discard());
  const hint = control('Hint', 'soft', () => guide.hint());
  const step = control('Step once', 'primary', () => session.request('step', {}));
  const next = control('Next', 'primary', () => guide.next());
  const stay = control('Stay here', 'soft', () => guide.end());
  const leave = control('To the board', 'primary', () => workshop.discard());
  const card = find('#guide');
  setChildren(
    card,
    h('div', { role: 'status' }, title, text, verdict),
    h('div', 'row', count, skip, hint, step, next, stay, leave),
  );
  scope.defer(() => (card.hidden = true));

  scope.watch([guide.changed], () => {
    const { index, lesson, passed } = guide;
    const hadFocus = card.contains(document.activeElement);
    const words = wordsFor(guide);
    card.hidden = index === undefined;
    card.classList.toggle('passed', passed);
    setText(title, words.title);
    setText(text, words.text);
    setText(verdict, words.verdict);
    setText(count, lesson ? `${(index ?? 0) + 1} of ${LESSONS.length}` : '');
    skip.hidden = !lesson;
    hint.hidden = !lesson || passed || !('goal' in lesson);
    step.hidden = !lesson || passed || 'goal' in lesson;
    next.hidden = !lesson || !passed;
    stay.hidden = leave.hidden = Boolean(lesson);
    if (hadFocus) [step, next, leave, hint].find(({ hidden }) => !hidden)?.focus();
  });

  const showLesson = () => guide.lesson && showArea(camera, LESSON_AREA, LESSON_SCALE);
  scope.watch([guide.began], () => {
    editor.chooseTool('move');
    showLesson();
  });
  // A phone that is turned could have the cells under the card.
  scope.observeSize(find('#board'), showLesson);
}
