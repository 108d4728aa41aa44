// The shared board, small and live in a corner, while the player is in the sandbox.
import { sceneOf } from '../view/renderer.js';
import { find, setText } from './dom.js';
import { unreadCount } from './panels/chat.js';

/** @param {Game} game */
function captionFor(game) {
  if (game.connection === 'connecting' || game.viewable) return 'Shared board';
  return game.connection === 'offline' ? 'Board offline' : 'Board closed';
}

/**
 * Its canvas moves to the corner, and its camera stays as it was, for the way back.
 * @param {Scope} scope
 * @param {HTMLCanvasElement} substitute takes the canvas's place in the window
 * @param {Deps<'shared' | 'settings'>} deps
 */
export function showCorner(scope, substitute, { shared, settings }) {
  const { session, viewer, cellLayer } = shared;
  const { game, people } = session;
  const { camera } = viewer;
  const { canvas } = cellLayer;
  const corner = find('#corner');
  canvas.replaceWith(substitute);
  canvas.removeAttribute('id');
  corner.prepend(canvas);
  scope.defer(() => {
    substitute.replaceWith(canvas);
    canvas.id = 'cells';
  });

  function paint() {
    const { clientWidth: width, clientHeight: height } = canvas;
    const theme = settings.sharedTheme;
    corner.style.backgroundColor = theme.paper;
    if (!width || !height) return;
    // Cells cannot be smaller than a pixel of the frames, so it may show only the view's middle.
    const whole = camera.snapScale(
      camera.scale * Math.max(width / camera.width, height / camera.height),
    );
    const scale = Math.max(whole, Math.min(camera.scale, 1));
    const scene = sceneOf({ camera, game, settings });
    cellLayer.calm = settings.calm && Boolean(game.status?.running);
    cellLayer.show({ ...scene, theme, camera: { ...scene.camera, width, height, scale } });
  }
  scope.watch([camera.changed, game.changed, settings.changed], paint);
  scope.observeSize(canvas, paint);
  scope.watch([game.changed, people.chatChanged], () => {
    setText(find('#corner-caption'), captionFor(game));
    setText(find('#corner-unread'), unreadCount(people));
  });
}
