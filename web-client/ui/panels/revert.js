// A moderator's panel that shows what a revert would do, before it is done.
import { UserError } from '../../model/errors.js';
import { formatCount } from '../../model/format.js';
import { describeDropped } from '../../session/history-wording.js';
import { RevertPlan } from '../../session/revert-plan.js';
import { checkbox, h, labelledRow, setChildren, setText } from '../dom.js';
import { editRow, StableList } from '../list.js';
import { miniatures } from '../pictures.js';

const CONFLICTS_NOTE =
  'These were made on cells that the revert changes. Tick any that should go too.';

/** @type {(plan: RevertPlan, you: number) => string} */
function describeOutcome({ outcome, isCurrent }, you) {
  if (!outcome || !isCurrent) return 'Working out what it would do…';
  if (outcome.dropped === 0) return 'They have no edits left to take back.';
  const { length } = outcome.conflicts;
  const warning =
    length > 0 ? ` See below for ${formatCount(length, 'later edit')} in the way.` : '';
  return `This takes back ${describeDropped(outcome, you)}.${warning}`;
}

/** @type {(ui: PanelContext, plan: RevertPlan) => Child} */
function picturesSection(ui, plan) {
  const frames = [h('div', 'frame'), h('div', 'frame')];
  /** @type {RevertPlan['outcome']} */
  let drawn = null;
  ui.watch([plan.changed], () => {
    frames[1].classList.toggle('stale', !plan.isCurrent);
    if (plan.outcome === drawn) return;
    drawn = plan.outcome;
    if (!drawn?.before || !drawn.picture) return;
    const pictures = miniatures([drawn.before, drawn.picture]);
    for (const [i, frame] of frames.entries()) setChildren(frame, pictures[i]);
  });
  const figures = ['Before', 'After'].map((caption, i) =>
    h('figure', '', frames[i], h('figcaption', '', h('small', '', caption))),
  );
  return h('div', 'pairs', ...figures);
}

/** @type {(ui: PanelContext, plan: RevertPlan) => Child} */
function conflictsSection(ui, plan) {
  const list = new StableList('');
  const unlisted = h('small');
  const leaveOutRepairs = ui.button('Leave out repairs', () => plan.leaveOutRepairs());
  const section = h(
    'div',
    { className: 'conflicts', hidden: true },
    h('div', 'row', h('h3', 'grow', 'Later edits in the way'), leaveOutRepairs),
    h('small', '', CONFLICTS_NOTE),
    list.element,
    unlisted,
  );

  /** @param {EditRecord} edit */
  function choiceRow(edit) {
    const tick = checkbox();
    tick.value = `${edit.seq}`;
    tick.onchange = () => ui.attempt(() => plan.choose(edit, tick.checked));
    const row = editRow(edit, tick);
    setChildren(row, h('label', 'row grow', ...row.children));
    return row;
  }

  ui.watch([plan.changed], () => {
    const { choices, outcome } = plan;
    // Once shown it stays, as its rows do.
    section.hidden &&= choices.length === 0;
    if (section.hidden || !outcome) return;
    list.update(choices.map(choiceRow));
    for (const tick of list.element.querySelectorAll('input')) {
      tick.checked = plan.leftOut.has(Number(tick.value));
    }
    leaveOutRepairs.ariaDisabled = String(plan.repairs.length === 0);
    const more = outcome.conflicts.length - outcome.edits.length;
    setText(unlisted, more > 0 ? `And ${formatCount(more, 'more edit')}.` : '');
  });
  return section;
}

/**
 * A ban takes back all of the player's edits in this game, and a plain revert those from `since`.
 * @param {Deps<'session' | 'notifier'>} deps
 * @param {{id: number, name: string, since: number, bans: boolean, back: () => void}} subject
 * @returns {Panel}
 */
export const revertPanel = ({ session, notifier }, { id, name, since, bans, back }) => ({
  title: bans ? `Ban and revert ${name}?` : `Revert ${name}?`,
  role: 'moderator',
  build(ui) {
    const plan = new RevertPlan({ session }, { players: [id], since: bans ? undefined : since });
    const summary = h('p', { className: 'outcome', role: 'status' });
    const banAddress = checkbox();
    const banFields = () => ({ player: id, address: banAddress.checked });
    let isApplying = false;

    async function apply() {
      if (isApplying || !plan.isCurrent) return;
      isApplying = true;
      const ban = bans ? banFields() : undefined;
      const unseen = await plan.apply(ban).finally(() => (isApplying = false));
      if (unseen > 0) {
        notifier.info(
          `${formatCount(unseen, 'edit')} came in the way after the preview, and stayed.`,
        );
      }
      if (!ui.scope.disposed) back();
    }
    const agree = ui.button(bans ? 'Ban and revert' : 'Revert', apply, bans ? 'danger' : 'primary');

    // A ban need not wait for a slow preview, or depend on one that fails.
    const banOnly = bans && ui.button('Ban only', () => session.ban(name, banFields()), 'danger');

    ui.watch([plan.changed], () => {
      setText(summary, describeOutcome(plan, session.game.you.id));
      agree.ariaDisabled = String(!plan.isCurrent);
    });
    function preview() {
      if (isApplying || !session.game.online) return;
      plan.preview().catch((error) => {
        if (!(error instanceof UserError)) throw error;
        setText(summary, error.message);
      });
    }
    ui.watch([session.history.replaced, session.game.changed], preview);

    const scope = bans
      ? 'They are kept out until they are unbanned, and all their edits in this game go.'
      : 'Their edits go, from the first that touched this area on.';
    return [
      h('small', '', `${scope} The board is not stopped.`),
      picturesSection(ui, plan),
      summary,
      bans && labelledRow('The ban covers their address too', banAddress),
      h('div', 'row end', ui.button('Back', back), banOnly, agree),
      conflictsSection(ui, plan),
    ];
  },
});
