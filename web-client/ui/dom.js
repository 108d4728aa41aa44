// Builds elements. Strings always become text, never markup.

const VACANT_MS = 5000;

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]> | string} [properties] or just a class name
 * @param {Child[]} children
 */
export function h(tag, properties, ...children) {
  const element = document.createElement(tag);
  Object.assign(element, typeof properties === 'string' ? { className: properties } : properties);
  fill(element, ...children);
  return element;
}

/** @type {(element: Element, ...children: Child[]) => void} */
export const fill = (element, ...children) =>
  element.replaceChildren(.../** @type {Node[]} */ (children.filter(Boolean)));

/** @param {string} selector */
export const find = (selector) => /** @type {HTMLElement} */ (document.querySelector(selector));

/** @type {(element: Element, text: string) => void} leaves it alone if it is the same */
export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/** @type {(app: App, label: string, act: () => unknown, className?: string) => HTMLButtonElement} */
export const button = (app, label, act, className = 'soft') =>
  h('button', { type: 'button', className, onclick: () => app.attempt(act) }, label);

/** @type {(app: App, label: string, act: () => unknown, ...fields: Child[]) => HTMLFormElement} */
export function form(app, label, act, ...fields) {
  const element = h('form', 'row', ...fields, h('button', 'primary', label));
  element.onsubmit = (event) => {
    event.preventDefault();
    app.attempt(act);
  };
  return element;
}

/** @type {(name: string, properties?: Partial<HTMLInputElement>) => HTMLInputElement} */
export const field = (name, properties) =>
  h('input', {
    ariaLabel: name,
    placeholder: name,
    autocomplete: 'off',
    required: true,
    ...properties,
  });

/** @type {(name: string, values: string[]) => HTMLSelectElement} */
export const choice = (name, values) =>
  h('select', { ariaLabel: name }, ...values.map((value) => new Option(value)));

/** @type {<Dot extends HTMLElement>(element: Dot, color: number) => Dot} gives it a player's colour */
export function tint(element, color) {
  element.style.setProperty('--tint', `var(--color${color})`);
  return element;
}

/** @type {(label: string, control: HTMLElement) => HTMLElement} */
export const setting = (label, control) => h('label', 'row', h('span', 'grow', label), control);

/** @type {(key: number | string, title: string, detail: string, ...actions: Child[]) => HTMLElement} a line of a list */
export function item(key, title, detail, ...actions) {
  const line = h(
    'li',
    '',
    h('div', 'grow', h('bdi', { title }, title), h('small', '', detail)),
    ...actions,
  );
  line.dataset.key = `${key}`;
  return line;
}

/**
 * No line moves, or a press might land on another's button. One that has gone stays, greyed,
 * and only after a while can a new one take its place.
 * @type {(list: HTMLElement, items: HTMLElement[], empty: string) => void}
 */
export function updateList(list, items, empty) {
  const fresh = new Map(items.map((line) => [line.dataset.key, line]));
  for (const old of list.querySelectorAll('li')) {
    const { key } = old.dataset;
    const line = fresh.get(key);
    fresh.delete(key);
    if (line && !line.isEqualNode(old)) old.replaceWith(line);
    if (line || !key || old.inert) continue;
    old.inert = true;
    setTimeout(() => old.classList.add('vacant'), VACANT_MS);
  }
  for (const line of fresh.values()) {
    const vacant = list.querySelector('.vacant');
    if (vacant) vacant.replaceWith(line);
    else list.append(line);
  }
  if (!list.firstChild) list.append(h('li', 'muted vacant', empty));
}

export const number = new Intl.NumberFormat('en').format;

/** @type {(count: number, noun: string) => string} */
export const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? '' : 's'}`;

/** @type {(ms: number) => string} */
export const dateText = (ms) =>
  new Date(ms).toLocaleString([], { dateStyle: 'medium', timeStyle: 'short' });

/** @type {(rect: Rect) => string} */
export const rectText = ({ x, y, w, h }) => `${number(w)} × ${number(h)} at ${x}, ${y}`;
