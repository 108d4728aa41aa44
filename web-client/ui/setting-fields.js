// The rows of a board's settings. Each reads and shows one value, in a person's units.
import { parseCount } from '../model/counts.js';
import { UserError } from '../model/errors.js';
import { formatNumber, TIME_UNITS } from '../model/format.js';
import { checkbox, choice, field, h, labelledRow } from './dom.js';

/** @typedef {string | number | boolean} Value */
/** @typedef {{element: HTMLElement, read(): Value, show(value: Value): void}} SettingField */

/** @type {(name: string, off: string) => SettingField} an empty one is 0, and says `off` */
export function countField(name, off) {
  const input = field(name, { placeholder: off, required: false, inputMode: 'numeric' });
  return {
    element: labelledRow(name, input),
    read: () => (input.value.trim() ? parseCount(input.value) : 0),
    show: (count) => (input.value = count ? formatNumber(Number(count)) : ''),
  };
}

/**
 * @param {string} name
 * @param {keyof typeof TIME_UNITS} usual the unit that it has while it is empty
 * @param {string} [off] what an empty one says, if it may be empty
 * @returns {SettingField} in milliseconds
 */
export function durationField(name, usual, off) {
  const input = field(name, { placeholder: off ?? '', required: !off, inputMode: 'decimal' });
  const units = Object.entries(TIME_UNITS);
  const labels = Object.fromEntries(units.map(([each, ms]) => [ms, `${each}s`]));
  const unit = choice(`${name}: unit`, labels);
  return {
    element: labelledRow(name, h('span', 'row', input, unit)),
    read() {
      // A phone's keypad has only its own language's decimal mark.
      const amount = Number(input.value.replace(/,(?=\d\d?\s*$)/, '.').replaceAll(',', ''));
      if (amount >= 0 && Number.isFinite(amount)) return Math.round(amount * Number(unit.value));
      throw new UserError('bad_request', 'Give a time as a number, such as 7 or 1.5.');
    },
    show(value) {
      const ms = Number(value);
      const [, unitMs] = units.find(([, each]) => ms % each === 0) ?? ['', TIME_UNITS.second];
      unit.value = `${ms ? unitMs : TIME_UNITS[usual]}`;
      input.value = ms ? `${ms / unitMs}` : '';
    },
  };
}

/** @type {(name: string) => SettingField} */
export function tickField(name) {
  const input = checkbox();
  return {
    element: labelledRow(name, input),
    read: () => input.checked,
    show: (on) => (input.checked = Boolean(on)),
  };
}

/** @type {(select: HTMLSelectElement) => SettingField} a value that it lacks is added */
export function choiceField(select) {
  return {
    element: labelledRow(select.ariaLabel ?? '', select),
    read: () => select.value,
    show(value) {
      const isListed = [...select.options].some((option) => option.value === value);
      if (!isListed) select.append(new Option(`${value}`, `${value}`));
      select.value = `${value}`;
    },
  };
}
