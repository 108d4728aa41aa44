// The panels that help one find the way: the welcome card, the menu, the keys, the population and Go to.
import { keyLabel } from '../input/keys.js';
import { MAX_COORDINATE } from '../model/geometry.js';
import { COLOR_NAMES } from '../model/themes.js';
import { Refusal } from '../net/socket.js';
import { reflect } from './bars.js';
import { button, counted, field, fill, form, h, number, tint } from './dom.js';
import { graph } from './pictures.js';

const MENU =
  'welcome keys share goTo download - dark calm minimap bare - summon board saves access - signIn signOut';

/** @type {Panel} */
export const welcomePanel = {
  title: 'How Life works',
  className: 'left',
  build(app) {
    /** @type {(marks: string) => HTMLElement} a cell among its neighbours */
    const square = (marks) =>
      h('div', 'square', ...[...marks].map((mark) => h('i', mark === 'o' ? 'alive' : '')));
    /** @type {(before: string, after: string, text: string) => HTMLElement} */
    const rule = (before, after, text) =>
      h('li', '', square(before), '→', square(`....${after}....`), h('p', '', text));
    return [
      h('p', '', 'Each tick, every cell counts its eight neighbours.'),
      h(
        'ul',
        '',
        rule('oo.....o.', 'o', 'With three, an empty cell is born.'),
        rule('..ooo....', 'o', 'With two or three, a live cell survives.'),
        rule('....o...o', '.', 'With fewer or more, it dies.'),
      ),
      app.game.rule !== 'B3/S23' && h('p', '', `This board runs a variation: ${app.game.rule}.`),
      h(
        'p',
        'muted',
        'Everyone here shares this board. Click to add a cell, drag to look around, or try a pattern.',
      ),
      button(app, 'Got it', () => app.panels.close(), 'primary'),
    ];
  },
};

/** @type {Panel} */
export const menuPanel = {
  title: 'Menu',
  className: 'menu',
  build: (app, live) =>
    MENU.split(' ').map((name) => {
      const command = app.commands[name];
      if (!command) return h('hr');
      const entry = button(app, command.label, () => app.perform(command), 'entry');
      if (command.keys) entry.append(h('kbd', { ariaHidden: 'true' }, keyLabel(command)));
      live(() => reflect(app, entry, command), app.game.changed, app.settings.changed);
      return entry;
    }),
};

/** @type {Panel} */
export const keysPanel = {
  title: 'Keys',
  className: 'wide',
  build({ commands }) {
    const listed = [
      ...Object.values(commands),
      { label: 'Paste a pattern', keys: ['Ctrl+V'], run() {} },
    ];
    const lines = listed.map(
      (each) =>
        each.keys && h('li', '', h('span', 'grow', each.label), h('kbd', '', keyLabel(each))),
    );
    return [h('ul', 'keys', ...lines)];
  },
};

/** @type {Panel} */
export const statsPanel = {
  title: 'Population',
  className: 'left',
  role: 'viewer',
  build({ game }, live) {
    const [summary, chart, colors] = [h('p'), h('div', 'chart'), h('ul', 'shares')];
    live(() => {
      const { samples, population, generation, status } = game;
      fill(
        summary,
        `${counted(population, 'cell')} at generation ${number(generation)}, under ${status?.rule}.`,
      );
      const [low, high] = [Math.min(population, ...samples), Math.max(population, ...samples)];
      fill(
        chart,
        graph(samples),
        h('small', '', `Lately between ${number(low)} and ${number(high)}`),
      );
    }, game.counted);
    live(() => {
      const counts = game.overview?.colors ?? [];
      const ranked = [...counts.entries()].filter(([, count]) => count).sort((a, b) => b[1] - a[1]);
      const lines = ranked.map(([color, count]) => {
        const bar = tint(h('i'), color);
        bar.style.width = `${(100 * count) / ranked[0][1]}%`;
        const name = color === game.you.color ? 'Yours' : COLOR_NAMES[color];
        return h(
          'li',
          '',
          h('span', '', name),
          h('div', 'grow', bar),
          h('span', '', number(count)),
        );
      });
      fill(colors, ...lines);
    }, game.surveyed);
    return [summary, chart, h('h3', '', 'By colour'), colors];
  },
};

/** @type {Panel} */
export const goToPanel = {
  title: 'Go to',
  className: 'left low',
  build(app) {
    const input = field('Coordinates', { placeholder: 'x, y', className: 'first' });
    function go() {
      const [x, y, ...rest] = input.value
        .trim()
        .split(/[\s,;]+/)
        .map(Number);
      if (rest.length || !(Math.abs(x) <= MAX_COORDINATE && Math.abs(y) <= MAX_COORDINATE)) {
        throw new Refusal('out_of_range', 'Give two numbers, x and y, within ±1,000,000,000,000.');
      }
      app.camera.moveTo({ x: Math.floor(x) + 0.5, y: Math.floor(y) + 0.5 });
      app.panels.close();
    }
    return [form(app, 'Go', go, input)];
  },
};
