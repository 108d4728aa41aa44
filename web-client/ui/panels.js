// Shows one panel at a time beside the board.
import { Signal, watch } from '../model/signal.js';
import { fill, find } from './dom.js';

export class Panels {
  /** @type {Panel | null} */
  current = null;
  changed = new Signal();
  #app;

  /** @type {(() => unknown)[]} */
  #stops = [];

  /** @type {Element | null} */
  #opener = null;

  /** @param {App} app */
  constructor(app) {
    this.#app = app;
    find('#close').onclick = () => this.close();
    app.game.changed.on(() => app.game.may(this.current?.role ?? 'none') || this.close());
  }

  /** @type {(chosen: Panel, focus?: boolean) => void} */
  open(chosen, focus = true) {
    const { title, build, className = '' } = chosen;
    this.close();
    this.#opener = document.activeElement;
    this.current = chosen;
    this.#app.settings.setBare(false);

    const panel = find('#panel');
    Object.assign(panel, { hidden: false, className });
    find('#title').textContent = title;
    /** @type {Live} */
    const live = (update, ...signals) => {
      this.#stops.push(...watch(() => this.#app.attempt(update), ...signals));
    };
    fill(find('#content'), ...build(this.#app, live));
    // On a touch screen, focusing a field would cover the panel with a keyboard.
    const first = matchMedia('(pointer: coarse)').matches ? null : find('#content .first');
    if (focus) (first ?? panel).focus();
    this.changed.emit();
  }

  close() {
    if (!this.current) return;
    const panel = find('#panel');
    if (panel.contains(document.activeElement) && this.#opener instanceof HTMLElement)
      this.#opener.focus();
    for (const stop of this.#stops.splice(0)) stop();
    fill(find('#content'));
    panel.hidden = true;
    this.current = null;
    this.changed.emit();
  }
}
