// The page's address, whose part after the # may hold a view or a token.

/** @param {Record<string, string>} fields */
function linkWith(fields) {
  return new URL(`#${new URLSearchParams(fields)}`, location.href).href;
}

/** @param {Pose} pose */
export function linkToView({ x, y, scale }) {
  return linkWith({
    x: `${Number(x.toFixed(2))}`,
    y: `${Number(y.toFixed(2))}`,
    zoom: `${Number(scale.toPrecision(4))}`,
  });
}

/** @param {string} token */
export function linkWithToken(token) {
  return linkWith({ token });
}

/** @param {string} text a token, or a link that holds one */
export function tokenIn(text) {
  return new URLSearchParams(text.split('#')[1]).get('token') ?? text;
}

/**
 * Acts on the address now, and whenever another link to this page is opened in this tab.
 * @param {Scope} scope
 * @param {Deps<'account' | 'viewer' | 'notifier'>} deps
 */
export function listenToAddress(scope, { account, viewer, notifier }) {
  function read() {
    const fields = new URLSearchParams(location.hash.slice(1));
    // The token must not stay where it could be seen, copied or bookmarked.
    history.replaceState(null, '', location.pathname + location.search);

    const token = fields.get('token');
    if (token) notifier.attempt(() => account.signIn(token));

    const [x, y, scale] = ['x', 'y', 'zoom'].map((name) => parseFloat(fields.get(name) ?? ''));
    if (Number.isFinite(x) && Number.isFinite(y)) {
      viewer.camera.moveTo(scale > 0 ? { x, y, scale } : { x, y });
      viewer.set({ positioned: true });
    }
  }

  read();
  scope.listen(window, 'hashchange', read);
}
