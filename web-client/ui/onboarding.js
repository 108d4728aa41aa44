// What a newcomer is told, once: the rules, and why their first cell died.
import { contains } from '../model/geometry.js';
import { LIFE_RULE } from '../model/rule-text.js';

const FIRST_DEATH_TEXT =
  'Your cell died: it needs two or three neighbours. ' +
  'Draw in one stroke, or build a draft and place it whole.';

/**
 * @param {Scope} scope
 * @param {Panel} welcome
 * @param {Deps<'game' | 'settings' | 'panels' | 'classroom'>} deps
 */
export function welcomeNewcomer(scope, welcome, { game, settings, panels, classroom }) {
  scope.watch([game.changed], () => {
    if (settings.values.welcomed || !game.viewable || game.archive || classroom.isPassing) return;
    settings.set({ welcomed: true });
    panels.open(welcome, { focus: false });
  });
}

/**
 * @param {Scope} scope
 * @param {Deps<'session' | 'editor' | 'edits' | 'settings' | 'notifier'>} deps
 */
export function explainFirstDeath(scope, { session, editor, edits, settings, notifier }) {
  const { board, game } = session;
  /** @type {{cell: Point, generation: number} | null} the latest click, until the next tick */
  let click = null;

  function check() {
    if (!click || game.generation <= click.generation) return;
    const { cell } = click;
    click = null;
    const inView = board.level === 0 && contains(board.view, cell.x, cell.y);
    if (!inView || board.isAlive(cell) || settings.values.warnedOfDeath) return;
    settings.set({ warnedOfDeath: true });
    const tryDraft = { label: 'Try a draft', run: () => editor.setDrafting(true) };
    notifier.info(FIRST_DEATH_TEXT, tryDraft);
  }

  scope.on(edits.board.toggledOn, (latest) => {
    // The advice holds only for Life.
    if (game.rule !== LIFE_RULE) return;
    click = latest;
    // On a fast board, a later generation may have arrived before the ack.
    check();
  });
  scope.on(session.frameApplied, check);
}
