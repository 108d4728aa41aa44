// Wires the page together.
import { App } from './app.js';
import { listenToKeys } from './input/keys.js';
import { listenToPointer } from './input/pointer.js';
import { listenToWheel } from './input/steering.js';
import { listenToTransfers } from './input/transfer.js';
import { startWatching } from './net/watching.js';
import { startBars } from './ui/bars.js';
import { find } from './ui/dom.js';
import { followAddress } from './ui/links.js';
import { startNotices } from './ui/notices.js';
import { startChatBadge, startFollowing } from './ui/people.js';
import { startMinimap } from './view/minimap.js';
import { startRenderer } from './view/renderer.js';

export const app = new App();

const canvas = (/** @type {string} */ selector) =>
  /** @type {HTMLCanvasElement} */ (find(selector));

startRenderer(app, canvas('#cells'), canvas('#board'));
startMinimap(app, canvas('#minimap'));
startBars(app);
startNotices(app);
startChatBadge(app);
startFollowing(app);
listenToPointer(app, canvas('#board'));
listenToWheel(app, canvas('#board'));
listenToKeys(app);
listenToTransfers(app);
followAddress(app);
startWatching(app);
app.socket.connect();
