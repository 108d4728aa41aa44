// Keeps the camera on what the embedded view is to show.
import { covers, intersect, WORLD } from '../model/geometry.js';

/** All of a board is shown with room to grow, and left as it is until it outgrows that... */
const WHOLE_SHARE = 0.8;
/** ...or could be shown this many times as large. */
const WHOLE_SLACK = 2;
const MAX_WHOLE_SCALE = 16;

/** From this many device pixels to a cell, all cells are made equally wide. That wastes little. */
const SNAPPED_PIXELS = 8;

/**
 * @param {URLSearchParams} query
 * @returns {Rect | null | undefined} undefined if it has none, and null if it has a bad one
 */
export function rectIn(query) {
  const texts = ['x', 'y', 'w', 'h'].map((name) => query.get(name));
  if (texts.every((text) => text === null)) return undefined;
  if (!texts.every((text) => /^-?\d+$/.test(text ?? ''))) return null;
  const [x, y, w, h] = texts.map(Number);
  return w > 0 && h > 0 && covers(WORLD, { x, y, w, h }) ? { x, y, w, h } : null;
}

/** @type {(camera: Camera, area: Rect, share: number, maxScale: number) => Pose} */
function poseFor(camera, area, share, maxScale) {
  const pose = camera.framing(area, share);
  const scale = Math.min(pose.scale, maxScale);
  const snaps = scale * camera.ratio >= SNAPPED_PIXELS;
  return { ...pose, scale: snaps ? camera.snapScale(scale) : scale };
}

/**
 * Shows the rectangle that was asked for, else the home, else the arena, else all of the board.
 * @param {Scope} scope
 * @param {Rect | undefined} asked
 * @param {Deps<'game' | 'viewer'>} deps
 * @returns {() => void} to be called when the camera has been resized
 */
export function keepFramed(scope, asked, { game, viewer }) {
  const { camera } = viewer;

  /** @param {boolean} afresh */
  function showWhole(afresh) {
    const { bounds } = game.overview ?? {};
    const area = (bounds && intersect(bounds, WORLD)) ?? game.grid ?? { x: 0, y: 0, w: 1, h: 1 };
    const pose = poseFor(camera, area, WHOLE_SHARE, MAX_WHOLE_SCALE);
    const suits = covers(camera.view, area) && pose.scale < camera.scale * WHOLE_SLACK;
    if (afresh || !suits) camera.moveTo(pose);
  }

  /** The epoch of the last overview, or 0 while a rectangle is shown. */
  let wholeEpoch = 0;

  function frame() {
    if (!game.status) return;
    const area = asked ?? game.status.home ?? game.status.arena;
    if (area) {
      wholeEpoch = 0;
      camera.moveTo(poseFor(camera, area, 1, Infinity));
    } else if (!viewer.needsOverview) {
      showWhole(true);
    }
    viewer.set({ positioned: true, needsOverview: !area });
  }

  scope.on(game.changed, frame);
  scope.on(game.overviewChanged, () => {
    if (!viewer.needsOverview) return;
    const epoch = game.status?.epoch ?? 0;
    showWhole(epoch !== wholeEpoch);
    wholeEpoch = epoch;
  });
  return () => (viewer.needsOverview ? showWhole(true) : frame());
}
