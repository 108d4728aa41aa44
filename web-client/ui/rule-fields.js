// The tick boxes for a rule's births and survivals, with its neighbourhood and its states.
import { isMap, MAX_STATES, NEIGHBORHOODS, readRule, spellRule } from '../model/rule-text.js';
import { checkbox, choice, field, h, labelled, labelsOf } from './dom.js';

const COUNTS = Array.from({ length: NEIGHBORHOODS.moore.size + 1 }, (_, count) => count);
const HALVES = /** @type {const} */ ([
  ['birth', 'Born with'],
  ['survival', 'Survives with'],
]);

export class RuleFields {
  #parts = readRule('');
  #boxes = { birth: COUNTS.map(checkbox), survival: COUNTS.map(checkbox) };
  #neighborhood = choice('Neighbours', labelsOf(NEIGHBORHOODS));
  #states = field('States', { type: 'number', min: '2', max: `${MAX_STATES}`, placeholder: '' });

  /** @param {(rule: string) => void} onChange is called when the player changes any */
  constructor(onChange) {
    const report = () => onChange(spellRule(this.#parts));
    const rows = HALVES.map(([half, title]) => {
      const labels = this.#boxes[half].map((box, count) => {
        box.ariaLabel = `${title} ${count}`;
        box.onchange = () => {
          if (box.checked) this.#parts[half].set(count, '');
          else this.#parts[half].delete(count);
          report();
        };
        return h('label', '', box, `${count}`);
      });
      return h(
        'div',
        'wide',
        h('small', '', `${title} so many neighbours`),
        h('div', 'counts', ...labels),
      );
    });
    this.#neighborhood.onchange = () => {
      this.#parts.neighborhood = /** @type {Neighborhood} */ (this.#neighborhood.value);
      report();
    };
    this.#states.oninput = () => {
      if (!this.#states.validity.valid) return;
      this.#parts.states = this.#states.valueAsNumber;
      report();
    };
    const others = [labelled('Neighbours', this.#neighborhood), labelled('States', this.#states)];
    this.element = h('fieldset', 'fields', ...rows, ...others);
  }

  /** @param {string} rule as the server spells it */
  show(rule) {
    const parts = readRule(rule);
    this.#parts = parts;
    // Counts cannot describe a MAP rule.
    this.element.disabled = isMap(rule);
    this.#neighborhood.value = parts.neighborhood;
    if (this.#states.valueAsNumber !== parts.states) this.#states.value = `${parts.states}`;
    for (const [half] of HALVES) {
      for (const [count, box] of this.#boxes[half].entries()) {
        const letters = parts[half].get(count);
        box.checked = letters === '';
        box.indeterminate = Boolean(letters);
        box.disabled = count > NEIGHBORHOODS[parts.neighborhood].size;
      }
    }
  }
}
