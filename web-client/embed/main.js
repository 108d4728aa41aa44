// The embedded view's entry point: the board alone, for a frame in another page or for a projector.
//
// Any site may frame it. So it reads no storage, and does nothing that a guest could not.
import { shortLinkToView } from '../input/address.js';
import { Notifier } from '../model/notifier.js';
import { Scope } from '../model/scope.js';
import { THEMES } from '../model/themes.js';
import { Viewer } from '../model/viewer.js';
import { find, findCanvas, setText } from '../ui/dom.js';
import { CellLayer } from '../view/cell-layer.js';
import { sceneOf, watchSize } from '../view/renderer.js';
import { keepFramed, rectIn } from './framing.js';
import { openSpectator } from './spectator.js';

const BAD_RECT_NOTE = 'This address needs whole numbers for x, y, w and h, with w and h above 0.';
const PRIVATE_NOTE = 'This board is private.';
const GONE_NOTE = 'This board is no longer here.';
const SHUT_NOTE = 'This board cannot be shown here.';

/** @type {Record<ConnectionState, string>} */
const CONNECTION_NOTES = {
  connecting: '',
  online: '',
  offline: 'Reconnecting…',
  missing: GONE_NOTE,
  deleted: GONE_NOTE,
  kicked: SHUT_NOTE,
  banned: SHUT_NOTE,
  damaged: SHUT_NOTE,
};

/** @param {Game} game */
function noteOn(game) {
  return game.online && !game.may('viewer') ? PRIVATE_NOTE : CONNECTION_NOTES[game.connection];
}

/** @type {(scope: Scope, game: Game) => void} */
function showWords(scope, game) {
  scope.on(game.changed, () => {
    const note = noteOn(game);
    const title = game.status?.title;
    setText(find('#note'), note);
    setText(find('#title'), title || 'Lifeboard');
    document.title = title ? `${title} – Lifeboard` : 'Lifeboard';
    find('#open').hidden = note === GONE_NOTE;
  });
}

/**
 * @param {Scope} scope
 * @param {string | null} themeName or else it follows the system
 * @param {Deps<'camera' | 'game' | 'cellLayer'>} deps
 */
function paintCells(scope, themeName, { camera, game, cellLayer }) {
  const prefersDark = matchMedia('(prefers-color-scheme: dark)');
  const prefersCalm = matchMedia('(prefers-reduced-motion: reduce)');

  function paint() {
    const dark = themeName === 'dark' || (themeName !== 'light' && prefersDark.matches);
    const theme = dark ? THEMES.dark : THEMES.light;
    document.documentElement.style.setProperty('--paper', theme.paper);
    document.documentElement.style.setProperty('--ink', theme.ink);
    // What was last seen stays while the connection is made again.
    cellLayer.canvas.hidden = !game.status || !(game.online || game.connection === 'offline');
    cellLayer.calm = prefersCalm.matches && Boolean(game.status?.running);
    cellLayer.show(sceneOf({ camera, game, settings: { theme } }));
  }

  scope.watch([camera.changed, game.changed], paint);
  scope.listen(prefersDark, 'change', paint);
  scope.listen(prefersCalm, 'change', paint);
}

/**
 * Stops the frames while the tab is hidden, or the host page is scrolled elsewhere.
 * @type {(scope: Scope, deps: Deps<'socket' | 'viewer'>) => void}
 */
function watchSight(scope, { socket, viewer }) {
  let isScrolledTo = false;
  function review() {
    viewer.set({ hidden: document.hidden || !isScrolledTo });
    // This also makes the first connection.
    if (!viewer.hidden) socket.check();
  }
  const observer = new IntersectionObserver((entries) => {
    isScrolledTo = entries[entries.length - 1].isIntersecting;
    review();
  });
  observer.observe(document.body);
  scope.defer(() => observer.disconnect());
  scope.listen(document, 'visibilitychange', review);
  scope.listen(window, 'online', review);
}

/** @type {(scope: Scope, asked: Rect | undefined, themeName: string | null) => void} */
function start(scope, asked, themeName) {
  const boardUrl = new URL('.', location.href);
  const viewer = new Viewer();
  const { camera } = viewer;
  const notifier = new Notifier();
  scope.on(notifier.posted, ({ text }) => setText(find('#note'), text));
  const cellLayer = new CellLayer(scope, findCanvas('#cells'), { notifier });
  const { socket, game } = openSpectator(scope, boardUrl, { viewer, decoder: cellLayer });

  scope.on(game.changed, () => camera.setHexagonal(game.hexagonal));
  const reframe = keepFramed(scope, asked, { game, viewer });
  watchSize(scope, document.body, () => {
    camera.resize(innerWidth || 1, innerHeight || 1, devicePixelRatio);
    reframe();
  });
  if (asked) {
    const link = /** @type {HTMLAnchorElement} */ (find('#open'));
    scope.on(camera.goalChanged, () => (link.hash = new URL(shortLinkToView(camera.goal)).hash));
  }
  paintCells(scope, themeName, { camera, game, cellLayer });
  showWords(scope, game);
  watchSight(scope, { socket, viewer });
}

const query = new URLSearchParams(location.search);
const asked = rectIn(query);
if (asked === null) setText(find('#note'), BAD_RECT_NOTE);
else start(new Scope(), asked, query.get('theme'));
