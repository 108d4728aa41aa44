// What this browser remembers of its player, and how they like the page.
import { Signal } from '../model/signal.js';
import { THEMES } from '../model/themes.js';

/** A window narrower or lower than this starts without the minimap. */
const MINIMAP_WINDOW_PIXELS = 500;

export class Settings {
  /** Whether all but the board is hidden. This one is not remembered. */
  controlsHidden = false;

  changed = new Signal();

  #storageKey;
  #prefersDark = matchMedia('(prefers-color-scheme: dark)');
  #prefersCalm = matchMedia('(prefers-reduced-motion: reduce)');

  /**
   * @param {Scope} scope
   * @param {string} path of the board, since several may share a host and so its local storage
   */
  constructor(scope, path) {
    this.#storageKey = `lifeboard:${path}`;
    /** @type {StoredSettings} */
    this.values = {
      key: crypto.getRandomValues(new Uint32Array(4)).join('-'),
      minimap: Math.min(innerWidth, innerHeight) > MINIMAP_WINDOW_PIXELS,
      ...this.#load(),
    };
    this.set({ key: this.values.key });

    scope.listen(this.#prefersDark, 'change', () => this.changed.emit());
    scope.listen(this.#prefersCalm, 'change', () => this.changed.emit());
    // Another tab has changed something.
    scope.listen(window, 'storage', () => this.#merge(this.#load()));
    // A page that is kept for Back to return to hears of nothing meanwhile.
    scope.listen(window, 'pageshow', () => this.#merge(this.#load()));
  }

  get dark() {
    return this.values.dark ?? this.#prefersDark.matches;
  }

  get calm() {
    return this.values.calm ?? this.#prefersCalm.matches;
  }

  get theme() {
    return this.dark ? THEMES.dark : THEMES.light;
  }

  /** @param {Partial<StoredSettings>} changes */
  set(changes) {
    try {
      localStorage.setItem(this.#storageKey, JSON.stringify({ ...this.#load(), ...changes }));
    } catch {
      // Where storage is forbidden, the settings last as long as the page.
    }
    this.#merge(changes);
  }

  /** @param {boolean} hidden */
  hideControls(hidden) {
    this.controlsHidden = hidden;
    this.changed.emit();
  }

  /** @returns {Partial<StoredSettings>} */
  #load() {
    try {
      return JSON.parse(localStorage.getItem(this.#storageKey) ?? '{}');
    } catch {
      return {};
    }
  }

  /** @param {Partial<StoredSettings>} changes */
  #merge(changes) {
    this.values = { ...this.values, ...changes };
    this.changed.emit();
  }
}

/**
 * Keeps the classes and colours that the style sheets read in step with the settings.
 * @type {(scope: Scope, settings: Settings) => void}
 */
export function applyAppearance(scope, settings) {
  const { classList, style } = document.documentElement;
  scope.watch([settings.changed], () => {
    classList.toggle('dark', settings.dark);
    classList.toggle('calm', settings.calm);
    classList.toggle('controls-hidden', settings.controlsHidden);
    const { colors, ...named } = settings.theme;
    for (const [name, color] of Object.entries(named)) style.setProperty(`--${name}`, color);
    for (const [i, color] of colors.entries()) style.setProperty(`--color${i}`, color);
  });
}
