// The slider along a game's past, with its edits as marks in their players' colours.
import { formatNumber } from '../model/format.js';
import { field, h, setChildren, setText, tint } from './dom.js';

/** @typedef {import('../model/timeline.js').Timeline} Timeline */
/** @typedef {import('../model/timeline.js').Stop} Stop */

/** @type {Record<string, ((timeline: Timeline, from: Stop) => Stop) | undefined>} */
const KEYS = {
  ArrowLeft: (timeline, from) => timeline.nextMoment(from, -1),
  ArrowDown: (timeline, from) => timeline.nextMoment(from, -1),
  ArrowRight: (timeline, from) => timeline.nextMoment(from, 1),
  ArrowUp: (timeline, from) => timeline.nextMoment(from, 1),
  PageDown: (timeline, from) => timeline.nextStop(from, -1),
  PageUp: (timeline, from) => timeline.nextStop(from, 1),
};

/** @param {Stop} stop */
function markAt({ at, mark }) {
  if (!mark) return null;
  const element = tint(h('i', mark.edits > 1 ? 'run' : ''), mark.color);
  element.style.left = `${100 * at}%`;
  return element;
}

export class TimelineSlider {
  /** @type {Stop | null} where the thumb is, unless that is the present */
  chosen = null;

  input = field('Moment', { type: 'range', max: '1', step: 'any', className: 'autofocus' });

  #marks = h('div', { className: 'marks', ariaHidden: 'true' });
  #oldest = h('small', 'grow');
  #newest = h('small');

  element = h(
    'div',
    'timeline',
    this.#marks,
    this.input,
    h('div', 'row', this.#oldest, this.#newest),
  );

  /** @type {Timeline | null} */
  #timeline = null;

  /** The line keeps its scale while it is held. */
  #isHeld = false;
  #onChoose;

  /**
   * @param {Scope} scope
   * @param {() => void} onChoose
   */
  constructor(scope, onChoose) {
    const { input } = this;
    input.value = '1';
    this.#onChoose = onChoose;
    input.oninput = () => this.#followThumb();
    input.onkeydown = (event) => {
      const move = KEYS[event.key];
      if (!move || !this.#timeline) return;
      event.preventDefault();
      this.#choose(move(this.#timeline, this.chosen ?? this.#timeline.present));
    };
    input.onpointerdown = () => (this.#isHeld = true);
    scope.listen(window, 'pointerup', () => (this.#isHeld = false));
    scope.listen(window, 'pointercancel', () => (this.#isHeld = false));
  }

  /** @param {Timeline} timeline */
  update(timeline) {
    if (this.#isHeld && this.#timeline) return;
    const isFirst = !this.#timeline;
    this.#timeline = timeline;
    this.chosen &&= timeline.relocate(this.chosen);
    setChildren(this.#marks, ...timeline.stops.map(markAt));
    setText(this.#oldest, formatNumber(timeline.stops[0].generation));
    setText(this.#newest, formatNumber(timeline.present.generation));
    // The thumb may have been moved before there was a line.
    if (isFirst && this.input.valueAsNumber < 1) this.#followThumb();
    else this.#placeThumb();
  }

  /** Puts the thumb back at the present. */
  reset() {
    this.chosen = null;
    if (this.#timeline) this.#placeThumb();
  }

  #followThumb() {
    if (this.#timeline) this.#choose(this.#timeline.nearest(this.input.valueAsNumber));
  }

  /** @param {Stop} stop */
  #choose(stop) {
    this.chosen = stop.moment ? stop : null;
    this.#placeThumb();
    this.#onChoose();
  }

  #placeThumb() {
    this.input.value = `${this.chosen?.at ?? 1}`;
  }
}
