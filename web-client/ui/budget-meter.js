// The meter of the player's budget, and how long what is in hand has to wait for it.
import { describeBudget, describeCost } from '../session/fair-play-wording.js';
import { find, setText } from './dom.js';

const REFILL_MS = 250;

/** @type {(scope: Scope, deps: Deps<'session' | 'editor' | 'edits'>) => void} */
export function showBudget(scope, { session, editor, edits }) {
  const { game, account, budget } = session;
  const meter = find('#budget [role=meter]');
  let cancelRefill = () => {};

  function show() {
    cancelRefill();
    const { binds, cells, capacity } = budget;
    const isLimited = binds || Boolean(game.status?.settings.max_edit_cells);
    setText(find('#cost'), isLimited ? describeCost(edits.cost, { game, account, budget }) : '');
    find('#budget').hidden = !binds;
    if (!binds) return;
    meter.ariaValueMax = `${capacity}`;
    meter.ariaValueNow = `${Math.floor(cells)}`;
    meter.style.setProperty('--share', `${(100 * cells) / capacity}%`);
    setText(find('#budget-state'), describeBudget(budget));
    if (cells < capacity) cancelRefill = scope.after(REFILL_MS, show);
  }
  scope.watch([game.changed, budget.changed, editor.changed], show);
}
