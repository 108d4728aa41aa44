// The panel that gives out the board: as a link, a picture, an embedded view or a timelapse.
import { shortLinkToView } from '../../input/address.js';
import { download } from '../../input/download.js';
import { UserError } from '../../model/errors.js';
import { Signal } from '../../model/signal.js';
import { embedSnippet } from '../../model/site.js';
import { chosenArea, nameOfChosen } from '../area-choice.js';
import { showCommandState } from '../buttons.js';
import { choice, h, labelledRow, setText } from '../dom.js';
import { copyableLink, linkToKeep } from './links.js';

const SHARE_TEXT = 'This link opens the board where you are looking. It does not carry your role.';
const PRIVATE_TEXT =
  'This board is private, so these links and the snippet show others nothing. ' +
  'A downloaded picture is yours to pass on.';

/** @typedef {Deps<'site' | 'session' | 'camera' | 'editor' | 'commands' | 'notifier'>} PanelDeps */

/**
 * A field with a Copy button, whose text follows the signals.
 * @param {PanelContext} ui
 * @param {{name: string, signals: AnySignal[], text: () => string}} source
 * @param {Deps<'notifier'>} deps
 */
function liveLink(ui, { name, signals, text }, { notifier }) {
  const form = copyableLink(ui, '', { notifier }, name);
  const [input] = form.getElementsByTagName('input');
  ui.watch(signals, () => (input.value = text()));
  // The plain link is what most people have come for.
  if (name !== 'Link') {
    const [copy] = form.getElementsByTagName('button');
    Object.assign(copy, { className: 'soft', ariaLabel: `Copy the ${name.toLowerCase()}` });
  }
  return form;
}

/** @type {(link: string, token: string) => Promise<void>} */
async function downloadPicture(link, token) {
  const headers = token ? { Authorization: `Bearer ${token}` } : undefined;
  const response = await fetch(link, { headers }).catch(() => null);
  if (response?.ok) return download('board.png', await response.blob());
  if (response?.status === 429) {
    throw new UserError('rate_limited', 'That was too many pictures at once. Try again shortly.');
  }
  throw new UserError('offline', 'The picture could not be fetched.');
}

/** @type {(ui: PanelContext, deps: PanelDeps) => HTMLElement} */
function picturesSection(ui, { site, session, camera, editor, commands, notifier }) {
  const { game, account } = session;
  const subject = choice('Showing', { chosen: '', board: '' });
  const area = () => (subject.value === 'chosen' ? chosenArea({ camera, editor }) : null);
  const chosen = new Signal();
  subject.onchange = () => chosen.emit();
  const signals = [camera.changed, editor.changed, game.changed, chosen];

  const pictureLink = () => site.linkToRoute('picture.png', area());
  const picture = liveLink(
    ui,
    { name: 'Picture’s link', signals, text: pictureLink },
    { notifier },
  );
  const token = () => account.siteToken || account.token;
  const save = ui.button('Download', () => downloadPicture(pictureLink(), token()));
  save.ariaLabel = 'Download the picture';
  picture.append(save);

  const text = () =>
    embedSnippet(site.linkToRoute('embed', area()), game.status?.title || 'Lifeboard');
  const snippet = liveLink(ui, { name: 'Snippet', signals, text }, { notifier });
  const timelapse = ui.button('Make a timelapse…', commands.timelapse.run);
  const privacy = h('p', 'warning', PRIVATE_TEXT);

  const section = h(
    'div',
    'stack outlets',
    privacy,
    labelledRow('Showing', subject),
    h('h3', '', 'As a picture'),
    picture,
    h('h3', '', 'Live, in your own web page'),
    snippet,
    timelapse,
  );
  ui.watch([game.changed, editor.changed], () => {
    const [ofChosen, ofBoard] = subject.options;
    setText(ofChosen, nameOfChosen(editor));
    setText(ofBoard, game.status?.home ? 'the home' : 'the whole board');
    section.hidden = !game.may('viewer');
    privacy.hidden = game.status?.guests !== 'none';
    showCommandState(timelapse, { ...commands.timelapse, pressed: undefined }, game);
  });
  return section;
}

/** @type {(deps: PanelDeps) => Panel} */
export const sharePanel = (deps) => ({
  title: 'Share',
  build(ui) {
    const { site, session, camera, notifier } = deps;
    const text = () => shortLinkToView(camera.goal);
    return [
      h('p', 'muted', SHARE_TEXT),
      liveLink(ui, { name: 'Link', signals: [camera.goalChanged], text }, { notifier }),
      ...(session.game.archive ? [] : linkToKeep(ui, { site, account: session.account, notifier })),
      picturesSection(ui, deps),
    ];
  },
});
