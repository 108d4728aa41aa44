// Patterns on their way in: chosen, pasted, dropped or opened. The server reads all the formats.
import { hasCode, UserError } from '../model/errors.js';
import { withoutGrid } from '../model/game.js';
import { Signal } from '../model/signal.js';
import { isField } from './keys.js';
import { fit } from './navigation.js';

/** Room in a message for the request around a pattern. */
const ENVELOPE_BYTES = 256;

/** The camera zooms out if a new ghost would take more of the window than this. */
const MAX_GHOST_SHARE = 0.7;

/** @param {Blob} file */
async function toBase64(file) {
  const reader = new FileReader();
  // The new Blob has no media type, which could hold a comma of its own.
  reader.readAsDataURL(new Blob([file]));
  await new Promise((resolve) => (reader.onloadend = resolve));
  if (reader.error) throw new UserError('bad_pattern', 'That file could not be read.');
  return String(reader.result).split(',')[1] ?? '';
}

/** @param {(file: File) => unknown} onChoose is not called if the player cancels */
export function chooseFile(onChoose) {
  const input = document.createElement('input');
  input.type = 'file';
  input.onchange = () => {
    const file = input.files?.[0];
    if (file) onChoose(file);
  };
  input.click();
}

export class Importer {
  /** A pattern has been put into the player's hand. */
  held = new Signal();

  #deps;

  /** @param {Deps<'session' | 'camera' | 'editor' | 'notifier' | 'dispatcher'>} deps */
  constructor(deps) {
    this.#deps = deps;
  }

  /**
   * Makes a ghost of a pattern.
   * @param {Pattern} pattern
   * @param {Point} [at] where its middle goes, if not under the mouse
   */
  hold(pattern, at) {
    const { camera, editor } = this.#deps;
    editor.hold(pattern, at ?? editor.hover ?? camera.cellAt(camera.middle));
    this.held.emit();
    const pose = editor.ghost && camera.framing(editor.ghost, MAX_GHOST_SHARE);
    if (pose && pose.scale < camera.scale) {
      camera.moveTo({ ...pose, scale: camera.snapScale(pose.scale) }, true);
    }
  }

  /**
   * Makes a ghost of a file, or of text in a Blob.
   * @param {Blob} file
   * @param {Point} [at]
   */
  async open(file, at) {
    const { session, notifier, dispatcher } = this.#deps;
    if (!dispatcher.requireRole('editor')) return;
    const source = await this.#encode(file);
    try {
      const { cells, rule, has_rule: hasRule } = await session.request('parse', source);
      if (cells.length === 0) throw new UserError('bad_pattern', 'That pattern has no live cells.');
      const name = file instanceof File ? file.name : 'Pasted pattern';
      this.hold({ name, cells, rule: hasRule ? withoutGrid(rule) : undefined }, at);
    } catch (error) {
      if (!hasCode(error, 'too_large') || !session.game.may('admin')) throw error;
      const load = { label: 'Load as a new game', run: () => this.load(file) };
      notifier.info('That pattern is too large to place by hand.', load);
    }
  }

  /**
   * Starts a new game from a file.
   * @param {Blob} file
   */
  async load(file) {
    const { session, camera } = this.#deps;
    await session.replaceGame('load', await this.#encode(file));
    await fit({ session, camera });
  }

  /**
   * The size is checked here, because the server closes the connection on a message too large.
   * @param {Blob} file
   */
  async #encode(file) {
    const { game } = this.#deps.session;
    const limit = game.limits?.[game.may('admin') ? 'admin_message_bytes' : 'message_bytes'];
    // Base64 spends four characters on three bytes.
    const maxBytes = ((limit ?? Infinity) - ENVELOPE_BYTES) * 0.75;
    if (file.size > maxBytes) {
      throw new UserError(
        'too_large',
        `That is over the limit of ${Math.floor(maxBytes / 1024)} KiB.`,
      );
    }
    return { pattern_base64: await toBase64(file) };
  }
}

/**
 * @param {Scope} scope
 * @param {Deps<'importer' | 'camera' | 'notifier'>} deps
 */
export function listenToPasteAndDrop(scope, { importer, camera, notifier }) {
  /** @type {(event: Event, data: DataTransfer | null, at?: Point) => void} */
  function receive(event, data, at) {
    const file = data?.files[0];
    const text = data?.getData('text/plain');
    // Text that is meant for a field is left to the field.
    if (!file && (!text || isField(event.target))) return;
    event.preventDefault();
    notifier.attempt(() => importer.open(file ?? new Blob([text ?? '']), at));
  }

  scope.listen(document, 'paste', (event) => receive(event, event.clipboardData));
  scope.listen(window, 'dragover', (event) => event.preventDefault());
  scope.listen(window, 'drop', (event) => receive(event, event.dataTransfer, camera.cellAt(event)));
}
