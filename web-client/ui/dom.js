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

/** @type {(viewBox: string, d: string, className: string) => SVGElement} */
export function svg(viewBox, d, className) {
  const [root, path] = ['svg', 'path'].map((tag) => document.createElementNS('http://www.w3.org/2000/svg', tag));
  root.setAttribute('viewBox', viewBox);
  root.setAttribute('class', className);
  root.ariaHidden = 'true';
  path.setAttribute('d', d);
  root.append(path);
  return root;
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
  h('input', { ariaLabel: name, placeholder: name, autocomplete: 'off', required: true, ...properties });

/** @type {(name: string, values: string[]) => HTMLSelectElement} */
export const choice = (name, values) => h('select', { ariaLabel: name }, ...values.map((value) => new Option(value)));

/** @type {<Dot extends HTMLElement>(element: Dot, color: number) => Dot} gives it a player's colour */
export function tint(element, color) {
  element.style.setProperty('--tint', `var(--color${color})`);
  return element;
}

/** @type {(title: Child, detail: string, ...actions: Child[]) => HTMLElement} a line of a list */
export const item = (title, detail, ...actions) =>
  h('li', '', h('div', 'grow', h('bdi', '', title), h('small', '', detail)), ...actions);

/** @type {(list: Element, items: HTMLElement[], empty: string) => void} */
export const fillList = (list, items, empty) => fill(list, ...(items.length ? items : [h('li', 'muted', empty)]));

export const number = new Intl.NumberFormat('en').format;

/** @type {(count: number, noun: string) => string} */
export const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? '' : 's'}`;

/** @type {(ms: number) => string} */
export const when = (ms) => new Date(ms).toLocaleString([], { dateStyle: 'medium', timeStyle: 'short' });

/** @type {(rect: Rect) => string} */
export const place = ({ x, y, w, h }) => `${number(w)} × ${number(h)} at ${x}, ${y}`;
