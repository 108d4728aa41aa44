// Pictures of the past: one moment shown in place of the board, and the saves' thumbnails.
//
// Operators are charged for reading, so a `peek` may have to wait and be asked for again.
import { coalesce } from '../model/coalesce.js';
import { UserError } from '../model/errors.js';
import { clamp, inSquares } from '../model/geometry.js';
import { Signal } from '../model/signal.js';
import { fetchInTurn } from './fetch-in-turn.js';

// The sizes that a `peek` may ask for.
const MIN_PIXELS = 16;
const MAX_PIXELS = 2048;

const THUMBNAIL_PIXELS = 56;

/**
 * A `peek` of what the camera shows, as finely as it is shown.
 * @param {Camera} camera
 */
function framing({ visible, level }) {
  const { w, h } = inSquares(visible, 2 ** level);
  return { ...visible, size: clamp(Math.max(w, h), MIN_PIXELS, MAX_PIXELS) };
}

/** What only this player sees in place of the board. Editing is off meanwhile. */
export class Preview {
  /** @type {Moment | {name: string} | null} what the player wants to see; null for the present */
  subject = null;

  /** @type {Picture | null} the latest to come, which may still be of an earlier subject */
  picture = null;

  /** Why the subject cannot be shown, or ''. It stays chosen, as a rewind may still reach it. */
  problem = '';

  changed = new Signal();

  /** @type {() => Promise<void>} */
  #fetch;

  /**
   * @param {Scope} scope
   * @param {Deps<'session' | 'camera'>} deps
   */
  constructor(scope, { session, camera }) {
    const { game } = session;
    this.#fetch = coalesce(async () => {
      const { subject } = this;
      if (!subject) return;
      try {
        const { picture } = await session.request('peek', { ...subject, ...framing(camera) });
        if (!this.subject) return;
        this.picture = picture;
        this.changed.emit();
      } catch (error) {
        if (!(error instanceof UserError)) throw error;
        if (error.code === 'rate_limited') {
          await scope.wait(error.retryMs);
          this.#fetch();
        } else if (subject === this.subject) {
          this.picture = null;
          this.problem = error.message;
          this.changed.emit();
        }
      }
    });

    scope.on(camera.changed, () => this.active && !this.problem && this.#fetch());
    // The moment may be in another line of history now, or in none.
    scope.on(session.history.replaced, () => this.show(null));
    scope.on(game.changed, () => game.online || this.show(null));
  }

  get active() {
    return this.subject !== null;
  }

  /** @param {Preview['subject']} subject */
  show(subject) {
    if (JSON.stringify(subject) === JSON.stringify(this.subject)) return;
    this.subject = subject;
    this.problem = '';
    if (subject) this.#fetch();
    else this.picture = null;
    this.changed.emit();
  }
}

/** Fetches the pictures of saves one at a time, and keeps them while their saves last. */
export class Thumbnails {
  #session;

  /** @type {Map<string, Picture | null>} by `idOf`; null if the server has none to give */
  #pictures = new Map();

  /** @param {Deps<'session'>} deps */
  constructor({ session }) {
    this.#session = session;
  }

  /**
   * A name can be used again, for other cells.
   * @param {Save} save
   */
  static idOf({ name, time_ms: timeMs }) {
    return `${timeMs} ${name}`;
  }

  /** @param {Save} save */
  get(save) {
    return this.#pictures.get(Thumbnails.idOf(save));
  }

  /** @param {Save[]} saves all that there are */
  keepOnly(saves) {
    const ids = new Set(saves.map(Thumbnails.idOf));
    for (const id of this.#pictures.keys()) if (!ids.has(id)) this.#pictures.delete(id);
  }

  /**
   * @param {Scope} scope
   * @param {() => Save[]} wanted gives those in view
   * @param {() => void} onPicture
   * @returns {() => Promise<void>} a function that fetches the wanted pictures that are missing
   */
  loader(scope, wanted, onPicture) {
    return fetchInTurn(scope, {
      next: () => wanted().find((save) => this.get(save) === undefined),
      fetch: ({ name }) => this.#session.request('peek', { name, size: THUMBNAIL_PIXELS }),
      keep: (save, ack) => {
        this.#pictures.set(Thumbnails.idOf(save), ack?.picture ?? null);
        if (ack) onPicture();
      },
    });
  }
}
