// Puts text and patterns on the clipboard.
import { Clip } from '../model/clip.js';

/**
 * Browsers allow this only during a press, or soon after one.
 * @param {string} text
 * @returns {Promise<boolean>} whether the browser allowed it
 */
export async function copyText(text) {
  // A page on plain HTTP has no `navigator.clipboard`, so the older way comes first.
  let copied = false;
  /** @param {ClipboardEvent} event */
  function onCopy(event) {
    event.clipboardData?.setData('text/plain', text);
    event.preventDefault();
    copied = true;
  }
  document.addEventListener('copy', onCopy);
  document.execCommand('copy');
  document.removeEventListener('copy', onCopy);
  if (copied || !navigator.clipboard) return copied;

  return navigator.clipboard.writeText(text).then(
    () => true,
    () => false,
  );
}

/**
 * Claims the clipboard during the press, for text that is still on its way.
 * @param {Promise<string>} text if this is '' or fails, the clipboard stays as it was
 * @returns {Promise<boolean>} whether the browser allowed it
 */
async function copyWhenReady(text) {
  if (!navigator.clipboard?.write) return false;
  const blob = text.then((ready) => {
    if (!ready) throw new RangeError('there is nothing to copy');
    return new Blob([ready], { type: 'text/plain' });
  });
  // The browser may give up before it looks at the promise.
  blob.catch(() => {});
  return navigator.clipboard.write([new ClipboardItem({ 'text/plain': blob })]).then(
    () => true,
    () => false,
  );
}

export class PatternClipboard {
  /** @type {Promise<string> | null} a copy that the system's clipboard does not have yet */
  #unwritten = null;
  #game;
  #notifier;

  /**
   * @param {Scope} scope
   * @param {Deps<'game' | 'notifier'>} deps
   */
  constructor(scope, { game, notifier }) {
    this.#game = game;
    this.#notifier = notifier;
    // After either of these, the system's clipboard may hold something newer.
    scope.listen(window, 'blur', () => (this.#unwritten = null));
    scope.listen(document, 'copy', () => (this.#unwritten = null));
  }

  /** What a paste should take in place of the system's clipboard, if anything. It may be ''. */
  get unwritten() {
    return this.#unwritten;
  }

  /**
   * Cells that the page has are copied at once, while the press still allows it.
   * @param {Clip | Promise<Clip>} clip
   */
  async copy(clip) {
    /** @param {Clip} ready */
    const textOf = (ready) => (ready.population > 0 ? ready.toRle(this.#game.rule) : '');
    const now = clip instanceof Clip ? textOf(clip) : null;
    const coming = Promise.resolve(now ?? Promise.resolve(clip).then(textOf));
    const unwritten = coming.catch(() => '');
    this.#unwritten = unwritten;

    const claimed = now === null && copyWhenReady(coming);
    const text = now ?? (await coming);
    if (!text) {
      return this.#notifier.info('The selection has no live cells, so nothing was copied.');
    }
    const written = claimed && (await claimed);
    // A later copy must not be overwritten.
    if (this.#unwritten !== null && this.#unwritten !== unwritten) return;

    if (written || (await copyText(text))) {
      if (this.#unwritten === unwritten) this.#unwritten = null;
      this.#notifier.info('Copied as RLE.');
    } else {
      const again = { label: 'Copy for other apps', run: async () => this.#copyAgain(text) };
      this.#notifier.info('Copied, for pasting on this page.', again);
    }
  }

  /** @param {string} text */
  async #copyAgain(text) {
    if (await copyText(text)) this.#notifier.info('Copied as RLE.');
    else {
      this.#notifier.error('The browser does not allow copying. Download the selection instead.');
    }
  }
}
