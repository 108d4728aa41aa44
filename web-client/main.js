// Wires the page together.
/// <reference path="types.d.ts" />
import { App } from './app.js';
import { listenToKeys } from './input/keys.js';
import { listenToPointer } from './input/pointer.js';
import { listenToTransfers } from './input/transfer.js';
import { listenToWheel } from './input/wheel.js';
import { startWatching } from './net/watching.js';
import { followAddress } from './ui/address.js';
import { startBars } from './ui/bars.js';
import { boardPanel, historyPanel, savesPanel, speedPanel } from './ui/board.js';
import { createCommands } from './ui/commands.js';
import { find } from './ui/dom.js';
import { goToPanel, keysPanel, menuPanel, sharePanel, signInPanel, statsPanel, welcomePanel } from './ui/info.js';
import { libraryPanel } from './ui/library.js';
import { accessPanel, editsPanel } from './ui/moderation.js';
import { startNotices } from './ui/notices.js';
import { chatPanel, peoplePanel, startChatBadge, startFollowing } from './ui/people.js';
import { startMinimap } from './view/minimap.js';
import { startRenderer } from './view/renderer.js';

export const app = new App();

const canvas = (/** @type {string} */ selector) => /** @type {HTMLCanvasElement} */ (find(selector));
const commands = createCommands(app);

app.panels.register({
  access: accessPanel,
  board: boardPanel,
  chat: chatPanel,
  edits: editsPanel,
  goTo: goToPanel,
  history: historyPanel,
  keys: keysPanel(commands),
  library: libraryPanel,
  menu: menuPanel(commands),
  people: peoplePanel,
  saves: savesPanel,
  share: sharePanel,
  signIn: signInPanel,
  speed: speedPanel,
  stats: statsPanel,
  welcome: welcomePanel,
});

startRenderer(app, canvas('#cells'), canvas('#board'));
startMinimap(app, canvas('#minimap'));
startBars(app, commands);
startNotices(app);
startChatBadge(app);
startFollowing(app);
listenToPointer(app, canvas('#board'));
listenToWheel(app, canvas('#board'));
listenToKeys(app, commands);
listenToTransfers(app);
followAddress(app);
startWatching(app);
app.socket.connect();
