// The page's address, whose part after the # holds the view, and may bring a token.

/** Safari allows 100 changes of the address in 30 seconds. */
const WRITE_MS = 350;

/** @param {Record<string, string>} fields */
function linkWith(fields) {
  return new URL(`#${new URLSearchParams(fields)}`, location.href).href;
}

/** @param {Pose} pose whose numbers are given exactly */
function linkToView({ x, y, scale }) {
  return linkWith({ x: `${x}`, y: `${y}`, zoom: `${scale}` });
}

/**
 * Rounds the numbers as far as cannot be seen: the middle stays within a quarter of a pixel.
 * @param {Pose} pose
 */
export function shortLinkToView({ x, y, scale }) {
  const decimals = Math.max(0, Math.ceil(Math.log10(2 * scale)));
  return linkToView({
    x: Number(x.toFixed(decimals)),
    y: Number(y.toFixed(decimals)),
    scale: Number(scale.toPrecision(4)),
  });
}

/** @param {string} token */
export function linkWithToken(token) {
  return linkWith({ token });
}

/** @param {string} text a token, or a link that holds one */
export function tokenIn(text) {
  return new URLSearchParams(text.split('#')[1]).get('token') ?? text;
}

/**
 * Keeps the address and the view in step, and makes Back close a panel.
 *
 * Opening a panel adds an entry to the history, unless the present one was added for that. Closing
 * it leaves the entry, since going back is not instant and could undo whatever the player did next.
 */
export class Address {
  /** @type {() => boolean} closes whatever is open, and says if anything was */
  onBack = () => false;

  #deps;

  /** Whether the present entry was added for a panel. */
  #isExtra = Boolean(history.state?.isExtra);

  /**
   * @param {Scope} scope
   * @param {Deps<'account' | 'viewer' | 'notifier'>} deps
   */
  constructor(scope, deps) {
    this.#deps = deps;
    const { viewer } = deps;
    this.#read();
    // This comes for Back and Forward, and for another link to this page, which has no state.
    scope.listen(window, 'popstate', ({ state }) => {
      const leftExtra = this.#isExtra && state?.isExtra === false;
      this.#isExtra = Boolean(state?.isExtra);
      const closed = state && this.onBack();
      if (!leftExtra) this.#read();
      else if (closed) this.#write();
      else this.#leave();
    });

    // An entry with no state is a link that has not been read yet.
    const writeSoon = scope.throttle(WRITE_MS, () => history.state !== null && this.#write());
    scope.on([viewer.camera.goalChanged, viewer.changed], writeSoon);
  }

  /** Gives Back something to close. */
  addEntry() {
    if (this.#isExtra) return;
    this.#isExtra = true;
    history.pushState({ isExtra: true }, '');
  }

  /** The panel was closed already, so Back has to do what it usually does. */
  #leave() {
    this.#write();
    history.back();
  }

  #read() {
    const { account, viewer, notifier } = this.#deps;
    const fields = new URLSearchParams(location.hash.slice(1));
    const [x, y, scale] = ['x', 'y', 'zoom'].map((name) => parseFloat(fields.get(name) ?? ''));
    if (Number.isFinite(x) && Number.isFinite(y)) {
      viewer.camera.moveTo(scale > 0 ? { x, y, scale } : { x, y });
      viewer.set({ positioned: true });
    }
    // The token must not stay where it could be seen, copied or bookmarked.
    this.#write();
    const token = fields.get('token');
    if (token) notifier.attempt(() => account.signIn(token));
  }

  /** @returns {boolean} whether that changed anything */
  #write() {
    const { camera, positioned } = this.#deps.viewer;
    const link = positioned ? linkToView(camera.goal) : location.href.split('#')[0];
    if (link === location.href && history.state) return false;
    history.replaceState({ isExtra: this.#isExtra }, '', link);
    return true;
  }
}
