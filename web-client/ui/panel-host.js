// Shows one panel at a time beside the board.
import { coalesce } from '../model/coalesce.js';
import { hasCode } from '../model/errors.js';
import { Scope } from '../model/scope.js';
import { Signal } from '../model/signal.js';
import { button, find, h, setChildren } from './dom.js';
import { icon } from './pictures.js';

const MIN_POLL_MS = 300;

/** What a panel is built with. Whatever fails in its controls is shown as a notice. */
export class PanelContext {
  /** Lasts while the panel is open. */
  scope = new Scope();
  #notifier;

  /** @param {Deps<'notifier'> & {close: () => void}} deps */
  constructor({ notifier, close }) {
    this.#notifier = notifier;
    this.close = close;
  }

  /** @param {() => unknown} action */
  attempt(action) {
    return this.#notifier.attempt(action);
  }

  /**
   * Runs `update` now, and again on each of the signals while the panel is open.
   * @type {(signals: AnySignal[], update: () => unknown) => void}
   */
  watch(signals, update) {
    this.scope.watch(signals, () => this.attempt(update));
  }

  /**
   * The same for an update that asks the server, and also `ms` after each while the tab is shown.
   * The next makes up for one that is lost or limited.
   * @type {(ms: number, signals: AnySignal[], update: () => Promise<void>) => () => Promise<void>}
   */
  poll(ms, signals, update) {
    let cancelTimer = () => {};
    const run = coalesce(async () => {
      cancelTimer();
      try {
        if (!this.scope.disposed && !document.hidden) await update();
      } catch (error) {
        if (!hasCode(error, 'offline', 'lost', 'rate_limited')) throw error;
      }
      cancelTimer = this.scope.after(ms, () => this.attempt(run));
    });
    // A held key can make a signal come many times a second.
    const runSoon = this.scope.throttle(MIN_POLL_MS, () => Boolean(this.attempt(run)));
    this.scope.watch(signals, runSoon);
    return run;
  }

  /** @param {Question} question */
  confirm(question) {
    return this.#notifier.confirm(question);
  }

  /** @type {(label: string, action: () => unknown, className?: string) => HTMLButtonElement} */
  button(label, action, className = 'soft') {
    return button(label, className, () => this.attempt(action));
  }

  /**
   * A row of fields with a button that submits them.
   * @type {(label: string, action: () => unknown, ...fields: Child[]) => HTMLFormElement}
   */
  form(label, action, ...fields) {
    const form = h('form', 'row', ...fields, h('button', 'primary', label));
    form.onsubmit = (event) => {
      event.preventDefault();
      this.attempt(action);
    };
    return form;
  }
}

export class PanelHost {
  /** A panel opened or closed. */
  changed = new Signal();

  #element = find('#panel');
  #notifier;
  #settings;

  /** @type {{panel: Panel, context: PanelContext, opener: Element | null} | null} */
  #current = null;

  /**
   * @param {Scope} scope
   * @param {Deps<'game' | 'settings' | 'notifier'>} deps
   */
  constructor(scope, { game, settings, notifier }) {
    this.#notifier = notifier;
    this.#settings = settings;
    setChildren(find('#close'), icon('cancel'));
    scope.listen(find('#close'), 'click', () => this.close());
    scope.on(game.changed, () => {
      if (game.online && !game.may(this.current?.role ?? 'none')) this.close();
    });
    scope.defer(() => this.close());
  }

  get current() {
    return this.#current?.panel ?? null;
  }

  /**
   * The command that opens and closes a panel.
   * @type {(panel: Panel, key?: string) => Command}
   */
  commandFor(panel, key) {
    return {
      label: panel.title,
      role: panel.role,
      keys: key ? [key] : undefined,
      run: () => (this.current === panel ? this.close() : this.open(panel)),
      pressed: () => this.current === panel,
    };
  }

  /** @param {Panel} panel */
  open(panel, { focus = true } = {}) {
    this.close();
    // A slow request may end after the player has opened another panel, which has to stay.
    const close = () => {
      if (!context.scope.disposed) this.close();
    };
    /** @type {PanelContext} */
    const context = new PanelContext({ notifier: this.#notifier, close });
    this.#current = { panel, context, opener: document.activeElement };
    this.#settings.hideControls(false);

    find(`#${panel.column ?? 'right'}`).prepend(this.#element);
    this.#element.hidden = false;
    this.#element.className = panel.className ?? '';
    find('#title').textContent = panel.title;
    setChildren(find('#content'), ...panel.build(context));
    find('#content').scrollTop = 0;
    if (focus) this.#focus();
    this.changed.emit();
  }

  close() {
    if (!this.#current) return;
    const { context, opener } = this.#current;
    const hasFocus = this.#element.contains(document.activeElement);
    if (hasFocus && opener instanceof HTMLElement) opener.focus();

    context.scope.dispose();
    setChildren(find('#content'));
    this.#element.hidden = true;
    this.#current = null;
    this.changed.emit();
  }

  #focus() {
    // On a touch screen, focusing a field would cover the panel with a keyboard.
    const isTouch = matchMedia('(pointer: coarse)').matches;
    const field = isTouch ? null : this.#element.querySelector('.autofocus');
    (field instanceof HTMLElement ? field : this.#element).focus();
  }
}
