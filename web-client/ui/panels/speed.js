// The panel that sets the speed, and jumps to another generation.
import { parseCount } from '../../model/counts.js';
import { formatNumber, formatPace } from '../../model/format.js';
import { isSameSpeed, LEAP_INTERVAL_MS, rateOf, SPEEDS } from '../../model/speeds.js';
import { checkbox, field, h, labelledRow, setText } from '../dom.js';

/** @type {(ui: PanelContext, deps: Deps<'session' | 'commands'>) => Child[]} */
function speedSection(ui, { session, commands }) {
  const { game } = session;
  const max = `${SPEEDS.length - 1}`;
  const slider = field('Speed', { type: 'range', max, className: 'autofocus' });
  const pace = h('p', 'pace');
  const accelerate = checkbox();
  const flatOut = checkbox();
  const interval = field('Milliseconds a tick', { type: 'number', min: '0', max: '60000' });
  const perTick = field('Generations a tick');

  /** @type {Speed | null} */
  let shownSpeed = null;

  function show() {
    const { status } = game;
    if (!status) return;
    slider.valueAsNumber = Math.max(
      0,
      SPEEDS.findLastIndex((each) => rateOf(each) <= rateOf(status)),
    );
    slider.ariaValueText = formatPace(status);
    setText(pace, formatPace(status));
    accelerate.checked = game.accelerating;
    flatOut.checked = status.interval_ms === 0;

    // Other news, such as a stop, must not wipe what the player is typing.
    if (shownSpeed && isSameSpeed(shownSpeed, status)) return;
    shownSpeed = status;
    interval.valueAsNumber = status.interval_ms;
    perTick.value = formatNumber(status.generations_per_tick);
  }
  ui.watch([game.changed], show);

  /** @param {Fields<'speed'>} fields */
  const setSpeed = (fields) => session.request('speed', fields);
  /** @param {() => unknown} action after whose refusal the controls are put back */
  const change = (action) => ui.attempt(action).then(show);
  const setExactly = () =>
    setSpeed({
      interval_ms: interval.valueAsNumber,
      generations_per_tick: parseCount(perTick.value),
    });
  slider.oninput = () => ui.attempt(() => setSpeed(SPEEDS[slider.valueAsNumber]));
  accelerate.onchange = () => change(commands.accelerate.run);
  flatOut.onchange = () =>
    change(() => setSpeed({ interval_ms: flatOut.checked ? 0 : LEAP_INTERVAL_MS }));

  /** @type {(sign: string, command: Command) => HTMLElement} */
  function notch(sign, { label, run }) {
    const button = Object.assign(ui.button(sign, run), { ariaLabel: label, title: label });
    button.toggleAttribute('data-repeats');
    return button;
  }

  const exactFields = [
    h('label', '', 'Tick, in ms', interval),
    h('label', '', 'Generations', perTick),
  ];
  return [
    pace,
    h('div', 'row', notch('−', commands.slower), slider, notch('+', commands.faster)),
    labelledRow('Keep speeding up', accelerate),
    labelledRow('Flat out, with no pause between ticks', flatOut),
    ui.form('Set', setExactly, ...exactFields),
  ];
}

/** @typedef {(generation: number) => Promise<void>} Seek */

/** @type {(ui: PanelContext, seek: Seek, className?: string) => HTMLElement} */
function generationForm(ui, seek, className = '') {
  const target = field('Generation', { placeholder: 'Such as 1,000,000, 1e9 or 2^30', className });
  return ui.form('Go', () => seek(parseCount(target.value)), target);
}

/** @type {(deps: Deps<'session' | 'commands'> & {seek: Seek}) => Panel} */
export const speedPanel = ({ session, commands, seek }) => ({
  title: 'Speed',
  role: 'operator',
  build(ui) {
    const steps = field('Generations to step', { value: '100' });
    const jump = () => session.request('step', { generations: parseCount(steps.value) });
    return [
      ...speedSection(ui, { session, commands }),
      h('h3', '', 'Go to generation'),
      generationForm(ui, seek),
      h('h3', '', 'Jump ahead'),
      ui.form('Step', jump, steps),
    ];
  },
});

/** @type {(deps: {seek: Seek}) => Panel} */
export const generationPanel = ({ seek }) => ({
  title: 'Go to generation',
  role: 'operator',
  build: (ui) => [generationForm(ui, seek, 'autofocus')],
});
