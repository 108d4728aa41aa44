// The bar that says what is in hand, and how to put it down.
import { hasCode } from '../model/errors.js';
import { formatCells, formatCount, formatGrid, formatShort, formatSize } from '../model/format.js';
import { isForOtherRule } from '../model/game.js';
import { gridOf } from '../model/grids.js';
import { withoutGrid } from '../model/rule-text.js';
import { nameOfRule } from '../model/rules.js';
import { describeOutcome, describeTiming } from '../session/workshop-wording.js';
import { find, setText } from './dom.js';

const COUNT_MS = 250;

/** A selection whose cells the page lacks is exported to be counted, but only this often. */
const EXPORT_MS = 2000;

/** Nor if it might hold more live cells than this. */
const MAX_EXPORTED_CELLS = 1e6;

/** @type {(editor: Editor, deps: Deps<'pointer'>) => string} */
function hintFor({ ghost, holding, drafting, draft }, { pointer }) {
  if (ghost && !ghost.pinned) return 'Click the board to place it, or press Enter';
  if (ghost) {
    return pointer.usesMouse ? 'Click it to place it, or press Enter' : 'Drag it, then Place';
  }
  if (holding === 'lifted') return 'Enter puts it down';
  if (holding === 'selection') return drafting ? 'In your draft' : '';
  return draft.size > 0 ? 'Only you see this draft' : '';
}

/** @type {(editor: Editor, population: number | undefined) => string} */
function nameOfHeld({ ghost, selection, draft }, population) {
  if (ghost?.outline) return `${ghost.name}, ${formatCells(ghost.outline.population)}`;
  if (ghost) return ghost.name;
  if (selection && population === undefined) return formatSize(selection);
  if (selection) return `${formatSize(selection)}, ${formatCount(population ?? 0, 'cell')}`;
  return draft.size > 0 ? formatCount(draft.size, 'cell') : 'Build a shape, then place it';
}

/** @type {(ghost: Ghost | null, game: Game) => string} */
function ruleWarning(ghost, game) {
  if (!ghost?.rule || !isForOtherRule(ghost, game)) return '';
  if (withoutGrid(ghost.rule) === game.rule) return `Made for ${formatGrid(gridOf(ghost.rule))}`;
  return `Made for ${nameOfRule(ghost.rule)}; this board runs ${nameOfRule(game.rule)}`;
}

/** @param {Deps<'aim' | 'game'>} deps */
function showAim({ aim, game }) {
  const { active, forecast, problem, generations } = aim;
  const lines = forecast ? [describeOutcome(forecast)] : [];
  if (forecast && game.status?.running) lines.push(describeTiming(forecast));
  find('#hint').hidden = active;
  find('#forecast').hidden = !active;
  setText(find('#forecast'), problem || lines.join('\n') || 'Looking ahead…');
  setText(find('#reach'), formatShort(generations));
}

/**
 * Counts the selection's cells, whenever it or the board changes.
 * @param {Scope} scope
 * @param {Deps<'session' | 'editor' | 'edits'>} deps
 * @param {(selection: SelectedArea, population?: number) => void} onCount
 */
function countSelection(scope, { session, editor, edits }, onCount) {
  /** @param {Rect} area */
  const isAffordable = ({ w, h }) => Math.min(session.game.population, w * h) <= MAX_EXPORTED_CELLS;

  const exportSoon = scope.throttle(EXPORT_MS, () => {
    const { selection } = editor;
    if (!selection || edits.peekSelection() || !isAffordable(selection)) return false;
    edits.readSelection().then(
      ({ population }) => onCount(selection, population),
      (error) => hasCode(error, 'rate_limited') && exportSoon(),
    );
    return true;
  });

  /** @type {SelectedArea | null} */
  let lastSeen = null;
  const count = scope.throttle(COUNT_MS, () => {
    const { selection } = editor;
    if (!selection) return false;
    const clip = edits.peekSelection();
    if (clip || selection !== lastSeen || !isAffordable(selection)) {
      onCount(selection, clip?.population);
    }
    lastSeen = selection;
    if (!clip) exportSoon();
    return true;
  });
  scope.watch([editor.changed, edits.board.settled, session.frameApplied], count);
}

/**
 * @param {Scope} scope
 * @param {Deps<'session' | 'editor' | 'edits' | 'pointer' | 'aim'>} deps
 */
export function showInHand(scope, { session, editor, edits, pointer, aim }) {
  const { game } = session;
  /** @type {number | undefined} the latest count, which stands in until the next */
  let population;

  function show() {
    const { ghost, selection, drafting } = editor;
    if (!selection) population = undefined;
    find('#context').hidden = !(ghost || selection || drafting);
    setText(find('#held'), nameOfHeld(editor, population));
    setText(find('#hint'), hintFor(editor, { pointer }));
    setText(find('#rule-warning'), ruleWarning(ghost, game));
  }

  scope.watch([game.changed, editor.changed], show);
  scope.watch([aim.changed, editor.changed], () => showAim({ aim, game }));
  countSelection(scope, { session, editor, edits }, (selection, count) => {
    if (selection === editor.selection) population = count;
    show();
  });
}
