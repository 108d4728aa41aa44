// The panel of the game's past: a timeline to preview and rewind along, and the saves.
import { capitalize, formatCount, formatEditKind, formatShort } from '../../model/format.js';
import { Timeline } from '../../model/timeline.js';
import { atGeneration, describeSave } from '../../session/history-wording.js';
import { Thumbnails } from '../../session/peeks.js';
import { h, setText } from '../dom.js';
import { TimelineSlider } from '../timeline-slider.js';
import { savesSection } from './saves.js';

/** Operators are charged for reading. */
const POLL_MS = 2000;

/** @type {(stop: import('../../model/timeline.js').Stop) => string} */
function describeStop({ moment, mark }) {
  if (!mark) return moment && 'seq' in moment ? 'the earliest moment kept' : '';
  const edit = `${mark.name}’s ${formatEditKind(mark.kind)}`;
  return mark.edits > 1 ? `after ${formatCount(mark.edits, 'edit')}, to ${edit}` : `after ${edit}`;
}

/** @type {(deps: Deps<'session'>) => Panel} */
export function historyPanel({ session }) {
  const { game, history, preview } = session;
  const thumbnails = new Thumbnails({ session });

  /** @param {PanelContext} ui */
  function build(ui) {
    /** @type {Save | null} the one that is previewed, if the timeline's moment is not */
    let save = null;
    const slider = new TimelineSlider(ui.scope, () => {
      save = null;
      preview.show(slider.chosen?.moment ?? null);
    });
    const title = h('bdi');
    const detail = h('small');

    async function goThere() {
      const { chosen } = slider;
      if (save) {
        await history.replace('restore', { name: save.name }, describeSave(save).title);
      } else if (chosen?.moment) {
        const when = `${atGeneration(chosen.generation)}, ${describeStop(chosen)}`;
        await history.rewind(chosen.moment, when);
      }
    }
    // A second rewind would offer to take back only itself.
    let isGoing = false;
    async function goOnce() {
      if (isGoing) return;
      isGoing = true;
      await goThere().finally(() => (isGoing = false));
    }
    const go = ui.button('Rewind', goOnce, 'primary');
    slider.input.addEventListener('keydown', ({ key, repeat }) => {
      if (key === 'Enter' && !repeat) ui.attempt(goOnce);
    });

    /** @returns {string[]} */
    function caption() {
      const { chosen } = slider;
      if (save) return [describeSave(save).title, capitalize(atGeneration(save.generation))];
      if (chosen) return [atGeneration(chosen.generation), describeStop(chosen)].map(capitalize);
      return [
        `Now, generation ${formatShort(game.generation, 1e9)}`,
        'Drag to look back. Only you see it.',
      ];
    }

    ui.watch([preview.changed, game.countsChanged], () => {
      if (!preview.active) {
        save = null;
        slider.reset();
      }
      const [heading, more] = caption();
      setText(title, heading);
      title.title = heading;
      setText(detail, more);
      // A screen reader would read out every tick.
      slider.input.ariaValueText = preview.active ? `${heading}. ${more}` : 'Now';
      setText(go, save ? 'Restore' : 'Rewind');
      go.ariaDisabled = String(!preview.active);
    });
    ui.scope.defer(() => preview.show(null));

    const saves = savesSection(
      ui,
      { session },
      {
        thumbnails,
        refresh: () => refresh(),
        onPreview(chosen) {
          save = chosen;
          slider.reset();
          preview.show({ name: chosen.name });
        },
      },
    );
    const refresh = ui.poll(POLL_MS, [game.changed, history.replaced], async () => {
      const ack = await session.request('timeline', {});
      slider.update(new Timeline(ack));
      saves.update(ack.saves);
    });

    return [
      h('div', 'row moment', h('div', 'grow', title, detail), go),
      slider.element,
      saves.element,
    ];
  }
  return { title: 'History', className: 'history', role: 'operator', build };
}
