// The panel with the population's graph, and its share by colour.
import { COLOR_NAMES } from '../../model/themes.js';
import { ranked } from '../../session/season-wording.js';
import { h, setChildren, tint } from '../dom.js';
import { formatCount, formatNumber, formatShort } from '../../model/format.js';
import { graph } from '../pictures.js';

/**
 * A bar for each colour that has cells, longest first.
 * @type {(counts: number[], yourColor?: number) => HTMLElement[]}
 */
export function colorBars(counts, yourColor) {
  const most = Math.max(...counts);
  return ranked(counts).map(([color, count]) => {
    const name = h('span', '', color === yourColor ? 'Yours' : COLOR_NAMES[color]);
    const bar = tint(h('i'), color);
    bar.style.width = `${(100 * count) / most}%`;
    const cells = h('span', { title: formatNumber(count) }, formatShort(count));
    return h('li', '', name, h('div', 'grow', bar), cells);
  });
}

/** @type {(deps: Deps<'game'>) => Panel} */
export const populationPanel = ({ game }) => ({
  title: 'Population',
  column: 'left',
  role: 'viewer',
  build(ui) {
    const summary = h('p');
    const chart = h('div', 'chart');
    ui.watch([game.countsChanged], () => {
      const { samples, population, status } = game;
      const cells = formatCount(population, 'cell');
      const generation = formatNumber(game.generation);
      summary.textContent = `${cells} at generation ${generation}, under ${status?.rule}.`;

      const low = formatNumber(Math.min(population, ...samples));
      const high = formatNumber(Math.max(population, ...samples));
      setChildren(chart, graph(samples), h('small', '', `Lately between ${low} and ${high}`));
    });

    const colors = h('ul', 'shares');
    ui.watch([game.overviewChanged], () => {
      setChildren(colors, ...colorBars(game.overview?.colors ?? [], game.you.color));
    });
    return [summary, chart, h('h3', '', 'By colour'), colors];
  },
});
