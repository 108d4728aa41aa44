// Keeps the readouts in the bars around the board up to date.
import { avatar, find, setChildren, setText, tint } from './dom.js';
import { formatCount, formatNumber, formatSize, formatSpeed, formatZoom } from './format.js';
import { graph } from './pictures.js';

const GRAPH_MS = 500;
const MAX_AVATARS = 3;

/** @param {Game} game */
function showStatus(game) {
  const { connection, status, you } = game;
  document.body.dataset.connection = connection;
  document.body.dataset.role = you.role;
  tint(document.body, you.color);
  setText(find('#connection'), connection);
  setText(find('#speed'), status ? formatSpeed(status) : '');
  find('#transport').hidden = !game.may('operator');
}

/** @param {Deps<'game' | 'people'>} deps */
function showPeople({ game, people }) {
  const others = people.players.filter(({ id }) => id !== game.you.id);
  const avatars = [game.you, ...others].slice(0, MAX_AVATARS).map(avatar);
  setChildren(find('#avatars'), ...avatars, people.online > 1 && formatNumber(people.online));
}

/** @param {Editor} editor */
function describeHeld(editor) {
  if (editor.ghost) return editor.ghost.name;
  if (editor.selection) return formatSize(editor.selection);
  if (!editor.drafting) return '';
  const { length } = editor.draft;
  return length > 0 ? formatCount(length, 'cell') : 'Build a shape, then place it';
}

/** @param {Deps<'editor' | 'game' | 'camera'>} deps */
function showEditor({ editor, game, camera }) {
  const { ghost, selection, drafting, tool } = editor;
  const cell = editor.caret ?? editor.hover ?? camera.cellAt(camera.middle);
  setText(find('#coordinates'), `${cell.x}, ${cell.y}`);
  find('#board').dataset.tool = ghost ? 'ghost' : tool;

  find('#context').hidden = !(ghost || selection || drafting);
  setText(find('#held'), describeHeld(editor));
  const forOtherRule = ghost?.rule && ghost.rule !== game.rule;
  const warning = forOtherRule ? `Made for ${ghost.rule}; this board runs ${game.rule}` : '';
  setText(find('#rule-warning'), warning);
}

/**
 * @param {Scope} scope
 * @param {Deps<'game' | 'people' | 'editor' | 'camera' | 'settings'>} deps
 */
export function startBars(scope, { game, people, editor, camera, settings }) {
  scope.watch([game.changed], () => showStatus(game));
  scope.watch([game.changed, people.changed], () => showPeople({ game, people }));
  scope.watch([game.changed, editor.changed, camera.changed], () =>
    showEditor({ editor, game, camera }),
  );
  scope.watch([camera.goalChanged], () => setText(find('#zoom'), formatZoom(camera.goal.scale)));
  scope.watch([settings.changed], () => {
    find('#minimap').hidden = !settings.values.minimap;
  });

  const redrawGraph = scope.throttle(GRAPH_MS, () => {
    setChildren(find('#trend'), graph(game.samples));
    return true;
  });
  scope.watch([game.countsChanged], () => {
    setText(find('#generation'), formatNumber(game.generation));
    setText(find('#population'), formatNumber(game.population));
    redrawGraph();
  });
}
