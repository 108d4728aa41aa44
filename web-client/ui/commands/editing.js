// The commands that choose a tool, and that act on what is in hand or selected.
import { ARROW_KEYS, moveCaret, visibleCaret } from '../../input/arrows.js';
import { download } from '../../input/download.js';
import { LEGIBLE_SCALE, zoomToCells } from '../../input/navigation.js';
import { covers } from '../../model/geometry.js';
import { setWall } from '../../session/walls.js';
import { find } from '../dom.js';
import { orAsMacrocell } from '../panels/download.js';
import { libraryPanel } from '../panels/library.js';

/** @type {(deps: Deps<'editor' | 'edits'>) => Commands} */
export function placingCommands({ editor, edits }) {
  /** @type {(label: string, keys: string[], name: Transform) => Command} */
  const transform = (label, keys, name) => ({
    label,
    keys,
    role: 'editor',
    repeats: true,
    when: () => Boolean(editor.ghost ?? editor.selection) && !editor.ghost?.outline,
    run: () => edits.transform(name),
  });

  return {
    place: {
      label: 'Place',
      keys: ['Enter'],
      when: () => editor.placeable !== null,
      // A mouse would drag its ghost all the way to the button.
      shown: () => editor.ghost?.pinned !== false,
      run: () => edits.place(),
    },
    turnRight: transform('Rotate right', ['>', '.'], 'right'),
    turnLeft: transform('Rotate left', ['<', ','], 'left'),
    flipX: transform('Flip left to right', ['X'], 'flipX'),
    flipY: transform('Flip top to bottom', ['Y'], 'flipY'),
    advance: {
      label: 'Advance the pattern',
      keys: ['Space'],
      repeats: true,
      when: () => editor.ghost !== null && !editor.ghost.outline,
      run: () => edits.advanceGhost(),
    },
  };
}

/** @type {(deps: Deps<'game' | 'editor' | 'panels' | 'importer'>) => Commands} */
export function toolCommands({ game, editor, panels, importer }) {
  /** @type {(name: Tool, label: string, key: string, role: Role) => Command} */
  const tool = (name, label, key, role) => ({
    label,
    role,
    keys: [key],
    run: () => editor.chooseTool(name),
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
      run: () => editor.setDrafting(!editor.drafting),
      pressed: () => editor.drafting,
    },
    library: panels.commandFor(libraryPanel({ game, importer }), 'L'),
  };
}

/** @type {(deps: Deps<'camera' | 'editor' | 'edits'>) => Commands} */
export function cellCommands({ camera, editor, edits }) {
  async function toggleAtCaret() {
    const caret = visibleCaret({ camera, editor });
    editor.setCaret(caret);
    if (camera.scale < LEGIBLE_SCALE) {
      const { x, y } = camera.toDevice(caret.x + 0.5, caret.y + 0.5);
      return zoomToCells(camera, { x: x / camera.ratio, y: y / camera.ratio });
    }
    const newState = edits.showsAlive(caret) ? 'dead' : 'alive';
    find('#announcer').textContent = `${caret.x}, ${caret.y} ${newState}`;
    await edits.target.toggle(caret);
  }

  /** @type {(label: string, keys: string[], run: () => unknown) => Command} */
  const inHistory = (label, keys, run) => ({ label, keys, run, role: 'editor', repeats: true });

  return {
    caret: {
      label: 'Move the caret',
      keys: ARROW_KEYS.map((key) => `Shift+${key}`),
      repeats: true,
      run: (key = '') => moveCaret(key, { camera, editor }),
    },
    toggle: { label: 'Toggle at the caret', role: 'editor', keys: ['T'], run: toggleAtCaret },
    undo: inHistory('Undo', ['Ctrl+Z'], () => edits.undo()),
    redo: inHistory('Redo', ['Ctrl+Y', 'Ctrl+Shift+Z'], () => edits.target.redo()),
  };
}

/**
 * @param {Deps<'session' | 'editor' | 'edits' | 'clipboard' | 'notifier'>
 *   & {showEdits: () => void}} deps
 * @returns {Commands}
 */
export function selectionCommands({ session, editor, edits, clipboard, notifier, showEdits }) {
  const { game } = session;
  const when = () => editor.selection !== null;
  const whenOnBoard = () => when() && !editor.drafting;
  const selected = () => edits.peekSelection() ?? edits.readSelection();

  async function cut() {
    const shown = selected();
    const copying = clipboard.copy(shown);
    const cutting = edits.onSelection((target, area) => target.replace(area));
    const [copied, taken] = await Promise.all([shown, cutting, copying]);
    // The board may have run on meanwhile. The clipboard must have what was really taken.
    if (taken && taken.toRle(game.rule) !== copied.toRle(game.rule)) await clipboard.copy(taken);
  }

  async function lock() {
    const { area } = editor;
    if (!area) return;
    if (game.status?.locks.some((each) => covers(each, area))) {
      notifier.info('That area is locked already.');
    } else {
      await edits.onSelection(() => session.request('lock', area));
      const wall = { label: 'Make it a wall', run: () => setWall(area, true, { session }) };
      notifier.info('Locked against edits. Cells can still cross its edge.', wall);
    }
  }

  async function crop() {
    const text = 'This erases every cell outside the selection, for everyone.';
    const question = { title: 'Crop the board?', text, label: 'Crop' };
    if (!editor.drafting && !game.sandbox && !(await notifier.confirm(question))) return;
    await edits.onSelection((target, area) => target.crop(area));
  }

  /** @param {() => Promise<unknown>} action */
  const listing = (action) => () => orAsMacrocell(editor.area, action, { session, notifier });
  const copy = listing(() => clipboard.copy(selected()));
  const erase = () => edits.onSelection((target, area) => target.erase(area));
  const fill = () => edits.onSelection((target, area) => target.fill(area));
  const save = listing(async () => download('selection.rle', (await selected()).toRle(game.rule)));
  return {
    copy: { label: 'Copy', role: 'viewer', keys: ['Ctrl+C'], when, run: copy },
    cut: { label: 'Cut', role: 'editor', keys: ['Ctrl+X'], when, run: cut },
    erase: { label: 'Erase', role: 'editor', keys: ['Delete', 'Backspace'], when, run: erase },
    fill: { label: 'Random fill', role: 'editor', keys: ['R'], when, run: fill, repeats: true },
    downloadArea: { label: 'Download', role: 'viewer', when, run: save },
    whoEdited: { label: 'Who edited?', role: 'moderator', when: whenOnBoard, run: showEdits },
    lock: { label: 'Lock', role: 'owner', when: whenOnBoard, run: lock },
    crop: { label: 'Crop', role: 'owner', when, run: crop },
  };
}
