// All that the page holds for one board. It has one for the shared board, and one for a sandbox.
import { Editor } from './model/editor.js';
import { Marks } from './model/marks.js';
import { socketUrlOf } from './model/site.js';
import { Viewer } from './model/viewer.js';
import { Aim } from './session/aim.js';
import { Edits } from './session/edits.js';
import { Session } from './session/session.js';
import { findCanvas } from './ui/dom.js';
import { showProgress, withdrawNotices } from './ui/notices.js';
import { storageKey, Stored } from './ui/stored.js';
import { CellLayer } from './view/cell-layer.js';
import { startRenderer } from './view/renderer.js';

/**
 * Stops the frames while the tab is hidden. A sleep or a change of network can kill a connection
 * without closing it, so it is checked after those.
 * @param {Scope} scope
 * @param {Deps<'session' | 'viewer'>} deps
 */
function watchTab(scope, { session, viewer }) {
  function checkConnection() {
    if (!document.hidden) session.checkConnection();
  }
  viewer.set({ hidden: document.hidden });
  scope.listen(document, 'visibilitychange', () => {
    viewer.set({ hidden: document.hidden });
    checkConnection();
  });
  scope.listen(window, 'online', checkConnection);
  scope.listen(window, 'offline', checkConnection);
}

/**
 * Keeps the models in step where one depends on another.
 * @param {Scope} scope
 * @param {Deps<'game' | 'preview' | 'viewer' | 'editor' | 'settings'>} deps
 */
function linkModels(scope, { game, preview, viewer, editor, settings }) {
  scope.on(editor.changed, () => viewer.set({ cursor: editor.focus }));
  scope.watch([settings.changed], () => (viewer.camera.glides = !settings.calm));
  scope.watch([settings.changed, game.changed], () =>
    viewer.camera.setHexagonal(game.hexagonal && settings.values.offsetRows),
  );
  // In a sandbox, a preview lasts only while the scrubber is held.
  scope.on(preview.changed, () => preview.active && !game.sandbox && editor.release());
  scope.on(game.changed, () => {
    if (game.online && !game.may('editor')) editor.stopEditing();
    if (game.online && !game.may('viewer')) editor.release();
  });
}

/**
 * A draft is in no board, so the tab keeps it through a reload or a visit to another.
 * @type {(scope: Scope, boardUrl: URL, editor: Editor) => void}
 */
function keepDraft(scope, boardUrl, editor) {
  /** @type {Stored<{cells: Cell[], drafting: boolean}>} */
  const kept = new Stored(`${storageKey(boardUrl)}#draft`, 'sessionStorage');
  if (kept.values.cells) {
    editor.draft.set({ alive: kept.values.cells });
    editor.setDrafting(Boolean(kept.values.drafting));
  }
  scope.watch([editor.changed], () => {
    const [{ drafting, draft }, { values }] = [editor, kept];
    if (draft.size === 0) {
      if (values.cells) kept.remove();
    } else if (draft.cells !== values.cells || drafting !== values.drafting) {
      kept.set({ cells: draft.cells, drafting });
    }
  });
}

/**
 * Nothing is sent until its session is told to connect.
 * @param {Scope} scope
 * @param {URL} boardUrl ends in a slash
 * @param {Deps<'profile' | 'settings' | 'notifier'> & {canvas: HTMLCanvasElement, editor?: Editor}}
 *   deps
 * @returns {Workspace}
 */
export function openWorkspace(scope, boardUrl, deps) {
  const { profile, settings, notifier, canvas, editor = new Editor() } = deps;
  const viewer = new Viewer();
  const cellLayer = new CellLayer(scope, canvas, { notifier });
  const socketUrl = socketUrlOf(boardUrl);
  const session = new Session(socketUrl, { viewer, profile, notifier, decoder: cellLayer });
  scope.defer(() => session.dispose());
  const { game, preview } = session;
  const aim = new Aim(scope, { session, editor });
  const edits = new Edits({ session, editor, aim, notifier });
  linkModels(scope, { game, preview, viewer, editor, settings });
  watchTab(scope, { session, viewer });
  keepDraft(scope, boardUrl, editor);
  return { session, viewer, editor, edits, aim, marks: new Marks(), cellLayer };
}

/**
 * Fills the window with it.
 * @type {(scope: Scope, workspace: Workspace, deps: Deps<'settings' | 'notifier'>) => void}
 */
export function showWorkspace(scope, workspace, { settings, notifier }) {
  const { session, viewer, editor } = workspace;
  startRenderer(scope, findCanvas('#board'), { ...workspace, camera: viewer.camera, settings });
  showProgress(scope, { session, notifier });
  scope.defer(() => {
    withdrawNotices();
    editor.setHover(null, true);
    viewer.set({ needsOverview: false });
  });
}
