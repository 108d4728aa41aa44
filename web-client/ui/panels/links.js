// Links to give out, and the panel that takes in one with a token.
import { tokenIn } from '../../input/address.js';
import { copyText } from '../../input/clipboard.js';
import { boardNameIn } from '../../model/site.js';
import { field, h } from '../dom.js';

const KEEP_TEXT = 'It makes you the owner in any browser, so save it and keep it to yourself.';
const BOARD_SIGN_IN_TEXT = 'Open this board’s link to keep, or an invite link, or paste it here.';
const SIGN_IN_TEXT = 'Open an admin or invite link, or paste it here. The host gets theirs from ';

/**
 * A link in a field, with a button that copies it.
 * @type {(ui: PanelContext, link: string, deps: Deps<'notifier'>, name?: string) => HTMLElement}
 */
export function copyableLink(ui, link, { notifier }, name = 'Link') {
  const input = field(name, { value: link, readOnly: true, className: 'autofocus' });
  input.onfocus = () => input.select();
  async function copy() {
    const copied = await copyText(input.value);
    if (!copied) input.focus();
    notifier.info(copied ? `${name} copied.` : `Copy the selected ${name.toLowerCase()}.`);
  }
  return ui.form('Copy', copy, input);
}

/**
 * The owner's link, if the player has one. It is masked, since the screen may be on a projector.
 * @type {(ui: PanelContext, deps: Deps<'site' | 'account' | 'notifier'>) => Child[]}
 */
export function linkToKeep(ui, { site, account, notifier }) {
  if (!account.ownersToken) return [];
  const link = site.linkTo(site.here, account.ownersToken);
  const form = copyableLink(ui, link, { notifier }, 'Link to keep');
  form.classList.add('secret');
  return [h('h3', '', 'Link to keep'), h('div', '', form, h('small', '', KEEP_TEXT))];
}

/** @type {(deps: Deps<'site' | 'account'>) => Panel} */
export const signInPanel = ({ site, account }) => ({
  title: 'Sign in',
  build(ui) {
    const input = field('Token or link', { type: 'password', className: 'autofocus' });
    async function signIn() {
      const text = input.value.trim();
      const token = tokenIn(text);
      const board = token === text ? site.here : boardNameIn(text.split(/[?#]/)[0]);
      // Another board's token is not for this one to see.
      if (board !== site.here) location.assign(site.linkTo(board, token));
      // The panel stays for another try only if the server has just refused the token.
      else if (await account.signIn(token)) ui.close();
    }
    return [
      site.here
        ? h('p', '', BOARD_SIGN_IN_TEXT)
        : h('p', '', SIGN_IN_TEXT, h('code', '', 'lifeboard ctl link'), '.'),
      ui.form('Sign in', signIn, input),
    ];
  },
});
