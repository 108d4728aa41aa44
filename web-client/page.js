// Puts one board on the page: makes its parts, and hands each the others that it uses.
import { listenToAddress } from './input/address.js';
import { Dispatcher } from './input/dispatcher.js';
import { Importer, listenToPasteAndDrop } from './input/import.js';
import { listenToKeys } from './input/keys.js';
import { answerSummons, chooseFirstView, trackFollowed } from './input/navigation.js';
import { PointerTracker } from './input/pointer.js';
import { gestureChooser } from './input/tools.js';
import { listenToWheel } from './input/wheel.js';
import { Editor } from './model/editor.js';
import { Notifier } from './model/notifier.js';
import { Viewer } from './model/viewer.js';
import { Edits } from './session/edits.js';
import { Session } from './session/session.js';
import { showBanner } from './ui/banner.js';
import { startBars } from './ui/bars.js';
import { bindButtons } from './ui/buttons.js';
import { createCommands } from './ui/commands/table.js';
import { find } from './ui/dom.js';
import { showNotices, showProgress } from './ui/notices.js';
import { explainFirstDeath, welcomeNewcomer } from './ui/onboarding.js';
import { PanelHost } from './ui/panel-host.js';
import { showUnreadChat } from './ui/panels/chat.js';
import { welcomePanel } from './ui/panels/help.js';
import { signInPanel } from './ui/panels/links.js';
import { applyAppearance, Settings } from './ui/settings.js';
import { startMinimap } from './view/minimap.js';
import { startRenderer } from './view/renderer.js';

/** @param {string} selector */
function findCanvas(selector) {
  return /** @type {HTMLCanvasElement} */ (find(selector));
}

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
 * @param {Deps<'game' | 'viewer' | 'editor' | 'settings'>} deps
 */
function linkModels(scope, { game, viewer, editor, settings }) {
  scope.on(editor.changed, () => viewer.set({ cursor: editor.hover ?? editor.caret }));
  scope.watch([settings.changed], () => (viewer.camera.glides = !settings.calm));
  scope.on(game.changed, () => {
    if (game.online && !game.may('editor')) editor.stopEditing();
  });
}

/**
 * Starts all that the player acts through: pointer, keys, buttons and panels.
 * @param {Scope} scope
 * @param {Deps<'session' | 'viewer' | 'editor' | 'edits' | 'settings' | 'notifier'>} deps
 */
function startControls(scope, { session, viewer, editor, edits, settings, notifier }) {
  const { board, game, people, account } = session;
  const { camera } = viewer;
  const panels = new PanelHost(scope, { game, settings, notifier });
  const signIn = panels.commandFor(signInPanel({ account, game }));
  const welcome = welcomePanel({ game });
  const dispatcher = new Dispatcher({ game, notifier, signIn });

  const importer = new Importer({ session, camera, editor, notifier, dispatcher });
  scope.on(importer.held, () => panels.close());
  listenToPasteAndDrop(scope, { importer, camera, notifier });

  const canvas = findCanvas('#board');
  const startGesture = gestureChooser({ board, game, camera, editor, edits, notifier, dispatcher });
  const pointer = new PointerTracker(scope, canvas, { camera, editor, startGesture });
  listenToWheel(scope, canvas, camera);

  const commands = createCommands({
    session,
    camera,
    editor,
    edits,
    settings,
    notifier,
    panels,
    dispatcher,
    importer,
    pointer,
    signIn,
    welcome,
  });
  listenToKeys(scope, { commands, dispatcher });
  bindButtons(scope, { commands, dispatcher, game, editor, panels });
  showBanner(scope, { session, commands, notifier });
  showUnreadChat(scope, { people, panels, commands });
  welcomeNewcomer(scope, welcome, { game, settings, panels });

  scope.watch([settings.changed, panels.changed], () => {
    const minimapShown = settings.values.minimap && !settings.controlsHidden;
    viewer.set({ needsOverview: minimapShown || Boolean(commands.stats.pressed?.()) });
  });
}

/**
 * @param {Scope} scope whose disposal disconnects, and leaves the page free for another board
 * @param {URL} boardUrl ends in a slash
 */
export function openBoard(scope, boardUrl) {
  const settings = new Settings(scope, boardUrl.pathname);
  const notifier = new Notifier();
  const viewer = new Viewer();
  const editor = new Editor();
  const { camera } = viewer;

  const socketUrl = new URL('ws', boardUrl).href.replace(/^http/, 'ws');
  const session = new Session(socketUrl, { viewer, profile: settings, notifier });
  scope.defer(() => session.dispose());
  const { game, people, account } = session;
  const edits = new Edits({ session, editor, notifier });
  linkModels(scope, { game, viewer, editor, settings });
  watchTab(scope, { session, viewer });

  applyAppearance(scope, settings);
  const canvases = { cells: findCanvas('#cells'), overlay: findCanvas('#board') };
  startRenderer(scope, canvases, { session, camera, editor, edits, settings });
  startMinimap(scope, findCanvas('#minimap'), { camera, game, settings });
  startBars(scope, { game, people, editor, camera, settings });
  showNotices(scope, { notifier });
  showProgress(scope, { session, notifier });
  explainFirstDeath(scope, { session, editor, edits, settings, notifier });
  startControls(scope, { session, viewer, editor, edits, settings, notifier });

  trackFollowed(scope, { camera, game, people });
  answerSummons(scope, { session, camera, notifier });
  listenToAddress(scope, { account, viewer, notifier });
  chooseFirstView(scope, { session, viewer, notifier });
  session.connect();
}
