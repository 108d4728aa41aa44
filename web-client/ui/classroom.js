// A class's comings and goings: from a template to one's own copy, and to the copy that is shown.
import { field, h } from './dom.js';
import { storageKey, Stored } from './stored.js';

const NAME_TEXT =
  'You get a board of your own to work on, and this link brings you back to it. ' +
  'Whoever handed it out sees it under your name.';

/** @typedef {{board: string, by: string, maker: string, home: string}} Showing */

export class Classroom {
  #deps;

  /** @type {Stored<Showing>} why this tab was brought here, and the link that it came from */
  #showing;

  /**
   * @param {Scope} scope
   * @param {Deps<'site' | 'session' | 'shelf' | 'settings' | 'panels' | 'notifier'>} deps
   */
  constructor(scope, deps) {
    const { site, session, shelf, panels, notifier } = deps;
    this.#deps = deps;
    this.#showing = new Stored(`${storageKey(site.urlOf(''))}#showing`, 'sessionStorage');
    if (this.#showing.values.board !== site.here) this.#showing.remove();
    const { copyOf, maker } = shelf.recordOf(site.here).values;
    /** The template of which this board is a copy. */
    this.template = copyOf;
    /** The pupil whose copy it is, if the player has come from the wall. */
    this.maker = maker;

    /** @type {Panel} */
    this.namePanel = { title: 'Get your own copy', column: 'centre', build: (ui) => this.#ask(ui) };

    let isGreeted = false;
    scope.watch([session.game.changed], () => {
      if (isGreeted || !this.#isPupil) return;
      isGreeted = true;
      const hasCopy = shelf.boards.some((board) => board.copyOf === site.here);
      if (hasCopy) notifier.attempt(() => this.#takeCopy());
      else panels.open(this.namePanel);
    });
    scope.on(session.shown, (message) => this.#follow(message));
  }

  /** Whether the player is here only on the way to their copy, or to be shown another's. */
  get isPassing() {
    return this.#isPupil || Boolean(this.#showing.values.board);
  }

  /** @returns {Command | undefined} while another's board is shown */
  get wayBack() {
    const { home } = this.#showing.values;
    return home ? { label: 'Back to mine', run: () => location.replace(home) } : undefined;
  }

  /** @returns {Notice | null} */
  get banner() {
    const { session, shelf, panels } = this.#deps;
    const { board, by, maker } = this.#showing.values;
    if (board) return { text: `${by} is showing ${maker}’s board.`, action: this.wayBack };
    const { template } = this;
    if (template && this.maker) {
      const run = () => location.assign(shelf.prepare(template, { opens: 'wall' }));
      return { text: `This is ${this.maker}’s copy.`, action: { label: 'Back to the wall', run } };
    }
    if (!session.game.status?.template || session.game.may('owner')) return null;
    if (panels.current === this.namePanel) return { text: '' };
    const action = { label: 'Get my copy', run: () => panels.open(this.namePanel) };
    return { text: 'This board is a template.', action };
  }

  /** Someone who was invited to the template itself has come to work on that. */
  get #isPupil() {
    const { game, account } = this.#deps.session;
    return Boolean(game.viewable && game.status?.template && !game.may('owner') && !account.token);
  }

  /** @param {PanelContext} ui */
  #ask(ui) {
    const { game, account } = this.#deps.session;
    const name = field('Your name', {
      value: /^guest-\d+$/.test(game.you.name) ? '' : game.you.name,
      maxLength: game.limits?.name_characters,
      className: 'autofocus',
    });
    const start = async () => {
      await account.updateProfile({ name: name.value.trim() });
      await this.#takeCopy();
    };
    return [h('p', 'muted', NAME_TEXT), ui.form('Start', start, name)];
  }

  #takeCopy() {
    return this.#deps.shelf.takeCopy(this.#deps.settings.values.key);
  }

  /** @param {ShowMessage} message */
  #follow({ template, name: by, board, maker = '' }) {
    const { site, session, shelf, notifier } = this.#deps;
    const isTeacher = template === site.here ? session.game.may('owner') : Boolean(this.maker);
    if (isTeacher) return;
    const { home = location.href } = this.#showing.values;
    const isOwn = board && shelf.boards.some(({ name, copyOf }) => name === board && copyOf);
    if (!board || isOwn) {
      if (isOwn) notifier.info(`${by} is showing your board to everyone.`);
      this.wayBack?.run();
    } else if (board !== site.here) {
      this.#showing.set({ board, by, maker, home });
      location.replace(site.linkTo(board));
    }
  }
}
