// Links, whose part after the # may hold a view or a token: following, sharing and signing in with them.
import { copyText } from '../input/transfer.js';
import { field, fill, form, h } from './dom.js';

/** @type {(fields: Record<string, string>) => string} */
export const linkWith = (fields) => new URL(`#${new URLSearchParams(fields)}`, location.href).href;

/** @type {(pose: Pose) => string} */
const linkTo = ({ x, y, scale }) =>
  linkWith({
    x: `${Number(x.toFixed(2))}`,
    y: `${Number(y.toFixed(2))}`,
    zoom: `${Number(scale.toPrecision(4))}`,
  });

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
    if (!app.landed && app.game.link === 'online' && app.game.may('viewer'))
      app.attempt(() => app.land());
  });
}

/** @type {(app: App, link: string) => HTMLElement} */
export function linkToCopy(app, link) {
  const input = field('Link', {
    value: link,
    readOnly: true,
    className: 'first',
    onfocus: () => input.select(),
  });
  async function copy() {
    input.select();
    app.noticed.emit({ text: (await copyText(link)) ? 'Link copied.' : 'Copy the selected link.' });
  }
  return form(app, 'Copy', copy, input);
}

/** @type {Panel} */
export const sharePanel = {
  title: 'Share',
  build(app, live) {
    const holder = h('div');
    live(() => fill(holder, linkToCopy(app, linkTo(app.camera.goal))), app.camera.steered);
    return [
      h(
        'p',
        'muted',
        'This link opens the board where you are looking. It does not carry your role.',
      ),
      holder,
    ];
  },
};

/** @type {Panel} */
export const signInPanel = {
  title: 'Sign in',
  build(app) {
    const input = field('Token or link', { type: 'password', className: 'first' });
    async function signIn() {
      const text = input.value.trim();
      const token = new URLSearchParams(text.split('#')[1]).get('token') ?? text;
      await app.session.signIn(token);
      if (app.game.link !== 'online' || app.settings.values.token === token) app.panels.close();
    }
    const help = 'Open an admin or invite link, or paste it here. The host gets theirs from ';
    return [
      h('p', '', help, h('code', '', 'lifeboard ctl link'), '.'),
      form(app, 'Sign in', signIn, input),
    ];
  },
};
