// The panels that run the board: speed, history, new games and saves.
import { chooseFile, loadFile } from '../input/transfer.js';
import { INTERVALS_MS } from '../model/game.js';
import {
  button,
  counted,
  dateText,
  field,
  fill,
  form,
  h,
  item,
  number,
  updateList,
} from './dom.js';

const RULES = ['Life', 'HighLife', 'Day & Night', 'Seeds', 'Maze', 'Life without death'];

const GRIDS = { Unbounded: '', 'Torus, 256 × 256': ':T256,256', 'Classic, 50 × 50': ':P50,50' };

/** @type {(status: Status) => string} */
export const speedLabel = ({ interval_ms: ms, generations_per_tick: each }) =>
  ms ? `${number(Number(((1000 * each) / ms).toPrecision(2)))}/s` : 'Max';

/** @type {Panel} */
export const speedPanel = {
  title: 'Speed',
  className: 'middle',
  role: 'operator',
  build(app, live) {
    const { game, socket } = app;
    const slider = field('Speed', {
      type: 'range',
      max: `${INTERVALS_MS.length - 1}`,
      className: 'first',
    });
    const interval = field('Milliseconds a tick', { type: 'number', min: '0' });
    const stride = field('Generations a tick', { type: 'number', min: '1' });
    slider.oninput = () =>
      app.attempt(() =>
        socket.request('speed', { interval_ms: INTERVALS_MS[slider.valueAsNumber] }),
      );
    live(() => {
      const { interval_ms: now = 0, generations_per_tick: each = 1 } = game.status ?? {};
      slider.valueAsNumber = INTERVALS_MS.findIndex((ms) => ms <= now);
      interval.valueAsNumber = now;
      stride.valueAsNumber = each;
    }, game.changed);
    const set = () =>
      socket.request('speed', {
        interval_ms: interval.valueAsNumber,
        generations_per_tick: stride.valueAsNumber,
      });
    const steps = field('Generations to step', { type: 'number', min: '1', value: '100' });
    return [
      slider,
      form(
        app,
        'Set',
        set,
        h('label', '', 'Tick, in ms', interval),
        h('label', '', 'Generations', stride),
      ),
      h('h3', '', 'Jump ahead'),
      form(app, 'Step', () => socket.request('step', { generations: steps.valueAsNumber }), steps),
    ];
  },
};

/** @type {Panel} */
export const historyPanel = {
  title: 'History',
  className: 'middle',
  role: 'operator',
  build(app, live) {
    const { game, socket } = app;
    const slider = field('Generation', { type: 'range', className: 'first' });
    const [label, oldest, newest] = [h('p'), h('small', 'grow'), h('small')];
    let held = false;
    function show() {
      if (!held) slider.value = slider.max = `${game.generation}`;
      fill(
        label,
        `${held ? 'Let go to rewind to generation' : 'Generation'} ${number(slider.valueAsNumber)}`,
      );
      fill(newest, number(Number(slider.max)));
    }
    slider.onpointerdown = slider.oninput = () => {
      held = true;
      show();
    };
    // `change` would come at every repeat of an arrow key.
    slider.onpointerup = slider.onkeyup = async () => {
      const generation = slider.valueAsNumber;
      if (held && generation < Number(slider.max))
        await app.attempt(() => app.replaceGame('rewind', { generation }));
      held = false;
      show();
    };
    slider.onpointercancel = () => (held = false);
    live(show, game.counted);
    live(async () => {
      if (game.link !== 'online') return;
      slider.min = (await socket.request('history')).oldest_generation;
      fill(oldest, number(Number(slider.min)));
    }, game.changed);
    const note =
      'Rewinding stops the board for everyone, and drops what came later. The present is saved first.';
    return [label, slider, h('div', 'row', oldest, newest), h('p', 'muted', note)];
  },
};

/** @type {Panel} */
export const boardPanel = {
  title: 'New game and rule',
  className: 'middle',
  role: 'admin',
  build(app, live) {
    const { game, socket } = app;
    const rule = field('Rule', { spellcheck: false });
    rule.setAttribute('list', 'rules');
    live(
      () => rule === document.activeElement || (rule.value = game.status?.rule ?? ''),
      game.changed,
    );
    /** @param {string} grid */
    async function begin(grid) {
      await app.replaceGame('clear', { rule: game.rule + grid });
      app.panels.close();
      await app.fit();
    }
    return [
      h('h3', '', 'New game'),
      ...Object.entries(GRIDS).map(([label, grid]) => button(app, label, () => begin(grid))),
      button(app, 'Load a file…', () => chooseFile(app, loadFile)),
      h('h3', '', 'Rule'),
      form(
        app,
        'Set rule',
        () => socket.request('rule', { rule: rule.value }).then(() => app.panels.close()),
        rule,
      ),
      h('datalist', { id: 'rules' }, ...RULES.map((name) => new Option(name))),
      h('p', 'muted', 'A name, or Golly’s notation, such as B36/S23 or B3/S23:T100,60.'),
    ];
  },
};

/** @type {Panel} */
export const savesPanel = {
  title: 'Saves',
  role: 'admin',
  build(app, live) {
    const { game, socket } = app;
    const input = field('Name', { className: 'first', maxLength: game.limits.name_characters });
    const list = h('ul', 'steady');
    /** @param {Message} save */
    function line({ name, generation, population, rule, time_ms: ms }) {
      const restore = () => app.replaceGame('restore', { name });
      const remove = () =>
        confirm(`Delete “${name}” for good?`) &&
        socket.request('delete_save', { name }).then(refresh);
      const detail = `${counted(population, 'cell')}, generation ${number(generation)}, ${rule}, ${dateText(ms)}`;
      return item(
        name,
        name,
        detail,
        button(app, 'Restore', restore),
        button(app, 'Delete', remove, 'danger'),
      );
    }
    async function refresh() {
      if (game.link === 'online')
        updateList(list, (await socket.request('saves')).saves.map(line), 'No saves yet.');
    }
    async function save() {
      await socket.request('save', { name: input.value });
      input.value = '';
      fill(list);
      await refresh();
    }
    live(refresh, game.changed);
    return [form(app, 'Save', save, input), list];
  },
};
