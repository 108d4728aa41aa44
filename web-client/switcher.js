// Gives the window and the controls to the shared board or the sandbox, whichever the player is in.
import { startControls } from './controls.js';
import { guardDoublePresses } from './input/double-press.js';
import { chooseFirstView } from './input/navigation.js';
import { pressMeaning } from './input/tools.js';
import { Workshop } from './session/workshop.js';
import { showCorner } from './ui/corner.js';
import { find, h } from './ui/dom.js';
import { storageKey, Stored } from './ui/stored.js';
import { openWorkspace, showWorkspace } from './workspace.js';

const POSE_MS = 500;

/** Whether the page was reloaded or gone back to, rather than reached by a link. */
function isReturning() {
  const entries = /** @type {PerformanceNavigationTiming[]} */ (
    performance.getEntriesByType('navigation')
  );
  return entries.some(({ type }) => type !== 'navigate');
}

/**
 * The address is the shared board's, so the tab keeps its place in the sandbox by itself.
 * @param {Scope} scope
 * @param {Deps<'site' | 'workshop' | 'notifier'>} deps
 */
function keepPlace(scope, { site, workshop, notifier }) {
  /** @type {Stored<{pose: Pose | null}>} */
  const place = new Stored(`${storageKey(site.urlOf(site.here))}#place`, 'sessionStorage');
  const { pose } = place.values;
  if (pose && isReturning()) notifier.attempt(() => workshop.resume(pose));
  else place.remove();

  const note = () => place.set({ pose: workshop.shown?.viewer.camera.goal ?? null });
  const noteSoon = scope.throttle(POSE_MS, note);
  let visit = scope.child();
  scope.on(workshop.changed, () => {
    visit.dispose();
    visit = scope.child();
    if (workshop.shown) visit.on(workshop.shown.viewer.camera.goalChanged, noteSoon);
    note();
  });
}

/**
 * @param {Scope} scope
 * @param {Deps<'site' | 'shared' | 'settings' | 'notifier'>} deps
 * @returns {Dependencies['workshop']}
 */
function openWorkshop(scope, { site, shared, settings, notifier }) {
  /** @type {Stored<import('./session/workshop.js').Records>} */
  const store = new Stored(`${storageKey(site.urlOf(site.here))}#sandbox`);
  scope.listen(window, 'storage', () => store.reload());
  return new Workshop(scope, {
    site,
    shared: shared.session,
    profile: settings,
    notifier,
    store,
    open(lifetime, url, profile, editor) {
      const canvas = h('canvas', { id: 'cells', ariaHidden: 'true' });
      return openWorkspace(lifetime, url, { profile, settings, notifier, canvas, editor });
    },
  });
}

/**
 * A summons moves the view in the corner, and leaves the player at their work.
 * @type {(scope: Scope, deps: Deps<'shared' | 'workshop' | 'notifier'>) => void}
 */
function relaySummons(scope, { shared: { session, viewer }, workshop, notifier }) {
  scope.on(session.summoned, ({ name, view }) => {
    viewer.camera.moveTo(viewer.camera.matching(view));
    const go = { label: 'Go there', run: () => workshop.leave() };
    notifier.info(`${name} is calling everyone to the shared board.`, go);
  });
}

/**
 * @param {Scope} scope
 * @param {Scope} showing in which the shared board is shown already, without controls
 * @param {Deps<'site' | 'shared' | 'settings' | 'notifier' | 'address'>} deps
 */
export function startSwitcher(scope, showing, deps) {
  const { site, shared, settings, notifier } = deps;
  const workshop = openWorkshop(scope, deps);
  let shown = shared;

  // The first half of a double press may be the one that switches.
  guardDoublePresses(scope, (control) => {
    const { viewer, editor } = shown;
    const meaning = control === find('#board') && pressMeaning({ camera: viewer.camera, editor });
    return `${workshop.inside} ${meaning}`;
  });
  startControls(showing, { ...deps, ...shared, workshop, sandbox: null });

  scope.on(workshop.changed, () => {
    const next = workshop.shown ?? shared;
    if (next === shown) return;
    shown = next;
    showing.dispose();
    showing = scope.child();
    const sandbox = (workshop.inside && workshop.connected?.sandbox) || null;
    settings.showAsSandbox(workshop.inside);
    if (sandbox) {
      showCorner(showing, next.cellLayer.canvas, { shared, settings });
      chooseFirstView(showing, { ...shared, notifier });
      relaySummons(showing, { shared, workshop, notifier });
    }
    showWorkspace(showing, next, { settings, notifier });
    startControls(showing, { ...deps, ...next, workshop, sandbox });
  });
  keepPlace(scope, { site, workshop, notifier });
}
