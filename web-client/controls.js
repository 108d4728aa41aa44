// Starts all that the player acts through: pointer, keys, bars and panels.
import { PatternClipboard } from './input/clipboard.js';
import { Dispatcher } from './input/dispatcher.js';
import { Importer, listenToPasteAndDrop } from './input/import.js';
import { listenToKeys } from './input/keys.js';
import * as navigation from './input/navigation.js';
import { PointerTracker } from './input/pointer.js';
import { gestureChooser } from './input/tools.js';
import { listenToWheel } from './input/wheel.js';
import { watchDirectory } from './session/directory.js';
import { Inspector } from './session/inspector.js';
import { Accelerator } from './session/pace.js';
import { Timelapse } from './session/timelapse.js';
import { noteArrival, showTitle } from './ui/arrival.js';
import { showBanner } from './ui/banner.js';
import { startBars } from './ui/bars.js';
import { showBudget } from './ui/budget-meter.js';
import { bindButtons } from './ui/buttons.js';
import { Classroom } from './ui/classroom.js';
import { createCommands } from './ui/commands/table.js';
import { find, findCanvas } from './ui/dom.js';
import { showGuide } from './ui/guide-card.js';
import { showInHand } from './ui/in-hand.js';
import { explainFirstDeath, welcomeNewcomer } from './ui/onboarding.js';
import { PanelHost } from './ui/panel-host.js';
import { showUnreadChat } from './ui/panels/chat.js';
import { welcomePanel } from './ui/panels/help.js';
import { signInPanel } from './ui/panels/links.js';
import { showQuestions } from './ui/question.js';
import { showScrubber } from './ui/scrubber.js';
import { announceSeasonEnd, greetInArchive, showSeason } from './ui/season.js';
import { Shelf } from './ui/shelf.js';
import { startMinimap } from './view/minimap.js';

const COVERS = '.bar, #banner, #minimap, #corner, #guide, #panel.identify';

/**
 * Shows the controls within the part of the window that is not under a keyboard, and tells the
 * camera what they cover. Notices and most panels come and go, so they do not count.
 * @type {(scope: Scope, camera: Camera) => void}
 */
function layOut(scope, camera) {
  const controls = find('#controls');
  controls.hidden = false;
  camera.findCovered = () =>
    [...controls.querySelectorAll(COVERS)].map((element) => {
      const { x, y, width, height } = element.getBoundingClientRect();
      return { x, y, w: width, h: height };
    });

  // Safari lays its keyboard over the page, where others make the page smaller.
  const viewport = visualViewport;
  if (!viewport) return;
  const fitViewport = () => {
    const isCovered = viewport.scale === 1 && viewport.height < innerHeight - 1;
    controls.style.height = isCovered ? `${viewport.height}px` : '';
    controls.style.top = isCovered ? `${viewport.offsetTop}px` : '';
  };
  scope.listen(viewport, 'resize', fitViewport);
  scope.listen(viewport, 'scroll', fitViewport);
}

/**
 * @param {Scope} scope
 * @param {Deps<'notifier' | 'address' | 'panels'>} deps
 */
function closeOnBack(scope, { notifier, address, panels }) {
  const decline = showQuestions(scope, { notifier, address });
  scope.on(panels.changed, () => panels.current && address.addEntry());
  address.onBack = () => {
    const wasOpen = decline() || panels.current !== null;
    panels.close();
    return wasOpen;
  };
}

/**
 * @param {Scope} scope
 * @param {Deps<'session' | 'viewer' | 'editor' | 'settings' | 'notifier'>} deps
 */
function startNavigation(scope, { session, viewer, editor, settings, notifier }) {
  const { game, people } = session;
  const { camera } = viewer;
  /** @param {Rect} area */
  const goToLife = (area) => notifier.attempt(() => navigation.goToLife(area, { session, camera }));
  startMinimap(scope, findCanvas('#minimap'), { camera, game, settings, goToLife });
  navigation.keepGhostInSight(scope, { camera, editor });
  navigation.trackFollowed(scope, { camera, game, people });
  navigation.answerSummons(scope, { session, camera, notifier });
  navigation.followGrid(scope, { session, viewer, notifier });
  navigation.chooseFirstView(scope, { session, viewer, notifier });
}

/**
 * @param {Scope} scope
 * @param {Deps<'site' | 'session' | 'viewer' | 'editor' | 'edits' | 'settings' | 'notifier'
 *   | 'address' | 'aim' | 'marks' | 'shared' | 'workshop'> & InSandbox} deps `sandbox` is null on
 *   the shared board
 */
export function startControls(scope, deps) {
  const { site, session, viewer, editor, edits, settings, notifier, address } = deps;
  const { aim, marks, shared, sandbox } = deps;
  const { game, people, account, preview } = session;
  const { camera } = viewer;
  const panels = new PanelHost(scope, { game, settings, notifier });
  const signIn = panels.commandFor(signInPanel({ site, account }));
  const welcome = welcomePanel({ game, startGuide: () => dispatcher.run(commands.guide) });
  const inspector = new Inspector(scope, { session, editor, edits, marks });
  const dispatcher = new Dispatcher({ game, preview, notifier, signIn });
  closeOnBack(scope, { notifier, address, panels });

  const canvas = findCanvas('#board');
  const startGesture = gestureChooser({
    game,
    preview,
    camera,
    editor,
    edits,
    notifier,
    dispatcher,
    inspector,
  });
  const pointer = new PointerTracker(scope, canvas, { camera, editor, startGesture });
  listenToWheel(scope, canvas, camera);

  const shelf = new Shelf(scope, { site, session });
  const classroom = new Classroom(scope, {
    ...deps,
    ...shared,
    shelf: sandbox ? new Shelf(scope, { site, session: shared.session }) : shelf,
    panels,
  });
  const accelerator = new Accelerator(scope, { session });
  const timelapse = new Timelapse(scope, { session });
  watchDirectory(scope, { session });

  const clipboard = new PatternClipboard(scope, { game, notifier });
  const importer = new Importer({ session, camera, editor, notifier, dispatcher, pointer, shelf });
  scope.on(importer.held, () => panels.close());
  scope.on(edits.statesRefused, (ghost) => importer.offerBoard(ghost));
  listenToPasteAndDrop(scope, { importer, clipboard, camera, notifier });

  const inputs = { dispatcher, importer, pointer, clipboard, shelf };
  const jobs = { accelerator, inspector, timelapse };
  /** @type {Commands} */
  const commands = createCommands({ ...deps, ...inputs, ...jobs, camera, panels, signIn, welcome });
  listenToKeys(scope, { commands, dispatcher, editor, panels });
  bindButtons(scope, { commands, dispatcher, game, editor, panels, settings, aim });
  startBars(scope, { game, preview, people, editor, camera, settings, inspector, panels });
  showInHand(scope, { session, editor, edits, pointer, aim });
  showBudget(scope, { session, editor, edits });
  showSeason(scope, { game });
  announceSeasonEnd(scope, { shared, commands, settings, notifier });
  showTitle(scope, { site, game, classroom, settings });
  showBanner(scope, { session, edits, settings, commands, classroom, panels, notifier });
  layOut(scope, camera);

  startNavigation(scope, { session, viewer, editor, settings, notifier });
  if (sandbox) {
    showScrubber(scope, { session, sandbox, notifier });
    showGuide(scope, { ...deps, sandbox, camera });
  } else {
    showUnreadChat(scope, { people, panels, commands });
    welcomeNewcomer(scope, welcome, { game, settings, panels, classroom });
    greetInArchive(scope, { game, panels, commands });
    explainFirstDeath(scope, { session, editor, edits, settings, notifier });
    noteArrival(scope, { site, session, camera, shelf, classroom, commands, notifier });
  }
  scope.watch([settings.changed, panels.changed, game.changed], () => {
    const isInBars = settings.values.minimap || Boolean(game.status?.season);
    const isInPanel = Boolean(commands.stats.pressed?.());
    viewer.set({ needsOverview: (isInBars && !settings.controlsHidden) || isInPanel });
  });
}
