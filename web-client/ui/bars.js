// Keeps the readouts in the bars around the board up to date.
import {
  formatCompact,
  formatNumber,
  formatShort,
  formatSpeed,
  formatZoom,
} from '../model/format.js';
import { LIFE_RULE } from '../model/rule-text.js';
import { describeRule, findRule } from '../model/rules.js';
import { avatar, find, setChildren, setText, tint } from './dom.js';
import { graph } from './pictures.js';

const GRAPH_MS = 500;
const MAX_AVATARS = 3;

/** In a window narrower than this, millions are abbreviated. Billions always are. */
const ROOMY_PIXELS = 1100;

/** @param {Game} game */
function showStatus(game) {
  const { connection, status, you } = game;
  document.body.dataset.connection = connection;
  document.body.dataset.role = you.role;
  tint(document.body, you.color);
  setText(find('#connection'), connection);
  setText(find('#speed'), status ? formatSpeed(status) : '');
  const rule = findRule(game.rule)?.name ?? `Rule ${game.rule}`;
  setText(find('#rule'), game.rule === LIFE_RULE ? '' : rule);
  find('#rule').title = describeRule(game.rule);
  find('#transport').hidden = !game.may('operator');
}

/** @param {Deps<'game' | 'people'>} deps */
function showPeople({ game, people }) {
  const others = people.players.filter(({ id }) => id !== game.you.id);
  const avatars = [game.you, ...others].slice(0, MAX_AVATARS).map(avatar);
  setChildren(find('#avatars'), ...avatars, people.online > 1 && formatCompact(people.online));
}

/** @param {Deps<'editor' | 'camera'>} deps */
function showPointer({ editor, camera }) {
  const cell = editor.focus ?? camera.cellAt(camera.middle);
  setText(find('#coordinates'), `${cell.x}, ${cell.y}`);
}

/** @param {Deps<'editor' | 'inspector'>} deps */
function showTool({ editor: { ghost, tool }, inspector }) {
  const names = inspector.active && tool === 'move';
  find('#board').dataset.tool = (ghost && 'ghost') || (names && 'name') || tool;
}

/**
 * @param {Scope} scope
 * @param {Deps<'game' | 'preview' | 'people' | 'editor' | 'camera' | 'settings' | 'inspector'
 *   | 'panels'>} deps
 */
export function startBars(scope, deps) {
  const { game, preview, people, editor, camera, settings, inspector, panels } = deps;
  scope.watch([editor.changed, panels.changed], () => showTool({ editor, inspector }));
  scope.watch([game.changed], () => showStatus(game));
  scope.watch([game.changed, people.changed], () => showPeople({ game, people }));
  scope.watch([editor.changed, camera.changed], () => showPointer({ editor, camera }));
  scope.watch([camera.goalChanged], () => setText(find('#zoom'), formatZoom(camera.goal.scale)));
  scope.watch([preview.changed], () => {
    document.body.classList.toggle('previewing', preview.active);
    find('#tools').inert = preview.active;
  });
  scope.watch([settings.changed], () => {
    find('#minimap').hidden = !settings.values.minimap;
  });

  const redrawGraph = scope.throttle(GRAPH_MS, () => {
    setChildren(find('#trend'), graph(game.samples));
    return true;
  });
  /** @type {(selector: string, count: number) => void} */
  function showCount(selector, count) {
    setText(find(selector), formatShort(count, camera.width < ROOMY_PIXELS ? 1e6 : 1e9));
    find(selector).title = formatNumber(count);
  }
  scope.watch([game.countsChanged, camera.changed], () => {
    showCount('#generation', game.generation);
    showCount('#population', game.population);
  });
  scope.watch([game.countsChanged], redrawGraph);
}
