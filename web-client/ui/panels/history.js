// The panel with the slider that rewinds the game.
import { field, h } from '../dom.js';
import { formatNumber } from '../../model/format.js';

const NOTE =
  'Rewinding stops the board for everyone, and drops what came later. The present is saved first.';

/** @type {(deps: Deps<'session'>) => Panel} */
export const historyPanel = ({ session }) => ({
  title: 'History',
  column: 'centre',
  role: 'operator',
  build(ui) {
    const { game } = session;
    const slider = field('Generation', { type: 'range', className: 'autofocus' });
    const label = h('p');
    const oldest = h('small', 'grow');
    const newest = h('small');

    // While the player holds the slider, it does not follow the game.
    let held = false;
    let rewinding = false;

    function show() {
      if (!held) {
        slider.max = `${game.generation}`;
        slider.value = slider.max;
      }
      const prefix = held ? 'Let go to rewind to generation' : 'Generation';
      label.textContent = `${prefix} ${formatNumber(slider.valueAsNumber)}`;
      newest.textContent = formatNumber(Number(slider.max));
    }

    function hold() {
      held = true;
      show();
    }

    async function release() {
      const generation = slider.valueAsNumber;
      if (rewinding) return;
      if (held && generation < Number(slider.max)) {
        rewinding = true;
        await ui.attempt(() => session.replaceGame('rewind', { generation }));
        rewinding = false;
      }
      held = false;
      show();
    }

    slider.onpointerdown = hold;
    slider.oninput = hold;
    // `change` will not do, as it comes at every repeat of an arrow key.
    slider.onpointerup = release;
    slider.onkeyup = release;
    slider.onpointercancel = () => (held = false);

    ui.watch([game.countsChanged], show);
    ui.watch([game.changed], async () => {
      if (!game.online) return;
      const { oldest_generation: generation } = await session.request('history', {});
      slider.min = `${generation}`;
      oldest.textContent = formatNumber(generation);
    });
    return [label, slider, h('div', 'row', oldest, newest), h('p', 'muted', NOTE)];
  },
});
