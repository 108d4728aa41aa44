// Moves the camera for the player: on arrival, on Fit, when following, and when summoned.
import { runsIn } from '../model/clip.js';
import { hasCode } from '../model/errors.js';
import { contains, covers, intersect, middleOf, union, WORLD } from '../model/geometry.js';

/** Fit shows the edges of a grid that lies within this. */
const SMALL_GRID = { x: -256, y: -256, w: 512, h: 512 };
const FIT_SHARE = 0.9;
const MAX_FIT_SCALE = 20;

/** Below this scale single cells are hard to make out. */
export const LEGIBLE_SCALE = 3;
const BUSIEST_PART_SCALE = 8;

/** A click on cells that are too small zooms in by this much, up to a comfortable scale. */
const CLICK_ZOOM = 8;
const COMFORTABLE_SCALE = 16;

/** A grid that shows less of itself than this is as good as out of sight. */
const MIN_GRID_PIXELS = 40;

/** How long a leader may be away, as while they reconnect, before they are no longer followed. */
const LEADER_PATIENCE_MS = 20_000;

/** @type {(camera: Camera, area: Rect) => Pose} */
export function poseAround(camera, area) {
  return camera.fitting(area, FIT_SHARE, (scale) =>
    // Snapping a small scale would shrink the picture by up to half.
    scale > LEGIBLE_SCALE ? camera.snapScale(Math.min(scale, MAX_FIT_SCALE)) : scale,
  );
}

/**
 * The pose that shows all live cells, and a small grid's edges.
 * @type {(camera: Camera, overview: Overview, game: Game) => Pose}
 */
function fittingPose(camera, { bounds }, { grid, status }) {
  const smallGrid = grid && covers(SMALL_GRID, grid) ? grid : null;
  const middle = { ...(status?.arena ? middleOf(status.arena) : { x: 0, y: 0 }), w: 1, h: 1 };
  // Cells can travel beyond where any view reaches.
  const content = (bounds && intersect(bounds, WORLD)) ?? smallGrid ?? middle;
  return poseAround(camera, union(content, smallGrid ?? content));
}

/**
 * Shows an area clear of the controls, with cells no larger than `maxScale`.
 * @type {(camera: Camera, area: Rect, maxScale: number, glide?: boolean) => void}
 */
export function showArea(camera, area, maxScale, glide) {
  /** @param {number} scale */
  const limit = (scale) => (scale < maxScale ? camera.snapScale(scale) : maxScale);
  camera.moveTo(camera.fitting(area, FIT_SHARE, limit), glide);
}

/** @type {(camera: Camera, point: Point) => void} */
export function zoomToCells(camera, point) {
  const scale = Math.min(camera.goal.scale * CLICK_ZOOM, COMFORTABLE_SCALE);
  camera.zoomAt(point, camera.snapScale(scale), true);
}

/**
 * Goes to live cells within a pixel of the minimap, which may be far larger than the window.
 * @type {(area: Rect, deps: Deps<'session' | 'camera'>) => Promise<void>}
 */
export async function goToLife(area, { session, camera }) {
  const busiest = session.game.overview?.busiest;
  let cell = middleOf(area);
  if (2 * area.w * camera.scale > Math.min(camera.width, camera.height)) {
    const isBusiest = busiest && contains(area, busiest.x, busiest.y);
    cell = isBusiest ? busiest : ((await firstLiveCell(area, session)) ?? cell);
  }
  camera.moveTo(cell);
}

/** @type {(area: Rect, session: Dependencies['session']) => Promise<Point | undefined>} */
async function firstLiveCell(area, session) {
  try {
    const { pattern } = await session.request('export', intersect(area, WORLD) ?? area);
    const [run] = runsIn(pattern);
    return run && { x: run[0], y: run[1] };
  } catch (error) {
    // There is so much life there that the middle will do.
    if (hasCode(error, 'too_large')) return undefined;
    throw error;
  }
}

/** @param {Deps<'session' | 'camera'>} deps */
export async function fit({ session, camera }) {
  const overview = await session.fetchOverview();
  camera.moveTo(fittingPose(camera, overview, session.game), true);
}

/** @type {(deps: Deps<'game' | 'camera'>, glide?: boolean) => void} */
export function goHome({ game, camera }, glide) {
  if (game.status?.home) camera.moveTo(poseAround(camera, game.status.home), glide);
}

/**
 * Unless a link has chosen the view, shows the home. Without one it shows the whole board if its
 * cells can be made out, and otherwise its busiest part.
 * @param {Scope} scope
 * @param {Deps<'session' | 'viewer' | 'notifier'>} deps
 */
export function chooseFirstView(scope, { session, viewer, notifier }) {
  const { game } = session;

  async function choose() {
    if (game.status?.home) {
      goHome({ game, camera: viewer.camera });
    } else {
      const overview = await session.fetchOverview();
      if (viewer.positioned) return;
      const whole = fittingPose(viewer.camera, overview, game);
      const { busiest } = overview;
      const useBusiest = busiest && whole.scale < LEGIBLE_SCALE;
      viewer.camera.moveTo(useBusiest ? { ...busiest, scale: BUSIEST_PART_SCALE } : whole);
    }
    viewer.set({ positioned: true });
  }

  scope.watch([game.changed], () => {
    if (game.viewable && !viewer.positioned) notifier.attempt(choose);
  });
}

/**
 * Brings a player who would see only the grey outside a new game's grid to it.
 * @param {Scope} scope
 * @param {Deps<'session' | 'viewer' | 'notifier'>} deps
 */
export function followGrid(scope, { session, viewer, notifier }) {
  const { game } = session;
  const { camera } = viewer;
  let known = '';
  scope.watch([game.changed], () => {
    const { status, grid } = game;
    const current = `${status?.epoch} ${status?.rule}`;
    if (!game.viewable || current === known) return;
    const isNews = known !== '';
    known = current;
    if (!grid || !viewer.positioned) return;

    const shown = intersect(grid, camera.visible);
    const isTiny = shown && Math.max(shown.w, shown.h) * camera.scale < MIN_GRID_PIXELS;
    if (!shown || (isTiny && isNews)) notifier.attempt(() => fit({ session, camera }));
  });
}

/**
 * A ghost that the mouse does not carry comes along when the view leaves it behind.
 * @param {Scope} scope
 * @param {Deps<'camera' | 'editor'>} deps
 */
export function keepGhostInSight(scope, { camera, editor }) {
  scope.on(camera.changed, () => {
    if (editor.ghost && !camera.shows(editor.ghost)) editor.moveGhost(camera.openCell);
  });
}

/**
 * Tracks the view of `people.followed`, until the player moves their own or the leader leaves.
 * @param {Scope} scope
 * @param {Deps<'camera' | 'game' | 'people'>} deps
 */
export function trackFollowed(scope, { camera, game, people }) {
  /** @type {Rect | undefined} */
  let shownView;
  let movedByLeader = false;
  /** @type {(() => void) | null} */
  let cancelGivingUp = null;

  scope.watch([people.changed, game.changed], () => {
    if (people.followed && !people.leader && game.online) {
      cancelGivingUp ??= scope.after(LEADER_PATIENCE_MS, () => people.follow(null));
    } else {
      cancelGivingUp?.();
      cancelGivingUp = null;
    }
  });

  scope.on(people.moved, () => {
    const { leader } = people;
    if (leader?.view === shownView) return;
    shownView = leader?.view;
    if (!shownView) return;
    movedByLeader = true;
    camera.moveTo(camera.matching(shownView), true);
    movedByLeader = false;
  });

  scope.on(camera.goalChanged, () => {
    if (people.followed && !movedByLeader) people.follow(null);
  });
}

/**
 * Goes where an operator brings everyone, and offers the way back.
 * @param {Scope} scope
 * @param {Deps<'session' | 'camera' | 'notifier'>} deps
 */
export function answerSummons(scope, { session, camera, notifier }) {
  scope.on(session.summoned, ({ name, view }) => {
    const before = camera.goal;
    camera.moveTo(camera.matching(view), true);
    const goBack = { label: 'Go back', run: () => camera.moveTo(before, true) };
    notifier.info(`${name} brought everyone here.`, goBack);
  });
}
