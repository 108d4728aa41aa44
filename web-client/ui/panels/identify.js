// The panel that says what something is, and counts its objects.
import { showArea } from '../../input/navigation.js';
import { Clip } from '../../model/clip.js';
import { formatNumber } from '../../model/format.js';
import { between, intersect, middleOf, union } from '../../model/geometry.js';
import { readRule } from '../../model/rule-text.js';
import { describeCensus, describeRow, listFacts } from '../../session/analysis-wording.js';
import { atGeneration } from '../../session/history-wording.js';
import { WHOLE_BOARD } from '../../session/inspector.js';
import { checkbox, h, labelledRow, setChildren, setText } from '../dom.js';
import { thumbnail } from '../pictures.js';

const PRESS_TEXT = 'Press an object on the board to name it, or select an area.';

/** @typedef {Deps<'game' | 'camera' | 'editor' | 'marks' | 'inspector'>} PanelDeps */

/** @param {PanelDeps} deps */
function bringMarksIntoSight({ camera, editor, marks }) {
  // A ghost is always in sight, and would come along with the view.
  if (marks.onGhost && editor.ghost) return;
  const { areas } = marks;
  if (areas.length === 0 || areas.some((area) => camera.shows(area))) return;
  showArea(camera, areas.reduce(union), camera.scale, true);
}

/**
 * On a phone, an answer makes the panel grow over the very cells that it is about.
 * @param {PanelDeps} deps
 */
function uncoverSubject({ camera, editor, inspector: { subject, answer } }) {
  const { ghost } = editor;
  // A ghost that follows the mouse is wherever the player is pointing.
  if (!subject || !answer || ghost?.pinned === false) return;
  const held = 'at' in subject.fields ? null : (ghost ?? editor.area);
  const area = held ?? ('identity' in answer && answer.identity.bounds);
  const inWindow = area && intersect(area, camera.view);
  if (!inWindow) return;
  const middle = middleOf(inWindow);
  // During a glide a covered ghost would be moved into sight, and so lose its place.
  if (!camera.shows(between(middle, middle))) showArea(camera, inWindow, camera.scale, !ghost);
}

/**
 * A row that has places is a button, which marks them.
 * @param {{title: string, detail: string, picture: Node | null, row: Places}} content
 * @param {PanelDeps} deps
 */
function objectRow({ title, detail, picture, row }, deps) {
  const { inspector } = deps;
  const parts = [
    picture ?? h('i', 'thumbnail'),
    h('span', 'grow', title, h('small', '', detail)),
    h('b', '', `× ${formatNumber(row.count)}`),
  ];
  if (!row.places?.length) return h('div', 'pattern row', ...parts);
  const element = h('button', { className: 'pattern', ariaPressed: 'false' }, ...parts);
  element.onclick = () => {
    for (const other of element.parentElement?.children ?? []) other.ariaPressed &&= 'false';
    inspector.choose(inspector.chosen === row ? null : row);
    element.ariaPressed = String(inspector.chosen === row);
    bringMarksIntoSight(deps);
  };
  return element;
}

/** @type {(objects: Partial<ObjectList>, rule: string, deps: PanelDeps) => HTMLElement} */
function objectList({ objects = [], unlisted, unidentified }, rule, deps) {
  const rows = objects.map((row) => {
    const cells = row.pattern && Clip.exported({ pattern: row.pattern, generation: 0 }).cells;
    const picture = cells ? thumbnail(cells, readRule(rule)) : null;
    return objectRow({ ...describeRow(row), picture, row }, deps);
  });
  /** @type {(title: string, detail: string, row: Places) => Child} */
  const rest = (title, detail, row) =>
    row.count > 0 && objectRow({ title, detail, picture: null, row }, deps);
  return h(
    'div',
    'objects',
    ...rows,
    rest('Others', 'Too many kinds to list', { count: unlisted ?? 0 }),
    rest('Unidentified', 'Not found to repeat', unidentified ?? { count: 0 }),
  );
}

/** @type {(identity: Ack<'identify'>, deps: PanelDeps) => Child[]} */
function identityView(identity, deps) {
  const { summary, rule, emits, objects, at } = identity;
  const facts = listFacts(identity, deps.game).flatMap(([name, value]) => [
    h('dt', '', name),
    h('dd', '', value),
  ]);
  const heading = emits ? 'It emits' : at ? 'What it leaves, and where' : 'Its objects';
  return [
    h('p', 'summary', summary),
    h('dl', 'facts', ...facts),
    (emits ?? objects) && h('h3', '', heading),
    objectList(emits ? { objects: emits } : identity, rule, deps),
  ];
}

/** @type {(deps: PanelDeps) => Child[]} */
function answerView(deps) {
  const { subject, answer } = deps.inspector;
  if (!subject) return [h('p', '', PRESS_TEXT)];
  if (!answer) return [h('p', 'muted', 'Looking…')];
  if ('problem' in answer) return [h('p', '', answer.problem)];
  if ('identity' in answer) return identityView(answer.identity, deps);
  const { census } = answer;
  return [h('p', 'summary', describeCensus(census)), objectList(census, deps.game.rule, deps)];
}

/** @param {Dependencies['inspector']} inspector */
function describeSubject({ subject, answer }) {
  const ack =
    answer && ('identity' in answer ? answer.identity : 'census' in answer && answer.census);
  if (!subject || !ack || 'pattern' in subject.fields) return subject?.name ?? '';
  return `${subject.name}, ${atGeneration(ack.generation)}`;
}

/** @type {(deps: PanelDeps) => Panel} */
export const identifyPanel = (deps) => ({
  title: 'Identify',
  className: 'identify',
  role: 'viewer',
  build(ui) {
    const { inspector, editor } = deps;
    const what = ui.button('What it is', () => inspector.ask({ question: 'identify' }), '');
    const census = ui.button('Census', () => inspector.ask({ question: 'census' }), '');
    const subject = h('small', 'grow');
    const again = ui.button('Again', () => inspector.ask(), 'link');
    const whole = ui.button('Whole board', () => inspector.ask({ subject: WHOLE_BOARD }), 'link');
    const settle = checkbox();
    const settling = labelledRow('Let it settle first', settle);
    settle.checked = inspector.settle;
    settle.onchange = () => inspector.ask({ settle: settle.checked });
    const result = h('div', { className: 'stack', ariaLive: 'polite' });
    const tip = h('small', '', PRESS_TEXT);

    // A stroke would edit what the player only means to ask about.
    if (editor.tool === 'draw' && !editor.ghost) editor.chooseTool('move');
    inspector.open(ui.scope);
    /** @type {unknown[]} rebuilding the same rows would take the focus from one */
    let shown = [];
    ui.watch([inspector.changed], () => {
      const isCensus = inspector.question === 'census';
      what.ariaPressed = String(!isCensus);
      census.ariaPressed = String(isCensus);
      settling.hidden = !isCensus;
      again.hidden = tip.hidden = !inspector.subject;
      whole.hidden = inspector.subject === WHOLE_BOARD;
      setText(subject, describeSubject(inspector));
      if (shown[0] === inspector.answer && shown[1] === inspector.subject) return;
      shown = [inspector.answer, inspector.subject];
      setChildren(result, ...answerView(deps));
      uncoverSubject(deps);
    });
    return [
      h('div', 'tabs', what, census),
      h('div', 'row subject', subject, again, whole),
      settling,
      result,
      tip,
    ];
  },
});
