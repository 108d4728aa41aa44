// Links: what follows the # may hold a token or a view.

/** @type {(fields: Record<string, string>) => string} */
export const linkWith = (fields) => new URL(`#${new URLSearchParams(fields)}`, location.href).href;

/** @type {(pose: Pose) => string} */
export const linkTo = ({ x, y, scale }) =>
  linkWith({ x: `${Number(x.toFixed(2))}`, y: `${Number(y.toFixed(2))}`, zoom: `${Number(scale.toPrecision(4))}` });

/** @param {App} app */
export function followAddress(app) {
  function read() {
    const fields = new URLSearchParams(location.hash.slice(1));
    // The token must not stay where it could be seen, copied or bookmarked.
    history.replaceState(null, '', location.pathname + location.search);
    const token = fields.get('token');
    if (token) app.attempt(() => app.session.signIn(token));
    const [x, y, scale] = ['x', 'y', 'zoom'].map((name) => parseFloat(fields.get(name) ?? ''));
    if (!Number.isFinite(x + y)) return;
    app.landed = true;
    app.camera.moveTo(scale > 0 ? { x, y, scale } : { x, y });
  }
  read();
  addEventListener('hashchange', read);
  app.game.changed.on(() => {
    if (!app.landed && app.game.link === 'online' && app.game.may('viewer')) app.attempt(() => app.land());
  });
}
