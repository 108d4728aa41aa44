// What this browser remembers of its player, and how they like the page.
import { Signal } from '../model/signal.js';
import { SANDBOX_THEMES, THEMES } from '../model/themes.js';
import { storageKey, Stored } from './stored.js';

/** A window narrower or lower than this starts without the minimap. */
const MINIMAP_WINDOW_PIXELS = 500;

/** These belong to one board. All else follows the player around the site. */
const NO_GRANT = { token: undefined, role: undefined, suspendedToken: undefined };

export class Settings {
  /** Whether all but the board is hidden. This one is not remembered. */
  controlsHidden = false;

  /** Whether the page has the look of a sandbox. Nor is this. */
  inSandbox = false;

  changed = new Signal();

  /** @type {Profile['main']} */
  main;

  /** @type {Stored<StoredSettings>} the site's, which are kept with the main board's token */
  #shared;

  /** @type {Stored<StoredSettings>} on the main board, the same */
  #own;

  #defaults = {
    key: crypto.getRandomValues(new Uint32Array(4)).join('-'),
    minimap: Math.min(innerWidth, innerHeight) > MINIMAP_WINDOW_PIXELS,
    offsetRows: true,
  };
  #prefersDark = matchMedia('(prefers-color-scheme: dark)');
  #prefersCalm = matchMedia('(prefers-reduced-motion: reduce)');

  /**
   * @param {Scope} scope
   * @param {Deps<'site'>} deps
   */
  constructor(scope, { site }) {
    this.#shared = new Stored(storageKey(site.urlOf('')));
    /** @type {Stored<BoardRecord>} */
    const record = new Stored(storageKey(site.urlOf(site.here)));
    // An archive keeps no copy of its board's token, so that signing out of one signs out of both.
    const { archiveOf: holder = site.here } = record.values;
    /** Whether this is an archive, which uses the token of the board that it came from. */
    this.borrowsToken = holder !== site.here;
    this.#own = holder ? new Stored(storageKey(site.urlOf(holder))) : this.#shared;
    if (site.here) this.main = this.#shared;
    this.set({ key: this.values.key });

    scope.listen(this.#prefersDark, 'change', () => this.changed.emit());
    scope.listen(this.#prefersCalm, 'change', () => this.changed.emit());
    // Another tab has changed something.
    scope.listen(window, 'storage', () => this.#reload());
    // A page that is kept for Back to return to hears of nothing meanwhile.
    scope.listen(window, 'pageshow', () => this.#reload());
  }

  /** @returns {StoredSettings} */
  get values() {
    return { ...this.#defaults, ...this.#shared.values, ...NO_GRANT, ...this.#own.values };
  }

  get dark() {
    return this.values.dark ?? this.#prefersDark.matches;
  }

  get calm() {
    return this.values.calm ?? this.#prefersCalm.matches;
  }

  get theme() {
    return this.inSandbox ? SANDBOX_THEMES[this.dark ? 'dark' : 'light'] : this.sharedTheme;
  }

  get sharedTheme() {
    return this.dark ? THEMES.dark : THEMES.light;
  }

  /** @param {Partial<StoredSettings>} changes */
  set(changes) {
    const entries = Object.entries(changes);
    // A token and its role are written at once, or another tab could take one for the other's.
    const own = entries.filter(([name]) => name in NO_GRANT);
    const shared = entries.filter(([name]) => !(name in NO_GRANT));
    if (own.length > 0) this.#own.set(Object.fromEntries(own));
    if (shared.length > 0) this.#shared.set(Object.fromEntries(shared));
    this.changed.emit();
  }

  /** @param {boolean} hidden */
  hideControls(hidden) {
    this.controlsHidden = hidden;
    this.changed.emit();
  }

  /** @param {boolean} inSandbox */
  showAsSandbox(inSandbox) {
    this.inSandbox = inSandbox;
    this.changed.emit();
  }

  #reload() {
    this.#shared.reload();
    this.#own.reload();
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
    classList.toggle('sandbox', settings.inSandbox);
    classList.toggle('calm', settings.calm);
    classList.toggle('controls-hidden', settings.controlsHidden);
    const { colors, ...named } = settings.theme;
    for (const [name, color] of Object.entries(named)) style.setProperty(`--${name}`, color);
    for (const [i, color] of colors.entries()) style.setProperty(`--color${i}`, color);
  });
}
