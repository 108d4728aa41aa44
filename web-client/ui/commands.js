// Everything that a button or a key can do. The bars, the menu and the list of keys all read this table.
import { caretOf, moveCaret, nudge } from '../input/keys.js';
import { copyArea, download } from '../input/transfer.js';
import { INTERVALS_MS } from '../model/game.js';
import { rectOf } from '../model/geometry.js';
import { find } from './dom.js';
import { goToPanel, keysPanel, menuPanel, statsPanel, welcomePanel } from './info.js';
import { libraryPanel } from './library.js';
import { sharePanel, signInPanel } from './links.js';
import { accessPanel, editsPanel } from './moderation.js';
import { boardPanel, historyPanel, savesPanel, speedPanel } from './operating.js';
import { chatPanel, peoplePanel } from './people.js';

const ARROWS = ['ArrowLeft', 'ArrowRight', 'ArrowUp', 'ArrowDown'];

/** @type {(app: App, panel: Panel, key?: string) => Command} */
const opens = ({ panels }, panel, key) => ({
  label: panel.title,
  role: panel.role,
  keys: key ? [key] : undefined,
  run: () => (panels.current === panel ? panels.close() : panels.open(panel)),
  pressed: () => panels.current === panel,
});

/** @type {(app: App) => Commands} these come first, as Enter and Space mean something else without them */
function holding({ editor, edits }) {
  const when = () => editor.ghost;
  const shifted = () => editor.selection?.dx || editor.selection?.dy;
  return {
    place: {
      label: 'Place',
      keys: ['Enter'],
      when: () => editor.ghost || shifted() || (editor.drafting && editor.draft.length),
      run: () =>
        editor.ghost ? edits.placeGhost() : shifted() ? edits.moveSelection() : edits.placeDraft(),
    },
    turnRight: { label: 'Rotate right', keys: ['>', '.'], when, run: () => editor.turn('right') },
    turnLeft: { label: 'Rotate left', keys: ['<', ','], when, run: () => editor.turn('left') },
    flipX: { label: 'Flip left to right', keys: ['X'], when, run: () => editor.turn('flipX') },
    flipY: { label: 'Flip top to bottom', keys: ['Y'], when, run: () => editor.turn('flipY') },
    advance: {
      label: 'Advance the pattern',
      keys: ['Space'],
      when,
      run: () => edits.advanceGhost(),
    },
  };
}

/** @type {(app: App) => Commands} */
function editing(app) {
  const { editor, edits } = app;
  /** @type {(name: Tool, label: string, key: string, role: Role) => Command} */
  const tool = (name, label, key, role) => ({
    label,
    role,
    keys: [key],
    run: () => editor.set({ tool: name, ghost: null, selection: null }),
    pressed: () => editor.tool === name,
  });
  /** @type {(label: string, role: Role, act: (area: Rect) => unknown, keys?: string[]) => Command} */
  const onArea = (label, role, act, keys) => ({
    label,
    role,
    keys,
    when: () => editor.selection,
    run: () => editor.selection && act(rectOf(editor.selection)),
  });
  async function toggle() {
    const caret = caretOf(app);
    editor.set({ caret });
    find('#spoken').textContent =
      `${caret.x}, ${caret.y} ${editor.seesAlive(caret, app.board) ? 'dead' : 'alive'}`;
    await edits.toggle(caret);
  }
  /** @param {Rect} area */
  const crop = (area) =>
    confirm('Erase everything outside the selection?') && edits.send('crop', area);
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
    library: opens(app, libraryPanel, 'L'),
    caret: {
      label: 'Move the caret',
      keys: ARROWS.map((key) => `Shift+${key}`),
      run: (key = '') => moveCaret(app, key),
    },
    toggle: { label: 'Toggle at the caret', role: 'editor', keys: ['T'], run: toggle },
    undo: { label: 'Undo', role: 'editor', keys: ['Ctrl+Z'], run: () => edits.undo(-1) },
    redo: {
      label: 'Redo',
      role: 'editor',
      keys: ['Ctrl+Y', 'Ctrl+Shift+Z'],
      run: () => edits.undo(1),
    },
    copy: onArea('Copy', 'viewer', (area) => copyArea(app, area, false), ['Ctrl+C']),
    cut: onArea('Cut', 'editor', (area) => copyArea(app, area, true), ['Ctrl+X']),
    erase: onArea('Erase', 'editor', (area) => edits.replace('erase', area), [
      'Delete',
      'Backspace',
    ]),
    fill: onArea('Random fill', 'editor', (area) => edits.replace('fill', area), ['R']),
    downloadArea: onArea('Download', 'viewer', (area) => download(app, area)),
    inspect: onArea('Who edited?', 'admin', () => app.panels.open(editsPanel)),
    lock: onArea('Lock', 'admin', (area) => app.socket.request('lock', area)),
    crop: onArea('Crop', 'admin', crop),
  };
}

/** @type {(app: App) => Commands} */
function running(app) {
  const { game, socket, camera } = app;
  /** @type {(label: string, key: string, run: () => unknown) => Command} */
  const operates = (label, key, run) => ({ label, role: 'operator', keys: [key], run });
  /** @param {(ms: number, now: number) => boolean} suits @param {number[]} ladder */
  function changeSpeed(ladder, suits) {
    const ms = ladder.find((each) => suits(each, game.status?.interval_ms ?? 0));
    return ms === undefined || socket.request('speed', { interval_ms: ms });
  }
  async function reset() {
    const { last_edit: edit, oldest_generation: generation } = await socket.request('history');
    await app.replaceGame('rewind', edit ? { seq: edit.seq } : { generation });
  }
  const back = () =>
    game.generation && socket.request('rewind', { generation: game.generation - 1 });
  const faster = () => changeSpeed(INTERVALS_MS, (ms, now) => ms < now);
  return {
    start: {
      ...operates('Start', 'Enter', () => socket.request('start')),
      when: () => !game.status?.running,
    },
    stop: {
      ...operates('Stop', 'Enter', () => socket.request('stop')),
      when: () => game.status?.running,
    },
    step: operates('Step', 'Space', () => socket.request('step')),
    back: operates('Step back', 'Shift+Space', back),
    reset: { label: 'Reset to the last edit', role: 'operator', run: reset },
    faster: { ...operates('Faster', '+', faster), keys: ['+', '='] },
    slower: operates('Slower', '-', () =>
      changeSpeed([...INTERVALS_MS].reverse(), (ms, now) => ms > now),
    ),
    speed: opens(app, speedPanel),
    history: opens(app, historyPanel),
    summon: {
      label: 'Bring everyone here',
      role: 'operator',
      run: () => socket.request('summon', camera.visible),
    },
    board: opens(app, boardPanel),
    saves: opens(app, savesPanel),
    access: opens(app, accessPanel),
  };
}

/** @type {(app: App) => Commands} */
function seeing(app) {
  const { camera, editor, game, panels, people, settings } = app;
  /** @type {(label: string, name: 'dark' | 'calm' | 'minimap', is: () => boolean, keys?: string[]) => Command} */
  const flag = (label, name, is, keys) => ({
    label,
    keys,
    run: () => settings.set({ [name]: !is() }),
    pressed: is,
  });
  function bare() {
    panels.close();
    settings.setBare(!settings.bare);
    if (settings.bare) app.noticed.emit({ text: 'Press H to bring the controls back.' });
  }
  /** @param {string} [key] */
  function cancel(key) {
    app.cancelled.emit();
    if (key && panels.current) panels.close();
    else if (editor.ghost || editor.selection || editor.caret)
      editor.set({ ghost: null, selection: null, caret: null });
    else if (editor.drafting) {
      editor.changeDraft({ dead: editor.draft });
      editor.set({ drafting: false });
    } else {
      people.follow(0);
      settings.setBare(false);
    }
  }
  return {
    pan: { label: 'Pan, or nudge', keys: ARROWS, run: (key = '') => nudge(app, key) },
    zoomIn: { label: 'Zoom in', keys: [']'], run: () => camera.zoomStep(camera.middle, 1) },
    zoomOut: { label: 'Zoom out', keys: ['['], run: () => camera.zoomStep(camera.middle, -1) },
    fit: { label: 'Fit', role: 'viewer', keys: ['F'], run: () => app.fit() },
    goTo: opens(app, goToPanel, 'G'),
    minimap: flag('Minimap', 'minimap', () => settings.values.minimap, ['M']),
    dark: flag('Dark theme', 'dark', () => settings.dark),
    calm: flag('Calm mode', 'calm', () => settings.calm),
    bare: { label: 'Hide the controls', keys: ['H'], run: bare },
    stats: opens(app, statsPanel),
    people: opens(app, peoplePanel, 'P'),
    chat: opens(app, chatPanel, 'C'),
    share: opens(app, sharePanel),
    menu: opens(app, menuPanel),
    welcome: opens(app, welcomePanel),
    keys: opens(app, keysPanel, '?'),
    download: { label: 'Download the board', role: 'viewer', run: () => download(app) },
    signIn: { ...opens(app, signInPanel), when: () => !game.may('admin') },
    signOut: {
      label: 'Sign out',
      when: () => settings.values.token,
      run: () => app.session.signOut(),
    },
    cancel: { label: 'Cancel', keys: ['Escape'], run: cancel },
  };
}

/** @type {(app: App) => Commands} */
export const createCommands = (app) => ({
  ...holding(app),
  ...editing(app),
  ...running(app),
  ...seeing(app),
});
