// Patterns on their way in: chosen, pasted, dropped or opened. The server reads all the formats.
import { litAreas } from '../model/board.js';
import { hasCode, UserError } from '../model/errors.js';
import { between } from '../model/geometry.js';
import { toRle } from '../model/shapes.js';
import { Signal } from '../model/signal.js';
import { clipTitle } from '../model/site.js';
import { explainRefusal, STATES_TEXT } from '../session/wording.js';
import { isField } from './keys.js';
import { fit } from './navigation.js';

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

/** @param {Blob} file */
function nameOf(file) {
  return file instanceof File ? file.name : 'Pasted pattern';
}

/** @type {(parsed: ParsedPattern, source: PatternSource, name: string) => Pattern} */
function patternOf(parsed, source, name) {
  const rule = parsed.has_rule ? parsed.rule : undefined;
  if ('cells' in parsed) {
    if (parsed.cells.length > 0) return { name, rule, source, cells: parsed.cells };
    throw new UserError('bad_pattern', 'That pattern has no live cells.');
  }
  const { bounds, picture } = parsed;
  const areas = litAreas(picture).map(({ area }) => area);
  const outline = { w: bounds.w, h: bounds.h, areas, population: picture.population };
  return { name, rule, source, cells: [], outline };
}

export class Importer {
  /** A pattern is being put into the player's hand. */
  held = new Signal();

  #deps;

  /**
   * @param {Deps<'session' | 'camera' | 'editor' | 'notifier' | 'dispatcher' | 'pointer'
   *   | 'shelf'>} deps
   */
  constructor(deps) {
    this.#deps = deps;
  }

  /**
   * Makes a ghost of a pattern.
   * @param {Pattern} pattern
   * @param {Point} [at] where it is pinned, if not at the caret or with the mouse
   */
  hold(pattern, at) {
    const { camera, editor, pointer } = this.#deps;
    // This closes the panel, which may cover where the ghost goes.
    this.held.emit();
    const { focus, caret } = editor;
    const inSight = focus && camera.shows(between(focus, focus)) ? focus : null;
    const pinned = Boolean(at) || !pointer.usesMouse || (inSight !== null && inSight === caret);
    editor.hold(pattern, at ?? inSight ?? camera.openCell, pinned);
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
    const { session, camera, notifier, dispatcher } = this.#deps;
    if (!dispatcher.requireRole('editor')) return;
    try {
      const source = await this.#encode('parse', file);
      const parsed = await session.request('parse', { ...source, outline: true });
      const pattern = patternOf(parsed, source, nameOf(file));
      // An outline stays put, so that the mouse is free to open it as a board instead.
      this.hold(pattern, at ?? (pattern.outline && camera.openCell));
    } catch (error) {
      if (!hasCode(error, 'too_large') || !session.game.may('owner')) throw error;
      const load = { label: 'Load as a new game', run: () => this.load(file) };
      notifier.info(error.message, load);
    }
  }

  /**
   * Starts a new game from a file.
   * @param {Blob} file
   * @returns {Promise<boolean>} whether it was done
   */
  async load(file) {
    const { session, camera } = this.#deps;
    const loaded = await session.history.replace('load', await this.#encode('load', file));
    if (loaded) await fit({ session, camera });
    return loaded;
  }

  /**
   * Makes a board of a file, and goes there.
   * @param {Blob} file
   */
  async openAsBoard(file) {
    await this.createBoard(await this.#encode('create_board', file), nameOf(file));
  }

  /**
   * The text that it came from has its place on its grid, and its generation.
   * @param {Pattern} pattern
   */
  openPatternAsBoard({ name, cells, rule, source, outline }) {
    const text = (rule || outline) && source;
    const { game } = this.#deps.session;
    return this.createBoard(text || { pattern: toRle(cells, rule ?? game.rule) }, name);
  }

  /** @param {Pattern} pattern which was refused for its dying cells */
  offerBoard(pattern) {
    const { session, notifier } = this.#deps;
    const open = { label: 'Open as a new board', run: () => this.openPatternAsBoard(pattern) };
    if (session.game.directory?.mayCreate) notifier.info(STATES_TEXT, open);
    else notifier.error(STATES_TEXT);
  }

  /** @type {(source: PatternSource, name: string) => Promise<void>} */
  createBoard(source, name) {
    const title = clipTitle(name.replace(/(\.(rle|mc|cells|lif|life|txt|gz))+$/i, ''));
    return this.#deps.shelf.create({ ...source, title });
  }

  /**
   * The size is checked here, so that a huge file is never read.
   * @type {(type: RequestType, file: Blob) => Promise<PatternSource>}
   */
  async #encode(type, file) {
    const { game } = this.#deps.session;
    if (file.size > game.maxMessageBytes) {
      const code = 'too_large';
      throw new UserError(code, explainRefusal(type, { code, message: '' }, game));
    }
    return { pattern_base64: await toBase64(file) };
  }
}

/**
 * On Linux the middle button pastes whatever is highlighted, in any application. Here it pans.
 * @param {Scope} scope
 * @returns {() => boolean} whether a paste that comes now is that button's
 */
function watchMiddleButton(scope) {
  let isMiddle = false;
  const first = { capture: true };
  for (const type of /** @type {const} */ (['mousedown', 'mouseup', 'auxclick'])) {
    /** @param {MouseEvent} event */
    const note = (event) => {
      isMiddle = event.button === 1;
      if (isMiddle && !isField(event.target)) event.preventDefault();
    };
    scope.listen(window, type, note, first);
  }
  scope.listen(window, 'keydown', () => (isMiddle = false), first);
  scope.listen(window, 'blur', () => (isMiddle = false));
  return () => isMiddle;
}

/**
 * @param {Scope} scope
 * @param {Deps<'importer' | 'clipboard' | 'camera' | 'notifier'>} deps
 */
export function listenToPasteAndDrop(scope, { importer, clipboard, camera, notifier }) {
  const isMiddleClick = watchMiddleButton(scope);

  /**
   * @param {Event} event
   * @param {DataTransfer | null} data
   * @param {{at?: Point, newer?: Promise<string> | null}} options `newer` takes the place of `data`
   */
  function receive(event, data, { at, newer }) {
    const file = data?.files[0];
    const text = data?.getData('text/plain');
    // Text that is meant for a field is left to the field.
    if (!file && (!(text || newer) || isField(event.target))) return;
    event.preventDefault();
    notifier.attempt(async () => {
      const source = (await newer) || file || text;
      if (source) await importer.open(source instanceof Blob ? source : new Blob([source]), at);
    });
  }

  scope.listen(document, 'paste', (event) => {
    if (!isMiddleClick()) receive(event, event.clipboardData, { newer: clipboard.unwritten });
  });
  scope.listen(window, 'dragover', (event) => event.preventDefault());
  scope.listen(window, 'drop', (event) => {
    receive(event, event.dataTransfer, { at: camera.cellAt(event) });
  });
}
