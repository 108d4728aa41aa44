// Puts one board on the page: makes its parts, and hands each the others that it uses.
import { Address } from './input/address.js';
import { Editor } from './model/editor.js';
import { Notifier } from './model/notifier.js';
import { Site } from './model/site.js';
import { Viewer } from './model/viewer.js';
import { Edits } from './session/edits.js';
import { Session } from './session/session.js';
import { findCanvas } from './ui/dom.js';
import { showNotices, showProgress } from './ui/notices.js';
import { applyAppearance, Settings } from './ui/settings.js';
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
  scope.on(preview.changed, () => preview.active && editor.release());
  scope.on(game.changed, () => {
    if (game.online && !game.may('editor')) editor.stopEditing();
    if (game.online && !game.may('viewer')) editor.release();
  });
}

/**
 * @param {Scope} scope whose disposal disconnects, and leaves the page free for another board
 * @param {URL} boardUrl ends in a slash
 */
export async function openBoard(scope, boardUrl) {
  const site = new Site(boardUrl);
  const settings = new Settings(scope, { site });
  const notifier = new Notifier();
  const viewer = new Viewer();
  const editor = new Editor();
  const { camera } = viewer;
  const cellLayer = new CellLayer(scope, findCanvas('#cells'), { notifier });

  const socketUrl = new URL('ws', boardUrl).href.replace(/^http/, 'ws');
  const session = new Session(socketUrl, {
    viewer,
    profile: settings,
    notifier,
    decoder: cellLayer,
  });
  scope.defer(() => session.dispose());
  const { game, account, preview } = session;
  const edits = new Edits({ session, editor, notifier });
  linkModels(scope, { game, preview, viewer, editor, settings });
  watchTab(scope, { session, viewer });

  applyAppearance(scope, settings);
  startRenderer(scope, findCanvas('#board'), {
    session,
    camera,
    editor,
    edits,
    settings,
    cellLayer,
  });
  showNotices(scope, { notifier });
  showProgress(scope, { session, notifier });
  const address = new Address(scope, { account, viewer, notifier });
  session.connect();

  // The controls are half of the page's files, and load while the player is being introduced.
  const { startControls } = await import('./controls.js');
  if (scope.disposed) return;
  startControls(scope, { site, session, viewer, editor, edits, settings, notifier, address });
}
