// The commands that choose a tool, and that act on what is in hand or selected.
import { ARROW_KEYS, moveCaret, visibleCaret } from '../../input/arrows.js';
import { copyArea, download } from '../../input/export.js';
import { rectOf } from '../../model/geometry.js';
import { find } from '../dom.js';
import { libraryPanel } from '../panels/library.js';

/** @type {(deps: Deps<'editor' | 'edits'>) => Commands} */
export function placingCommands({ editor, edits }) {
  const hasGhost = () => editor.ghost !== null;
  const hasDraft = () => editor.drafting && editor.draft.length > 0;

  /** @type {(label: string, keys: string[], run: () => unknown) => Command} */
  const onGhost = (label, keys, run) => ({ label, keys, run, when: hasGhost });

  function place() {
    if (editor.ghost) return edits.placeGhost();
    if (editor.selectionMoved) return edits.moveSelection();
    return edits.placeDraft();
  }

  return {
    place: {
      label: 'Place',
      keys: ['Enter'],
      when: () => hasGhost() || editor.selectionMoved || hasDraft(),
      run: place,
    },
    turnRight: onGhost('Rotate right', ['>', '.'], () => editor.transformGhost('right')),
    turnLeft: onGhost('Rotate left', ['<', ','], () => editor.transformGhost('left')),
    flipX: onGhost('Flip left to right', ['X'], () => editor.transformGhost('flipX')),
    flipY: onGhost('Flip top to bottom', ['Y'], () => editor.transformGhost('flipY')),
    advance: onGhost('Advance the pattern', ['Space'], () => edits.advanceGhost()),
  };
}

/** @type {(deps: Deps<'editor' | 'panels' | 'importer'>) => Commands} */
export function toolCommands({ editor, panels, importer }) {
  /** @type {(name: Tool, label: string, key: string, role: Role) => Command} */
  const tool = (name, label, key, role) => ({
    label,
    role,
    keys: [key],
    run: () => editor.set({ tool: name, ghost: null, selection: null }),
    pressed: () => editor.tool === name,
  });

  return {
    move: tool('move', 'Move', 'V', 'viewer'),
    draw: tool('draw', 'Draw', 'D', 'editor'),
    select: tool('select', 'Select', 'S', 'viewer'),
    draft: {
      label: 'Draft',
      role: 'editor',
      keys: ['B'],
      run: () => editor.set({ drafting: !editor.drafting }),
      pressed: () => editor.drafting,
    },
    library: panels.commandFor(libraryPanel({ importer }), 'L'),
  };
}

/** @type {(deps: Deps<'board' | 'camera' | 'editor' | 'edits'>) => Commands} */
export function cellCommands({ board, camera, editor, edits }) {
  async function toggleAtCaret() {
    const caret = visibleCaret({ camera, editor });
    editor.set({ caret });
    const newState = editor.showsAlive(caret, board) ? 'dead' : 'alive';
    find('#announcer').textContent = `${caret.x}, ${caret.y} ${newState}`;
    await edits.toggle(caret);
  }

  return {
    caret: {
      label: 'Move the caret',
      keys: ARROW_KEYS.map((key) => `Shift+${key}`),
      run: (key = '') => moveCaret(key, { camera, editor }),
    },
    toggle: { label: 'Toggle at the caret', role: 'editor', keys: ['T'], run: toggleAtCaret },
    undo: { label: 'Undo', role: 'editor', keys: ['Ctrl+Z'], run: () => edits.undo() },
    redo: {
      label: 'Redo',
      role: 'editor',
      keys: ['Ctrl+Y', 'Ctrl+Shift+Z'],
      run: () => edits.redo(),
    },
  };
}

/**
 * @param {Deps<'session' | 'editor' | 'edits' | 'notifier'> & {showEdits: () => void}} deps
 * @returns {Commands}
 */
export function selectionCommands({ session, editor, edits, notifier, showEdits }) {
  /**
   * @type {(label: string, role: Role, run: (area: Rect) => unknown, keys?: string[]) => Command}
   */
  const onArea = (label, role, run, keys) => ({
    label,
    role,
    keys,
    when: () => editor.selection !== null,
    run: () => editor.selection && run(rectOf(editor.selection)),
  });

  /** @param {Rect} area */
  const copy = (area) => copyArea(area, { session, notifier });

  /** @param {Rect} area */
  const cut = (area) => copyArea(area, { session, notifier }, () => edits.erase(area));

  /** @param {Rect} area */
  async function crop(area) {
    if (confirm('Erase everything outside the selection?')) await edits.crop(area);
  }

  return {
    copy: onArea('Copy', 'viewer', copy, ['Ctrl+C']),
    cut: onArea('Cut', 'editor', cut, ['Ctrl+X']),
    erase: onArea('Erase', 'editor', (area) => edits.erase(area), ['Delete', 'Backspace']),
    fill: onArea('Random fill', 'editor', (area) => edits.fill(area), ['R']),
    downloadArea: onArea('Download', 'viewer', (area) => download(area, { session })),
    inspect: onArea('Who edited?', 'admin', showEdits),
    lock: onArea('Lock', 'admin', (area) => session.request('lock', area)),
    crop: onArea('Crop', 'admin', crop),
  };
}
