// A session's routine requests: the view, our presence, the frames drawn, and the overview.
import { CHUNK_SIDE } from '../model/decoder.js';
import { hasCode } from '../model/errors.js';
import { clamp, covers, grow, inSquares, intersect, scaled, WORLD } from '../model/geometry.js';

// These intervals are long because a whole class may share one address, and its rate limit.
const PAN_MS = 125;
const PAN_RETRY_MS = 500;
const PRESENCE_MS = 100;
const OVERVIEW_MS = 2000;

// In a crowd each page waits longer, so that all together ask for 50 overviews a second.
const OVERVIEW_MS_A_PLAYER = 20;
const MAX_OVERVIEW_MS = 120_000;

// One `drawn` covers this much at most, which is well within what the server sends ahead.
// The viewers of tests/bench/crowd do the same.
const DRAWN = { frames: 4, bytes: 6000, ms: 200 };
const DRAWN_WITH_SLACK = { frames: 8, bytes: 16_000, ms: 1000 };

/** A view reaches this far beyond the window, so that a short pan needs no request. */
const MARGIN_PIXELS = 48;

/** A view with this many times the area that is needed is replaced by a smaller one. */
const MAX_EXCESS = 2.5;

/** @typedef {{rect: Rect, level: number}} View */

/**
 * The view to ask for: the window and a margin, in whole chunks, at a level that the server allows.
 * @type {(camera: Camera, maxPixels: number) => View}
 */
export function wantedView(camera, maxPixels) {
  for (let level = camera.level; ; level++) {
    const side = CHUNK_SIDE * 2 ** level;
    const chunks = inSquares(grow(camera.visible, MARGIN_PIXELS * 2 ** level), side);
    if (chunks.w * chunks.h * CHUNK_SIDE ** 2 <= maxPixels) {
      return { rect: intersect(scaled(chunks, side), WORLD) ?? WORLD, level };
    }
  }
}

/** @type {(current: View, wanted: View, visible: Rect) => boolean} */
function isGoodEnough(current, wanted, visible) {
  const tooLarge = current.rect.w * current.rect.h > MAX_EXCESS * wanted.rect.w * wanted.rect.h;
  return current.level === wanted.level && covers(current.rect, visible) && !tooLarge;
}

/** @type {(game: Game, viewer: Viewer) => boolean} */
function isWatching(game, viewer) {
  return game.viewable && viewer.positioned && !viewer.hidden;
}

/**
 * Asks for frames of what the camera shows, and for none while the board is out of sight.
 * @param {Scope} scope
 * @param {Deps<'socket' | 'game' | 'viewer'>} deps
 */
export function reportView(scope, { socket, game, viewer }) {
  const { camera } = viewer;
  /** @type {View | null} what the server was last asked for */
  let current = null;

  /** @param {View} view */
  async function pan({ rect, level }) {
    try {
      await socket.request('pan', {
        ...rect,
        level,
        encoding: 'packed',
        paced: true,
        presence: viewer.seated,
        states: true,
      });
    } catch (error) {
      current = null;
      if (hasCode(error, 'rate_limited')) scope.after(PAN_RETRY_MS, report);
    }
  }

  const report = scope.throttle(PAN_MS, () => {
    if (!game.limits || !isWatching(game, viewer)) {
      if (!current) return false;
      current = null;
      return socket.send('pan', { x: 0, y: 0, w: 0, h: 0 });
    }
    const wanted = wantedView(camera, game.limits.packed_view_pixels);
    if (current && isGoodEnough(current, wanted, camera.visible)) return false;
    current = wanted;
    pan(wanted);
    return true;
  });

  scope.on([camera.changed, viewer.changed], report);
  scope.on(game.changed, () => {
    // The server forgets the view along with the connection or the role.
    if (!game.viewable) current = null;
    report();
  });
}

/**
 * Shows others where the player points and looks.
 * @param {Scope} scope
 * @param {Deps<'socket' | 'game' | 'people' | 'viewer'>} deps
 */
export function reportPresence(scope, { socket, game, people, viewer }) {
  let lastSent = '';

  /** @returns {[number, number] | null} the middle of the cell, if that is within the world */
  function cursor() {
    const cell = viewer.hidden ? null : viewer.cursor;
    return cell && covers(WORLD, { ...cell, w: 2, h: 2 }) ? [cell.x + 0.5, cell.y + 0.5] : null;
  }

  const report = scope.throttle(PRESENCE_MS, () => {
    if (!game.viewable || !viewer.positioned) {
      lastSent = '';
      return false;
    }
    // A follower reports no view, or two who follow each other would zoom out for ever.
    const fields = { cursor: cursor(), view: people.followed ? undefined : viewer.camera.view };
    const text = JSON.stringify(fields);
    if (text === lastSent) return false;
    lastSent = text;
    return socket.send('presence', fields);
  });

  scope.on([viewer.camera.changed, viewer.changed, game.changed], report);
}

/**
 * Tells the server which frames have arrived, so that it can pace them.
 * @param {Scope} scope
 * @param {Deps<'socket' | 'game' | 'frameApplied'>} deps
 */
export function reportDrawn(scope, { socket, game, frameApplied }) {
  let newestFrame = 0;
  let unreportedFrames = 0;
  let unreportedBytes = 0;
  let reportedMs = -Infinity;
  let cancelTimer = () => {};

  function report() {
    if (game.online) socket.send('drawn', { frame: newestFrame });
    unreportedFrames = 0;
    unreportedBytes = 0;
    reportedMs = performance.now();
  }

  scope.on(frameApplied, ({ frame, slack, chunks = [] }) => {
    newestFrame = frame;
    unreportedFrames++;
    // A column or a row takes about four bytes.
    for (const part of chunks) unreportedBytes += typeof part === 'string' ? part.length : 4;
    const most = slack ? DRAWN_WITH_SLACK : DRAWN;
    const waitMs = reportedMs + most.ms - performance.now();
    cancelTimer();
    if (unreportedFrames >= most.frames || unreportedBytes >= most.bytes || waitMs <= 0) report();
    else cancelTimer = scope.after(waitMs, report);
  });
}

/** @param {number} online how many players are */
export function overviewIntervalMs(online) {
  return clamp(online * OVERVIEW_MS_A_PLAYER, OVERVIEW_MS, MAX_OVERVIEW_MS);
}

/**
 * A spectator does not know the size of the crowd, so it asks less often the longer it has watched.
 * @param {number} watchedMs
 */
function spectatorIntervalMs(watchedMs) {
  return clamp(watchedMs / 10, OVERVIEW_MS, MAX_OVERVIEW_MS);
}

/**
 * Keeps the overview fresh while it is on screen and the board is changing.
 * @param {Scope} scope
 * @param {Deps<'socket' | 'game' | 'viewer' | 'frameApplied'> & Partial<Deps<'people'>>} deps
 */
export function pollOverview(scope, { socket, game, people, viewer, frameApplied }) {
  /** The state of the game when the overview was last asked for, or '' if it is stale anyway. */
  let polledState = '';

  const beganMs = performance.now();
  const intervalMs = () =>
    people ? overviewIntervalMs(people.online) : spectatorIntervalMs(performance.now() - beganMs);
  const poll = scope.throttle(intervalMs, () => {
    const { status, generation, population } = game;
    const state = [status?.epoch, status?.running, generation, population].join();
    if (!isWatching(game, viewer) || !viewer.needsOverview || state === polledState) return false;
    polledState = state;
    socket.request('overview', {}).then(
      (overview) => game.setOverview(overview),
      () => (polledState = ''),
    );
    return true;
  });

  scope.on(frameApplied, ({ type, chunks, view }) => {
    // An edit can change cells and leave all the counts as they were.
    if (type === 'diff' && chunks?.length && !view) polledState = '';
    poll();
  });
  scope.on([game.changed, viewer.changed], poll);
}
