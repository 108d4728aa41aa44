// Shows one panel at a time beside the board.
import { Signal, watch } from '../model/signal.js';
import { fill, find } from './dom.js';

export class Panels {
  /** The name of the open one. */
  current = '';
  changed = new Signal();
  #app;

  /** @type {Record<string, Panel>} */
  #panels = {};

  /** @type {(() => unknown)[]} */
  #stops = [];

  /** @type {Element | null} */
  #opener = null;

  /** @param {App} app */
  constructor(app) {
    this.#app = app;
    find('#close').onclick = () => this.close();
    app.game.changed.on(() => app.game.may(this.#panels[this.current]?.role ?? 'none') || this.close());
  }

  /** @param {Record<string, Panel>} panels */
  register(panels) {
    this.#panels = panels;
  }

  /** @type {(name: string, focus?: boolean) => void} */
  open(name, focus = true) {
    const { title, role, build } = this.#panels[name];
    if (this.#app.needs(role ?? 'none')) return;
    this.close();
    this.#opener = document.activeElement;
    this.current = name;
    this.#app.settings.setBare(false);

    const panel = find('#panel');
    panel.hidden = false;
    panel.dataset.name = name;
    find('#title').textContent = title;
    /** @type {Live} */
    const live = (update, ...signals) => {
      this.#stops.push(...watch(() => this.#app.attempt(update), ...signals));
    };
    fill(find('#content'), ...build(this.#app, live));
    // On a touch screen, focusing a field would cover the panel with a keyboard.
    const first = matchMedia('(pointer: coarse)').matches ? null : find('#content [autofocus]');
    if (focus) (first ?? panel).focus();
    this.changed.emit();
  }

  close() {
    if (!this.current) return;
    const panel = find('#panel');
    if (panel.contains(document.activeElement) && this.#opener instanceof HTMLElement) this.#opener.focus();
    for (const stop of this.#stops.splice(0)) stop();
    fill(find('#content'));
    panel.hidden = true;
    this.current = '';
    this.changed.emit();
  }

  /** @param {string} name */
  toggle(name) {
    if (this.current === name) this.close();
    else this.open(name);
  }
}
