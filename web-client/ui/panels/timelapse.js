// The panel that makes an animated picture of the selection or the view, over kept history.
import { download } from '../../input/download.js';
import { parseCount } from '../../model/counts.js';
import { UserError } from '../../model/errors.js';
import { formatBytes, formatNumber } from '../../model/format.js';
import { chosenArea, chosenAreaNote } from '../area-choice.js';
import { choice, field, h, labelled, labelledRow, setText } from '../dom.js';

const SIZES = { 256: 'Small, 256 pixels', 512: 'Medium, 512 pixels', 1024: 'Large, 1,024 pixels' };
const FRAMES = { 25: '25', 50: '50', 100: '100', 200: '200', 600: '600' };
const FRAME_MS = { 30: 'Fast', 50: 'Normal', 200: 'Slow', 1000: 'A frame a second' };

/**
 * @typedef {Deps<'session' | 'camera' | 'editor' | 'timelapse' | 'panels' | 'notifier'>} PanelDeps
 */

/** @param {HTMLInputElement} input */
const generationIn = ({ value }) => (value.trim() ? parseCount(value) : undefined);

/** @type {(ui: PanelContext, timelapse: Dependencies['timelapse']) => HTMLElement} */
function resultSection(ui, timelapse) {
  const image = h('img', { alt: 'The timelapse' });
  const save = () => timelapse.gif && download('timelapse.gif', timelapse.gif);
  const button = ui.button('', save);
  const section = h('div', { className: 'result', hidden: true }, image, button);
  image.onload = () => section.scrollIntoView({ block: 'nearest' });
  ui.scope.defer(() => URL.revokeObjectURL(image.src));

  /** @type {Blob | null} */
  let shown = null;
  ui.watch([timelapse.changed], () => {
    const { gif } = timelapse;
    if (!gif || gif === shown) return;
    shown = gif;
    URL.revokeObjectURL(image.src);
    image.src = URL.createObjectURL(gif);
    setText(button, `Download the GIF, ${formatBytes(gif.size)}`);
    section.hidden = false;
  });
  return section;
}

/** @type {(deps: PanelDeps) => Panel} */
export function timelapsePanel({ session, camera, editor, timelapse, panels, notifier }) {
  const { game } = session;
  /** @type {Panel} */
  const panel = { title: 'Timelapse', className: 'timelapse', role: 'viewer', build };

  // The fields outlast the panel, which a phone has to close to move the view or to select.
  const from = field('From generation', { required: false, placeholder: 'The oldest' });
  const to = field('To generation', { required: false, placeholder: 'Now' });
  const frames = choice('Frames', FRAMES, '100');
  const size = choice('Size', SIZES, '512');
  const frameMs = choice('Speed', FRAME_MS, '50');

  async function make() {
    const [first, last] = [generationIn(from), generationIn(to)];
    if (first !== undefined && first >= (last ?? game.generation)) {
      throw new UserError('bad_request', 'A timelapse has to begin before it ends.');
    }
    const isMade = await timelapse.make({
      ...chosenArea({ camera, editor }),
      from: first,
      to: last,
      frames: Number(frames.value),
      size: Number(size.value),
      frame_ms: Number(frameMs.value),
    });
    const show = { label: 'Show', run: () => panels.open(panel) };
    if (isMade && panels.current !== panel) notifier.info('Your timelapse is ready.', show);
  }

  /** @param {PanelContext} ui */
  function build(ui) {
    const kept = h('small', '', 'Looking at the history…');
    ui.watch([session.history.replaced], async () => {
      const { oldest_generation: oldest } = await session.request('history', {});
      setText(kept, `The history goes back to generation ${formatNumber(oldest)}.`);
    });

    const bar = h('progress', { className: 'grow', ariaLabel: 'Progress' });
    const cancel = ui.button('Cancel', () => timelapse.cancel());
    const working = h('div', 'row', bar, cancel);
    const form = ui.form('Make the timelapse', make);
    const [submit] = form.getElementsByTagName('button');
    form.className = 'stack';
    form.prepend(
      h('div', 'pairs', labelled('From generation', from), labelled('To generation', to)),
      kept,
      labelledRow('Frames', frames),
      labelledRow('Size', size),
      labelledRow('Speed', frameMs),
    );
    ui.watch([timelapse.changed], () => {
      submit.ariaDisabled = String(timelapse.isUnderWay);
      bar.value = timelapse.progress ?? 0;
      const hasJustBegun = timelapse.isUnderWay && working.hidden;
      working.hidden = !timelapse.isUnderWay;
      if (hasJustBegun) working.scrollIntoView({ block: 'nearest' });
    });
    const note = chosenAreaNote(ui, 'Of', { camera, editor });
    return [note, form, working, resultSection(ui, timelapse)];
  }
  return panel;
}
