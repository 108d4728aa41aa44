// Moves the camera for the player: on arrival, on Fit, when following, and when summoned.
import { covers, union } from '../model/geometry.js';

/** Fit shows the edges of a grid that lies within this. */
const SMALL_GRID = { x: -256, y: -256, w: 512, h: 512 };
const FIT_SHARE = 0.8;
const MAX_FIT_SCALE = 20;

/** Below this scale single cells are hard to make out. */
const LEGIBLE_SCALE = 3;
const BUSIEST_PART_SCALE = 8;

/**
 * The pose that shows all live cells, and a small grid's edges.
 * @type {(camera: Camera, overview: Overview, grid: Rect | null) => Pose}
 */
function fittingPose(camera, { bounds }, grid) {
  const smallGrid = grid && covers(SMALL_GRID, grid) ? grid : null;
  const content = bounds ?? smallGrid ?? { x: 0, y: 0, w: 1, h: 1 };
  const pose = camera.framing(union(content, smallGrid ?? content), FIT_SHARE);
  const scale = Math.min(pose.scale, MAX_FIT_SCALE);
  // Snapping a small scale would shrink the picture by up to half.
  return { ...pose, scale: scale > LEGIBLE_SCALE ? camera.snapScale(scale) : scale };
}

/** @param {Deps<'session' | 'camera'>} deps */
export async function fit({ session, camera }) {
  const overview = await session.fetchOverview();
  camera.moveTo(fittingPose(camera, overview, session.game.grid), true);
}

/**
 * Unless a link has chosen the view, shows the whole board if its cells can be made out, and
 * otherwise its busiest part.
 * @param {Scope} scope
 * @param {Deps<'session' | 'viewer' | 'notifier'>} deps
 */
export function chooseFirstView(scope, { session, viewer, notifier }) {
  const { game } = session;

  async function choose() {
    const overview = await session.fetchOverview();
    if (viewer.positioned) return;
    const whole = fittingPose(viewer.camera, overview, game.grid);
    const { busiest } = overview;
    const useBusiest = busiest && whole.scale < LEGIBLE_SCALE;
    viewer.camera.moveTo(useBusiest ? { ...busiest, scale: BUSIEST_PART_SCALE } : whole);
    viewer.set({ positioned: true });
  }

  scope.on(game.changed, () => {
    if (game.viewable && !viewer.positioned) notifier.attempt(choose);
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

  scope.on(people.moved, () => {
    const leader = people.find(people.followed);
    if (people.followed && !leader && game.online) {
      people.follow(0);
      return;
    }
    if (leader?.view === shownView) return;
    shownView = leader?.view;
    if (!shownView) return;
    movedByLeader = true;
    camera.moveTo(camera.framing(shownView), true);
    movedByLeader = false;
  });

  scope.on(camera.goalChanged, () => {
    if (people.followed && !movedByLeader) people.follow(0);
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
    camera.moveTo(camera.framing(view), true);
    const goBack = { label: 'Go back', run: () => camera.moveTo(before, true) };
    notifier.info(`${name} brought everyone here.`, goBack);
  });
}
