// Builds elements. Strings always become text, never markup.

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]> | string} [properties] or just a class name
 * @param {Child[]} children
 */
export function h(tag, properties, ...children) {
  const element = document.createElement(tag);
  Object.assign(element, typeof properties === 'string' ? { className: properties } : properties);
  setChildren(element, ...children);
  return element;
}

/** @type {(element: Element, ...children: Child[]) => void} */
export function setChildren(element, ...children) {
  element.replaceChildren(.../** @type {Node[]} */ (children.filter(Boolean)));
}

/**
 * Leaves the element alone if its text is the same, so that a screen reader does not repeat it.
 * @type {(element: Element, text: string) => void}
 */
export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/** @param {string} selector of an element that index.html has */
export function find(selector) {
  return /** @type {HTMLElement} */ (document.querySelector(selector));
}

/** @param {string} selector */
export function findCanvas(selector) {
  return /** @type {HTMLCanvasElement} */ (find(selector));
}

/** @type {(label: string, className: string, onclick: () => unknown) => HTMLButtonElement} */
export function button(label, className, onclick) {
  return h('button', { type: 'button', className, onclick }, label);
}

/** @type {(name: string, properties?: Partial<HTMLInputElement>) => HTMLInputElement} */
export function field(name, properties) {
  const defaults = { ariaLabel: name, placeholder: name, required: true };
  return h('input', { ...defaults, autocomplete: 'off', ...properties });
}

export function checkbox() {
  return h('input', { type: 'checkbox' });
}

/** @type {(name: string, values: string[]) => HTMLSelectElement} */
export function dropdown(name, values) {
  return h('select', { ariaLabel: name }, ...values.map((value) => new Option(value)));
}

/**
 * A dropdown whose values have labels of their own.
 * @type {(name: string, labels: Record<string, string>, chosen?: string) => HTMLSelectElement}
 */
export function choice(name, labels, chosen) {
  const options = Object.entries(labels).map(
    ([value, label]) => new Option(label, value, false, value === chosen),
  );
  return h('select', { ariaLabel: name }, ...options);
}

/** @type {(table: Record<string, {label: string}>) => Record<string, string>} for `choice` */
export function labelsOf(table) {
  return Object.fromEntries(Object.entries(table).map(([value, { label }]) => [value, label]));
}

/** @type {(label: Child, control: HTMLElement) => HTMLElement} a control under its label */
export function labelled(label, control) {
  return h('label', '', label, control);
}

/** @type {(label: string, control: HTMLElement) => HTMLElement} */
export function labelledRow(label, control) {
  return h('label', 'row', h('span', 'grow', label), control);
}

/**
 * Gives an element a player's colour, which its style can use as `--tint`.
 * @type {<Tinted extends HTMLElement>(element: Tinted, color: number) => Tinted}
 */
export function tint(element, color) {
  element.style.setProperty('--tint', `var(--color${color})`);
  return element;
}

/** @param {Pick<Player, 'name' | 'color'>} player */
export function avatar({ name, color }) {
  const [initial] = name;
  return tint(h('i', { className: 'avatar', ariaHidden: 'true' }, initial), color);
}
