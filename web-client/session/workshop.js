// The player's sandbox, from making it to discarding it, and whether they are in it.
//
// A browser has one for each board. The server keeps it only in memory, so it is made again from
// the browser's copy whenever it turns out to be gone.
import { hasCode, UserError } from '../model/errors.js';
import { Signal } from '../model/signal.js';
import { Sandbox } from './sandbox.js';
import { LOST_TEXT, OTHER_TAB_TEXT, REMADE_TEXT } from './workshop-wording.js';

/**
 * `previous` is the last one with edits that was replaced or discarded.
 * @typedef {{current: SandboxRecord | null, previous: SandboxRecord | null}} Records
 * @typedef {{readonly values: Partial<Records>, set(changes: Partial<Records>): boolean}} Store
 */

/**
 * Makes the parts for a board, without connecting.
 * @template Parts
 * @typedef {(scope: Scope, url: URL, profile: Profile, editor?: Editor) => Parts} Opener
 */

const SLOTS = /** @type {const} */ (['current', 'previous']);

/** @param {Game} game */
const isGone = ({ connection }) => connection === 'missing' || connection === 'deleted';

/**
 * Settles once a first try at connecting has ended, well or not.
 * @type {(game: Game) => Promise<void>}
 */
async function connectionTried(game) {
  while (game.connection === 'connecting') await game.changed.next();
}

/** @template {Deps<'session' | 'viewer' | 'editor' | 'edits'>} Parts */
export class Workshop {
  /** Whether the sandbox is shown, rather than the shared board. */
  inside = false;

  /** @type {{scope: Scope, board: string, parts: Parts, sandbox: Sandbox} | null} */
  connected = null;

  /** One of those two changed. */
  changed = new Signal();

  #scope;
  #deps;

  /** Set while a sandbox is being made or reached, so that two presses make only one. */
  #isBusy = false;

  /**
   * @param {Scope} scope
   * @param {Deps<'site' | 'profile' | 'notifier'>
   *   & {shared: Dependencies['session'], store: Store, open: Opener<Parts>}} deps
   */
  constructor(scope, deps) {
    this.#scope = scope;
    this.#deps = deps;
    scope.on(deps.shared.game.changed, () => this.#checkConnection());
  }

  /** The sandbox's parts, while the player is in it. */
  get shown() {
    return (this.inside && this.connected?.parts) || null;
  }

  get exists() {
    return Boolean(this.#deps.store.values.current);
  }

  /** The name that the previous sandbox had, if there is one to reopen. */
  get previous() {
    return this.#deps.store.values.previous?.board;
  }

  /**
   * Goes into a new sandbox, which takes the place of any other.
   * @param {Seed} seed
   * @param {Pose} [pose]
   * @returns {Promise<boolean>} false if another was already on its way
   */
  start({ fields, ...record }, pose) {
    return this.#exclusively(async () => {
      const made = await this.#create(fields);
      await this.#replace({ ...record, ...made, edits: [] }, pose);
    });
  }

  /** @param {Pose} [pose] where to look, unless the page is still connected to it */
  resume(pose) {
    return this.#exclusively(async () => {
      const { current } = this.#deps.store.values;
      if (!current) return;
      if (this.connected?.board === current.board) this.#show(true);
      else if (await this.#isOnServer(current)) await this.#connect(current, pose);
      else await this.#remake(current, pose);
    });
  }

  /** Goes into the previous sandbox, made again from its copy. */
  reopenPrevious() {
    return this.#exclusively(async () => {
      const { store } = this.#deps;
      if (!store.values.previous) return;
      const record = await this.#createFrom(store.values.previous);
      store.set({ previous: null });
      await this.#replace(record);
    });
  }

  /** Goes back to the shared board. The sandbox waits, stopped. */
  leave() {
    if (!this.inside) return;
    this.connected?.parts.session.request('stop', {}).catch(() => {});
    this.#show(false);
  }

  /** Leaves for good. */
  async discard() {
    const { connected } = this;
    this.#deps.store.set({ ...this.#setAside(), current: null });
    this.connected = null;
    this.#show(false);
    await this.#delete(connected);
  }

  /** @type {(action: () => Promise<void>) => Promise<boolean>} */
  async #exclusively(action) {
    if (this.#isBusy) return false;
    this.#isBusy = true;
    await action().finally(() => (this.#isBusy = false));
    this.#checkConnection();
    return true;
  }

  /** @param {boolean} inside */
  #show(inside) {
    this.inside = inside;
    this.changed.emit();
  }

  /** @type {(fields: BoardSeed) => Promise<NewBoard>} */
  async #create(fields) {
    const { shared } = this.#deps;
    await connectionTried(shared.game);
    const { board, token } = await shared.request('create_board', { ...fields, sandbox: true });
    return { board, token };
  }

  /** @type {(record: SandboxRecord) => Promise<SandboxRecord>} */
  async #createFrom(record) {
    const { pattern, edits, rule, unsetRule = rule } = record;
    if (pattern === undefined) throw new UserError('not_found', LOST_TEXT);
    const made = await this.#create({ pattern });
    const unmade = [...edits.filter(({ undone }) => !undone), ...record.unmade];
    return { ...record, ...made, start: undefined, edits: [], unmade, unsetRule, unlogged: false };
  }

  /** @type {(record: SandboxRecord, pose?: Pose) => Promise<void>} */
  async #remake(record, pose) {
    const { store, notifier } = this.#deps;
    if (record.pattern === undefined) store.set({ current: null });
    const current = await this.#createFrom(record);
    store.set({ current });
    await this.#connect(current, pose, this.connected?.parts.editor);
    notifier.info(REMADE_TEXT);
  }

  /** @returns {Partial<Records>} */
  #setAside() {
    const { current } = this.#deps.store.values;
    const isWorthKeeping = current?.edited && current.pattern && current.lesson === undefined;
    return isWorthKeeping ? { previous: current } : {};
  }

  /** @type {(current: SandboxRecord, pose?: Pose) => Promise<void>} */
  async #replace(current, pose) {
    this.#deps.store.set({ ...this.#setAside(), current });
    await this.#connect(current, pose);
  }

  /** @param {Workshop<Parts>['connected']} connected */
  async #delete(connected) {
    // One that cannot be reached is deleted by the server, after a while.
    await connected?.parts.session.request('delete_board', {}).catch(() => {});
    connected?.scope.dispose();
  }

  /** @param {SandboxRecord} record */
  async #isOnServer({ board }) {
    const url = this.#deps.site.urlOf(board);
    const response = await fetch(url, { method: 'HEAD', cache: 'no-store' }).catch(() => null);
    return response?.status !== 404;
  }

  /** @type {(record: SandboxRecord, pose?: Pose, editor?: Editor) => Promise<void>} */
  async #connect(record, pose, editor) {
    const { site, profile, notifier, open } = this.#deps;
    const { board, token } = record;
    const { key, name, color } = profile.values;
    const values = { key, name, color, token };
    const scope = this.#scope.child();
    const fixedProfile = { values, changed: new Signal(), set() {} };
    const parts = open(scope, site.urlOf(board), fixedProfile, editor);
    const { session, viewer, edits } = parts;
    const sandbox = new Sandbox(scope, {
      session,
      edits,
      notifier,
      record: this.#storedRecordOf(record),
    });
    if (pose) viewer.camera.moveTo(pose);
    viewer.set({ positioned: Boolean(pose) });
    scope.on(session.game.changed, () => this.#checkConnection());
    session.connect();
    await connectionTried(session.game);
    // The player could start it before the browser had its copy.
    await notifier.attempt(sandbox.catchUp);

    const old = this.connected;
    this.connected = { scope, board, parts, sandbox };
    this.#show(true);
    this.#delete(old);
  }

  /**
   * Another tab may have put a new sandbox in this one's place, and made this the previous.
   * @type {(record: SandboxRecord) => import('./sandbox.js').StoredRecord}
   */
  #storedRecordOf(record) {
    const { store } = this.#deps;
    const findSlot = () => SLOTS.find((slot) => store.values[slot]?.board === record.board);
    return {
      get values() {
        const slot = findSlot();
        return (record = (slot && store.values[slot]) ?? record);
      },
      set(changes) {
        const slot = findSlot();
        record = { ...this.values, ...changes };
        return !slot || store.set({ [slot]: record });
      },
    };
  }

  #checkConnection() {
    const { shared, notifier } = this.#deps;
    const { connected } = this;
    if (this.#isBusy || !connected || !isGone(connected.parts.session.game)) return;
    if (!this.inside || !this.exists) this.#disconnect();
    else if (shared.game.viewable) notifier.attempt(() => this.#recover(connected));
  }

  /** @param {NonNullable<Workshop<Parts>['connected']>} gone */
  #recover({ board, parts, sandbox }) {
    const pose = parts.viewer.camera.goal;
    return this.#exclusively(async () => {
      const { current } = this.#deps.store.values;
      try {
        if (!current || current.board === board) return await this.#remake(sandbox.record, pose);
        await this.#connect(current);
        this.#deps.notifier.info(OTHER_TAB_TEXT);
      } catch (error) {
        // It is tried again when the shared board is back.
        if (hasCode(error, 'offline', 'lost')) return;
        this.#disconnect();
        throw error;
      }
    });
  }

  #disconnect() {
    const { connected } = this;
    this.connected = null;
    this.#show(false);
    connected?.scope.dispose();
  }
}
