// The fields that describe a grid: its kind, its sides, and the twist and shift of its edges.
import { GRID_KINDS, gridSuffix } from '../model/grids.js';
import { choice, field, h, labelled, labelsOf, setText } from './dom.js';

const DEFAULT_SIDE = 256;
const MAX_SIDE = 2_000_000_000;

/** @type {Record<string, string>} by kind */
const ABOUT = {
  '': 'It has no edges.',
  plane: 'Nothing lives beyond the edges. A side of 0 is endless.',
  torus: 'Opposite edges are joined. A side of 0 is endless.',
  klein: 'Opposite edges are joined, one pair in reverse.',
  cross: 'Opposite edges are joined, both pairs in reverse.',
  sphere: 'The top joins the left, and the right joins the bottom.',
};

/** @type {(name: string) => HTMLInputElement} */
const number = (name) => field(name, { type: 'number', placeholder: '', max: `${MAX_SIDE}` });

export class GridFields {
  #kind = choice('Grid', { '': 'Unbounded', ...labelsOf(GRID_KINDS) });
  #width = number('Width');
  #height = number('Height');
  #seam = choice('Edges', { horizontal: 'Top and bottom', vertical: 'Left and right' });
  #shift = number('Shift');
  #seamLabel = h('span');
  #about = h('small');

  element = h(
    'div',
    'fields',
    labelled('Grid', this.#kind),
    h('div', 'row', labelled('Width', this.#width), labelled('Height', this.#height)),
    labelled(this.#seamLabel, this.#seam),
    labelled('Shift', this.#shift),
    this.#about,
  );

  /** @param {() => void} onChange is called when the player changes any */
  constructor(onChange) {
    this.element.oninput = ({ target }) => {
      // A Klein bottle allows few of the shifts that a torus does.
      if (target === this.#kind) this.#shift.value = '0';
      this.#showWhatApplies();
      onChange();
    };
  }

  /** As it is written after a rule. */
  get suffix() {
    const kind = /** @type {Grid['kind'] | ''} */ (this.#kind.value);
    const [w, h, shift] = [this.#width, this.#height, this.#shift].map((input) =>
      input.disabled ? 0 : input.valueAsNumber,
    );
    const seam = { [this.#seam.value]: { twisted: kind === 'klein', shift } };
    return gridSuffix(kind ? { kind, w, h, ...seam } : null);
  }

  /** @param {Grid | null} grid */
  show(grid) {
    const seam = grid?.vertical?.twisted || grid?.vertical?.shift ? 'vertical' : 'horizontal';
    this.#kind.value = grid?.kind ?? '';
    this.#width.value = `${grid?.w ?? DEFAULT_SIDE}`;
    this.#height.value = `${grid?.h ?? DEFAULT_SIDE}`;
    this.#seam.value = seam;
    this.#shift.value = `${grid?.[seam]?.shift ?? 0}`;
    this.#showWhatApplies();
  }

  #showWhatApplies() {
    const kind = this.#kind.value;
    const isKlein = kind === 'klein';
    const hasSeam = isKlein || kind === 'torus';
    this.#width.min = this.#height.min = kind === 'plane' || kind === 'torus' ? '0' : '1';
    this.#width.disabled = !kind;
    this.#height.disabled = !kind || kind === 'sphere';
    if (kind === 'sphere') this.#height.value = this.#width.value;
    this.#seam.disabled = this.#shift.disabled = !hasSeam;
    this.#shift.min = isKlein ? '0' : `${-MAX_SIDE}`;
    this.#shift.max = isKlein ? '1' : `${MAX_SIDE}`;
    setText(this.#seamLabel, isKlein ? 'Twisted edges' : 'Shifted edges');
    const oddShift = isKlein && this.#shift.valueAsNumber ? ' A shift needs an even side.' : '';
    setText(this.#about, ABOUT[kind] + oddShift);
  }
}
