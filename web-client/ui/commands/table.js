// The table of everything that a button or a key can do.
import { Films } from '../../session/films.js';
import { chatPanel } from '../panels/chat.js';
import { downloadAs, downloadPanel } from '../panels/download.js';
import { editLogPanel } from '../panels/edit-log.js';
import { keysPanel, menuPanel } from '../panels/help.js';
import { peoplePanel } from '../panels/people.js';
import { populationPanel } from '../panels/population.js';
import { seasonPanel } from '../panels/season.js';
import { sharePanel } from '../panels/share.js';
import { timelapsePanel } from '../panels/timelapse.js';
import { boardCommands } from './boards.js';
import { cancelCommand } from './cancel.js';
import { cellCommands, placingCommands, selectionCommands, toolCommands } from './editing.js';
import { operatorCommands, ownerCommands } from './running.js';
import { appearanceCommands, cameraCommands } from './viewing.js';
import { aimingCommands, enteringCommands, identifyCommands, sandboxCommands } from './workshop.js';

const SIGN_OUT_QUESTION = {
  title: 'Sign out of your board?',
  text: 'To be its owner again, you will need the link to keep. Copy that from Share first.',
  label: 'Sign out',
};

/** What concerns other people or other boards, and so has no place in a sandbox. */
const SHARED_ONLY = [
  ...['people', 'chat', 'share', 'summon', 'access', 'whoEdited', 'lock', 'signIn', 'signOut'],
  ...['boards', 'copyBoard', 'thisBoard', 'wall', 'mainBoard', 'publicBoard'],
];

/** @param {Commands} commands */
function needingPresent(commands) {
  for (const command of Object.values(commands)) command.needsPresent = true;
  return commands;
}

/**
 * The order matters. A key goes to the first command that applies, so Enter places a ghost rather
 * than starting the board. The list of keys has the same order.
 * @param {Deps<'session' | 'camera' | 'editor' | 'edits' | 'settings' | 'notifier' | 'panels'
 *   | 'dispatcher' | 'importer' | 'pointer' | 'clipboard' | 'site' | 'shelf' | 'accelerator'
 *   | 'aim' | 'marks' | 'inspector' | 'shared' | 'workshop' | 'timelapse'> & InSandbox
 *   & {signIn: Command, welcome: Panel}} deps
 */
export function createCommands(deps) {
  const { site, session, camera, editor, edits, settings, notifier, accelerator } = deps;
  const { panels, dispatcher, importer, pointer, clipboard, signIn, welcome } = deps;
  const { aim, sandbox } = deps;
  const { game, people, account } = session;
  const editLog = editLogPanel({ session, camera, editor, panels, notifier });
  const showEdits = () => panels.open(editLog);
  const films = new Films({ session });

  async function signOut() {
    const losesBoard = site.here && account.ownersToken && !account.siteToken;
    if (!losesBoard || (await notifier.confirm(SIGN_OUT_QUESTION))) account.signOut();
  }

  // The menu and the list of keys are in the table and also read it, so it has to exist first.
  /** @type {Commands} */
  const commands = {};
  /** @type {Commands} */
  const entries = {
    ...needingPresent({
      ...placingCommands({ editor, edits }),
      ...aimingCommands({ aim }),
      ...toolCommands({ game, editor, panels, importer }),
      ...cellCommands({ camera, editor, edits }),
      ...selectionCommands({ session, editor, edits, clipboard, notifier, showEdits }),
    }),
    ...enteringCommands({ ...deps, game }),
    ...sandboxCommands({ ...deps, commands }),
    ...identifyCommands({ ...deps, game }),
    ...operatorCommands({ session, camera, panels, accelerator, commands, sandbox }),
    ...ownerCommands({ ...deps, films, showEdits }),
    ...boardCommands({ ...deps, films, commands }),
    ...cameraCommands({ session, camera, editor, panels, notifier }),
    ...appearanceCommands({ game, settings, panels }),
    stats: panels.commandFor(populationPanel({ game })),
    season: panels.commandFor(seasonPanel(deps)),
    people: panels.commandFor(peoplePanel({ session }), 'P'),
    chat: { ...panels.commandFor(chatPanel({ session }), 'C'), when: () => !game.archive },
    share: panels.commandFor(sharePanel({ site, session, camera, editor, commands, notifier })),
    timelapse: {
      ...panels.commandFor(timelapsePanel(deps)),
      when: () => !game.archive && game.may(game.status?.settings.timelapse_role ?? 'owner'),
    },
    menu: panels.commandFor(menuPanel({ commands, dispatcher, game, settings })),
    welcome: panels.commandFor(welcome),
    keys: panels.commandFor(keysPanel({ commands }), '?'),
    download: {
      label: 'Download the board',
      role: 'viewer',
      run: () => downloadAs('rle', null, { session, notifier }),
    },
    downloadAs: panels.commandFor(downloadPanel({ session, notifier })),
    signIn: { ...signIn, when: () => !game.hasRole('admin') },
    signOut: {
      label: 'Sign out',
      when: () => Boolean(account.token || account.siteToken || game.suspension),
      run: signOut,
    },
    cancel: cancelCommand({ editor, edits, people, panels, settings, pointer }),
  };
  for (const name of sandbox ? SHARED_ONLY : []) entries[name].when = () => false;
  return Object.assign(commands, entries);
}
