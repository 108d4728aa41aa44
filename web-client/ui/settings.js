// What this browser remembers of its player, and how they like the page.
import { Signal } from '../model/signal.js';
import { THEMES } from '../model/themes.js';

/** Several boards may share one host, each under its own path. */
const STORAGE_KEY = `lifeboard:${new URL('.', location.href).pathname}`;

const prefersDark = matchMedia('(prefers-color-scheme: dark)');
const prefersCalm = matchMedia('(prefers-reduced-motion: reduce)');

/** @returns {Partial<Remembered>} */
function stored() {
  try {
    return JSON.parse(localStorage.getItem(STORAGE_KEY) ?? '{}');
  } catch {
    return {};
  }
}

export class Settings {
  /** @type {Remembered} */
  values = {
    key: crypto.getRandomValues(new Uint32Array(4)).join('-'),
    minimap: Math.min(innerWidth, innerHeight) > 500,
    ...stored(),
  };

  /** Whether all but the board is hidden. */
  bare = false;
  changed = new Signal();

  constructor() {
    prefersDark.onchange = prefersCalm.onchange = () => this.set({});
    addEventListener('storage', () => this.#show({ ...this.values, ...stored() }));
    this.set({ key: this.values.key });
  }

  get dark() {
    return this.values.dark ?? prefersDark.matches;
  }

  get calm() {
    return this.values.calm ?? prefersCalm.matches;
  }

  get theme() {
    return THEMES[this.dark ? 'dark' : 'light'];
  }

  /** @param {Partial<Remembered>} changes */
  set(changes) {
    try {
      localStorage.setItem(STORAGE_KEY, JSON.stringify({ ...stored(), ...changes }));
    } catch {
      // Where storage is forbidden, the settings last as long as the page.
    }
    this.#show({ ...this.values, ...changes });
  }

  /** @param {boolean} bare */
  setBare(bare) {
    this.bare = bare;
    this.#show(this.values);
  }

  /** @param {Remembered} values */
  #show(values) {
    this.values = values;
    const { classList, style } = document.documentElement;
    classList.toggle('dark', this.dark);
    classList.toggle('calm', this.calm);
    classList.toggle('bare', this.bare);
    const { colors, ...named } = this.theme;
    for (const [name, value] of Object.entries(named)) style.setProperty(`--${name}`, value);
    colors.forEach((color, i) => style.setProperty(`--color${i}`, color));
    this.changed.emit();
  }
}
