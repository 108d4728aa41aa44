// The page's end of the worker that decodes frames and paints the lower canvas.

const CALM_REPAINT_MS = 1000;

/** @implements {Decoder} */
export class CellLayer {
  /** Whether what the tick changes is painted only once a second. */
  calm = false;

  #worker = new Worker(new URL('cell-worker.js', import.meta.url), { type: 'module' });

  /** @type {((shared: Int32Array) => void)[]} for each frame that the worker has, oldest first */
  #waiting = [];

  #nextCalmRepaintMs = 0;

  /**
   * @param {Scope} scope
   * @param {HTMLCanvasElement} canvas
   * @param {Deps<'notifier'>} deps
   */
  constructor(scope, canvas, { notifier }) {
    this.canvas = canvas;
    const offscreen = canvas.transferControlToOffscreen();
    this.#post({ canvas: offscreen }, [offscreen]);
    this.#worker.onmessage = ({ data }) => this.#waiting.shift()?.(data);
    this.#worker.onerror = () => notifier.error('The board cannot be shown. Reload the page.');
    scope.defer(() => {
      this.#worker.terminate();
      // A canvas can be handed over only once.
      canvas.replaceWith(canvas.cloneNode());
    });
  }

  /** @param {CellScene} scene */
  show(scene) {
    this.#post({ scene });
  }

  /** @param {Picture | null} picture to paint in place of the frames, which are still decoded */
  showInstead(picture) {
    this.#post({ picture });
  }

  /** @type {Decoder['decode']} */
  decode(frame) {
    // Calm mode delays what the tick changes, but not what a pan uncovers. A running board sends
    // frames without end, so a later one makes up for any that is not painted.
    const now = performance.now();
    const repaint = !this.calm || Boolean(frame.view) || now >= this.#nextCalmRepaintMs;
    if (repaint) this.#nextCalmRepaintMs = now + CALM_REPAINT_MS;
    this.#post({ frame, repaint });
    return new Promise((resolve) => this.#waiting.push(resolve));
  }

  /** @type {(message: CellMessage, transfer?: Transferable[]) => void} */
  #post(message, transfer = []) {
    this.#worker.postMessage(message, transfer);
  }
}
