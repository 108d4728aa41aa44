// The panel that takes a sandbox's result to the shared board, or makes a board of it.
import { showArea } from '../../input/navigation.js';
import { parseCount } from '../../model/counts.js';
import { formatNumber, formatSize } from '../../model/format.js';
import { middleOf, union } from '../../model/geometry.js';
import { alternates } from '../../model/rule-text.js';
import { takeResult } from '../../session/bring-back.js';
import { describeParity } from '../../session/workshop-wording.js';
import { checkbox, field, h, labelledRow, setText } from '../dom.js';

const WATCHER_TEXT =
  'You may only watch the shared board, so you cannot place this there. You can still take it ' +
  'with you.';
const AWAY_TEXT = 'The shared board cannot be reached now. You can still take this with you.';
const ADDS_TEXT = 'Placing it adds its cells. Those already there stay.';

/**
 * @param {Pattern & Rect} result
 * @param {boolean} inPlace whether it came from the shared board, and so has a place there
 * @param {Workspace} shared
 */
function holdResult(result, inPlace, { viewer: { camera }, editor }) {
  const { replaces = result } = result;
  if (inPlace && !camera.shows(result)) showArea(camera, union(result, replaces), camera.scale);
  editor.setDrafting(false);
  editor.hold(result, inPlace ? middleOf(result) : camera.openCell, true);
}

/**
 * @param {PanelContext} ui
 * @param {Deps<'session' | 'sandbox' | 'workshop' | 'shared' | 'editor'>} deps
 */
function placingSection(ui, { session, sandbox, workshop, shared, editor }) {
  const { game } = session;
  const { origin } = sandbox.record;
  const generation = field('Generation');
  const erases = Object.assign(checkbox(), { checked: origin?.from === 'selection' });
  const [what, effect, parity] = [h('p'), h('small'), h('small')];

  async function bring() {
    const options = { erases: erases.checked };
    const deps = { session, sandbox, editor };
    const result = await takeResult(parseCount(generation.value), options, deps);
    if (!result || ui.scope.disposed) return;
    workshop.leave();
    holdResult(result, Boolean(origin), shared);
  }

  function explain() {
    const { selection } = editor;
    const where = origin ? 'over the place that it came from' : 'on the shared board';
    setText(
      what,
      `${selection ? 'The selection' : 'Everything here'} goes into your hand, ${where}.`,
    );
    const area = selection ?? origin?.place;
    const erasure =
      area && `Placing it first erases that area of ${formatSize(area)}, whoever drew there.`;
    setText(effect, (erases.checked && erasure) || ADDS_TEXT);
  }
  erases.onchange = explain;
  ui.watch([editor.changed], explain);
  const { game: home } = shared.session;
  ui.watch([home.changed, home.countsChanged], () => {
    parity.hidden = !alternates(home.rule);
    setText(parity, describeParity(home));
  });

  let shownGeneration = -1;
  ui.watch([game.countsChanged], () => {
    if (game.generation !== shownGeneration) generation.value = formatNumber(game.generation);
    shownGeneration = game.generation;
  });
  const start = formatNumber(sandbox.start);
  const fromStart = ui.button(`Use ${start}`, () => (generation.value = start));
  return h(
    'div',
    'stack',
    what,
    origin && labelledRow('Replace the old cells', erases),
    effect,
    ui.form('Take', bring, h('label', '', 'At generation', generation), fromStart),
    parity,
  );
}

/**
 * @param {Deps<'session' | 'sandbox' | 'workshop' | 'shared' | 'editor' | 'commands'>} deps
 * @returns {Panel}
 */
export const bringBackPanel = (deps) => ({
  title: 'Bring back',
  build(ui) {
    const { session, shared, commands } = deps;
    const { game } = shared.session;
    // A run or a jump would keep overwriting the generation that the player types.
    const { status, jumping } = session.game;
    if (status?.running || jumping) ui.attempt(() => session.request('stop', {}));
    const placing = placingSection(ui, deps);
    const refusal = h('p');
    const keep = ui.button(commands.keep.label, commands.keep.run);
    ui.watch([game.changed, session.game.changed], () => {
      placing.hidden = !(game.online && game.may('editor'));
      refusal.hidden = !placing.hidden;
      setText(refusal, game.viewable ? WATCHER_TEXT : AWAY_TEXT);
      keep.hidden = !commands.keep.when?.();
    });
    const download = ui.button('Download', commands.download.run);
    return [placing, refusal, h('hr'), h('div', 'choices', keep, download)];
  },
});
