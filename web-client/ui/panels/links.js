// The panels that give out a link to the view, and take in a link with a token.
import { linkToView, tokenIn } from '../../input/address.js';
import { copyText } from '../../input/clipboard.js';
import { field, h, setChildren } from '../dom.js';

const SHARE_TEXT = 'This link opens the board where you are looking. It does not carry your role.';
const SIGN_IN_TEXT = 'Open an admin or invite link, or paste it here. The host gets theirs from ';

/**
 * A link in a field, with a button that copies it.
 * @type {(ui: PanelContext, link: string, deps: Deps<'notifier'>) => HTMLElement}
 */
export function copyableLink(ui, link, { notifier }) {
  const input = field('Link', { value: link, readOnly: true, className: 'autofocus' });
  input.onfocus = () => input.select();
  async function copy() {
    input.select();
    const copied = await copyText(link);
    notifier.info(copied ? 'Link copied.' : 'Copy the selected link.');
  }
  return ui.form('Copy', copy, input);
}

/** @type {(deps: Deps<'camera' | 'notifier'>) => Panel} */
export const sharePanel = ({ camera, notifier }) => ({
  title: 'Share',
  build(ui) {
    const holder = h('div');
    ui.watch([camera.goalChanged], () => {
      setChildren(holder, copyableLink(ui, linkToView(camera.goal), { notifier }));
    });
    return [h('p', 'muted', SHARE_TEXT), holder];
  },
});

/** @type {(deps: Deps<'account'>) => Panel} */
export const signInPanel = ({ account }) => ({
  title: 'Sign in',
  build(ui) {
    const input = field('Token or link', { type: 'password', className: 'autofocus' });
    async function signIn() {
      // The panel stays for another try only if the server has just refused the token.
      if (await account.signIn(tokenIn(input.value.trim()))) ui.close();
    }
    return [
      h('p', '', SIGN_IN_TEXT, h('code', '', 'lifeboard ctl link'), '.'),
      ui.form('Sign in', signIn, input),
    ];
  },
});
