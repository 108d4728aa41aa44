// Keeps the bars around the board in step with the game and the editor.
import { keyLabel } from '../input/keys.js';
import { throttle, watch } from '../model/signal.js';
import { counted, fill, find, number, setText, tint } from './dom.js';
import { speedLabel } from './operating.js';
import { avatar } from './people.js';
import { graph, icon } from './pictures.js';

const GRAPH_MS = 500;
const MAX_AVATARS = 3;

const compact = new Intl.NumberFormat('en', { notation: 'compact' }).format;

/** @type {(app: App, element: HTMLElement, command: Command) => void} shows it only where it applies */
export function reflect({ game }, element, { role, when, pressed }) {
  element.hidden = !game.may(role ?? 'none') || Boolean(when && !when());
  if (pressed) element.ariaPressed = String(pressed());
}

/** @param {App} app */
function bindButtons(app) {
  for (const element of document.querySelectorAll('button')) {
    const name = element.dataset.command;
    if (!name) continue;
    const command = app.commands[name];
    element.title = command.keys ? `${command.label} (${keyLabel(command)})` : command.label;
    element.ariaLabel = command.label;
    const picture = icon(name);
    if (picture) element.prepend(picture);
    else if (!element.firstChild) element.append(command.label);
    element.onclick = ({ detail }) => {
      // After a click, Enter and Space go back to the board; a keyboard's focus stays put.
      if (detail) element.blur();
      app.perform(command);
    };
    watch(
      () => reflect(app, element, command),
      app.game.changed,
      app.editor.changed,
      app.panels.changed,
    );
  }
  // Start and Stop take each other's place, and so each other's focus.
  const [start, stop] = [find('[data-command=start]'), find('[data-command=stop]')];
  app.game.changed.on(() => {
    if (document.activeElement === (start.hidden ? start : stop))
      (start.hidden ? stop : start).focus();
  });
}

/** @param {App} app */
function showGame({ game, editor }) {
  const { link, status, you } = game;
  Object.assign(document.body.dataset, { link, role: you.role });
  setText(find('#link'), link);
  setText(find('#speed'), status ? speedLabel(status) : '');
  tint(document.body, you.color);
  find('#transport').hidden = !game.may('operator');
  if (link === 'online' && !game.may('editor')) {
    editor.set({
      tool: editor.tool === 'draw' ? 'move' : editor.tool,
      ghost: null,
      drafting: false,
    });
  }
}

/** @param {App} app */
function showPeople({ people, game }) {
  const others = people.players.filter(({ id }) => id !== game.you.id);
  const shown = [game.you, ...others].slice(0, MAX_AVATARS);
  fill(find('#avatars'), ...shown.map(avatar), people.online > 1 && number(people.online));
}

/** @param {App} app */
function showEditor({ editor, game, camera }) {
  const { ghost, selection, drafting, tool } = editor;
  const cell = editor.caret ?? editor.hover ?? camera.cellAt(camera.middle);
  setText(find('#coordinates'), `${cell.x}, ${cell.y}`);
  find('#board').dataset.tool = ghost ? 'ghost' : tool;
  find('#context').hidden = !(ghost || selection || drafting);

  let text = '';
  if (ghost) text = ghost.name;
  else if (selection) text = `${number(selection.w)} × ${number(selection.h)}`;
  else if (drafting)
    text = editor.draft.length
      ? counted(editor.draft.length, 'cell')
      : 'Build a shape, then place it';
  setText(find('#held'), text);
  const foreign = ghost?.rule && ghost.rule !== game.rule;
  setText(find('#foreign'), foreign ? `Made for ${ghost.rule}; this board runs ${game.rule}` : '');
}

/** @param {App} app */
export function startBars(app) {
  const { game, people, editor, camera, settings } = app;
  bindButtons(app);
  fill(find('#close'), icon('cancel'));
  watch(() => showGame(app), game.changed);
  watch(() => showPeople(app), people.changed, game.changed);
  watch(() => showEditor(app), editor.changed, camera.changed, game.changed);

  const redrawGraph = throttle(GRAPH_MS, () => {
    fill(find('#trend'), graph(game.samples));
    return true;
  });
  watch(() => {
    setText(find('#generation'), number(game.generation));
    setText(find('#population'), number(game.population));
    redrawGraph();
  }, game.counted);
  watch(() => {
    const { scale } = camera.goal;
    setText(find('#zoom'), scale >= 1 ? `${Number(scale.toFixed(1))}×` : `1:${compact(1 / scale)}`);
  }, camera.steered);
  watch(() => {
    find('#minimap').hidden = !settings.values.minimap;
    camera.glides = !settings.calm;
  }, settings.changed);
}
