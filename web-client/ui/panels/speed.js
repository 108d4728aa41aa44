// The panel that sets the speed, and jumps ahead.
import { INTERVALS_MS } from '../../model/game.js';
import { field, h } from '../dom.js';

/** @type {(deps: Deps<'session'>) => Panel} */
export const speedPanel = ({ session }) => ({
  title: 'Speed',
  column: 'centre',
  role: 'operator',
  build(ui) {
    const { game } = session;
    const max = `${INTERVALS_MS.length - 1}`;
    const slider = field('Speed', { type: 'range', max, className: 'autofocus' });
    const interval = field('Milliseconds a tick', { type: 'number', min: '0', max: '60000' });
    const perTick = field('Generations a tick', { type: 'number', min: '1', max: '1000000' });
    const steps = field('Generations to step', { type: 'number', min: '1', value: '100' });

    ui.watch([game.changed], () => {
      const intervalMs = game.status?.interval_ms ?? 0;
      slider.valueAsNumber = INTERVALS_MS.findIndex((ms) => ms <= intervalMs);
      interval.valueAsNumber = intervalMs;
      perTick.valueAsNumber = game.status?.generations_per_tick ?? 1;
    });

    const slide = () =>
      session.request('speed', { interval_ms: INTERVALS_MS[slider.valueAsNumber] });
    const setExactly = () =>
      session.request('speed', {
        interval_ms: interval.valueAsNumber,
        generations_per_tick: perTick.valueAsNumber,
      });
    const jump = () => session.request('step', { generations: steps.valueAsNumber });
    slider.oninput = () => ui.attempt(slide);

    const exactFields = [
      h('label', '', 'Tick, in ms', interval),
      h('label', '', 'Generations', perTick),
    ];
    return [
      slider,
      ui.form('Set', setExactly, ...exactFields),
      h('h3', '', 'Jump ahead'),
      ui.form('Step', jump, steps),
    ];
  },
});
