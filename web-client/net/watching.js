// Keeps the server told what to send: the view, our presence, the frames drawn, and the overview.
import { CHUNK_SIDE } from '../model/board.js';
import { covers, grow, inSquares, intersect, scaled, WORLD } from '../model/geometry.js';
import { throttle } from '../model/signal.js';

// A whole class may share one address, and its allowance of requests.
const PAN_MS = 125;
const PRESENCE_MS = 100;
const OVERVIEW_MS = 2000;
const DRAWN_MS = 200;
const DRAWN_FRAMES = 4;
const DRAWN_BYTES = 6000;
const MARGIN_PIXELS = 48;

/**
 * The view to ask for: the window and a margin, in whole chunks, at a level that the server allows.
 * @type {(camera: App['camera'], maxPixels: number) => {rect: Rect, level: number}}
 */
export function wantedView(camera, maxPixels) {
  for (let level = camera.level; ; level++) {
    const side = CHUNK_SIDE * 2 ** level;
    const chunks = inSquares(grow(camera.visible, MARGIN_PIXELS * 2 ** level), side);
    if (chunks.w * chunks.h * CHUNK_SIDE ** 2 > maxPixels) continue;
    return { rect: intersect(scaled(chunks, side), WORLD) ?? WORLD, level };
  }
}

/** @type {(app: App) => boolean} */
const isWatching = ({ game }) => game.link === 'online' && game.may('viewer') && !document.hidden;

/** @param {App} app */
function reportView(app) {
  const { camera, game, socket } = app;
  /** @type {ReturnType<wantedView> | null} */
  let asked = null;
  const report = throttle(PAN_MS, () => {
    if (!isWatching(app) || !app.landed) {
      const stopped = asked && socket.send('pan', { x: 0, y: 0, w: 0, h: 0 });
      asked = null;
      return stopped;
    }
    const wanted = wantedView(camera, game.limits.packed_view_pixels);
    const { rect, level } = wanted;
    const wasteful = asked && asked.rect.w * asked.rect.h > 2.5 * rect.w * rect.h;
    if (asked?.level === level && covers(asked.rect, camera.visible) && !wasteful) return false;
    asked = wanted;
    return socket
      .request('pan', { ...rect, level, encoding: 'packed', paced: true, presence: true })
      .catch((error) => {
        if (error.code === 'rate_limited') setTimeout(report, 4 * PAN_MS);
        asked = null;
      });
  });
  camera.changed.on(report);
  game.changed.on(() => {
    if (game.link !== 'online' || !game.may('viewer')) asked = null;
    report();
  });
  document.addEventListener('visibilitychange', report);
}

/** @param {App} app */
function reportPresence(app) {
  const { camera, game, editor, people, socket } = app;
  let sent = '';
  const report = throttle(PRESENCE_MS, () => {
    if (game.link !== 'online' || !game.may('viewer') || !app.landed) return (sent = '');
    const at = document.hidden ? null : (editor.hover ?? editor.caret);
    const cursor = at && covers(WORLD, { ...at, w: 2, h: 2 }) ? [at.x + 0.5, at.y + 0.5] : null;
    // Two players who follow each other would otherwise zoom out for ever.
    const news = { cursor, view: people.followed ? undefined : camera.visible };
    const text = JSON.stringify(news);
    if (text === sent) return false;
    sent = text;
    return socket.send('presence', news);
  });
  for (const signal of [camera.changed, game.changed, editor.changed]) signal.on(report);
  document.addEventListener('visibilitychange', report);
}

/** @param {App} app one report covers several small frames, well within what the server sends ahead */
function reportDrawn({ game, framed, socket }) {
  let [frame, frames, bytes] = [0, 0, 0];
  function report() {
    const sent = frames && game.link === 'online' && socket.send('drawn', { frame });
    frames = bytes = 0;
    return sent;
  }
  const reportSoon = throttle(DRAWN_MS, report);
  framed.on((message) => {
    frame = message.frame;
    for (const part of message.chunks ?? []) bytes += part.length ?? 4;
    if (++frames >= DRAWN_FRAMES || bytes >= DRAWN_BYTES) report();
    else reportSoon();
  });
}

/** @param {App} app */
function pollOverview(app) {
  const { game, framed, panels, settings } = app;
  let seen = '';
  const poll = throttle(OVERVIEW_MS, () => {
    const shown = (settings.values.minimap && !settings.bare) || app.commands.stats.pressed?.();
    const now = [game.status?.epoch, game.status?.running, game.generation, game.population].join();
    if (!isWatching(app) || !app.landed || !shown || now === seen) return false;
    seen = now;
    return app.survey().catch(() => (seen = ''));
  });
  framed.on(({ type, chunks, view }) => {
    if (type === 'diff' && chunks?.length && !view) seen = '';
    poll();
  });
  for (const signal of [game.changed, panels.changed, settings.changed]) signal.on(poll);
}

/** @param {App} app */
export function startWatching(app) {
  reportView(app);
  reportPresence(app);
  reportDrawn(app);
  pollOverview(app);
  const wake = () => document.hidden || app.socket.check();
  document.addEventListener('visibilitychange', wake);
  addEventListener('online', wake);
  addEventListener('offline', wake);
}
