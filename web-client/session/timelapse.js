// The player's timelapse: the one being made, and the last that was. Both outlast their panel.
import { Signal } from '../model/signal.js';

export class Timelapse {
  /** @type {number | null} from 0 to 1 while one is being made */
  progress = null;

  /** @type {Blob | null} */
  gif = null;

  changed = new Signal();

  #session;

  /**
   * @param {Scope} scope whose end cancels the work
   * @param {Deps<'session'>} deps
   */
  constructor(scope, { session }) {
    this.#session = session;
    scope.on(session.progressed, ({ request, done, total }) => {
      if (request === 'timelapse' && this.isUnderWay) this.#report(done / (total || 1));
    });
    scope.defer(() => this.cancel().catch(() => {}));
  }

  get isUnderWay() {
    return this.progress !== null;
  }

  /**
   * @param {Fields<'timelapse'>} fields
   * @returns {Promise<boolean>} false if one was being made already
   */
  async make(fields) {
    if (this.isUnderWay) return false;
    this.#report(0);
    try {
      const { gif_base64: base64 } = await this.#session.request('timelapse', fields);
      const bytes = Uint8Array.from(atob(base64), (character) => character.charCodeAt(0));
      this.gif = new Blob([bytes], { type: 'image/gif' });
      return true;
    } finally {
      this.#report(null);
    }
  }

  /** Makes `make` fail as `cancelled`. */
  async cancel() {
    if (this.isUnderWay) await this.#session.request('withdraw', { kind: 'timelapse' });
  }

  /** @param {number | null} progress */
  #report(progress) {
    this.progress = progress;
    this.changed.emit();
  }
}
