// Sessions on real servers, without a browser.
import WebSocket from 'ws';

import { Board } from '../../../web-client/model/board.js';
import { Signal } from '../../../web-client/model/signal.js';
import { Notifier } from '../../../web-client/model/notifier.js';
import { Viewer } from '../../../web-client/model/viewer.js';
import { Session } from '../../../web-client/session/session.js';
import { until } from '../../support/process.js';

/** As in a browser, a connection that fails only closes. */
class QuietSocket extends WebSocket {
  constructor(url) {
    super(url);
    this.on('error', () => {});
  }
}

/** What a session is handed, looking at the origin. */
export function createDeps(identity = {}) {
  const viewer = new Viewer();
  viewer.camera.resize(800, 600, 1);
  viewer.set({ positioned: true, needsOverview: true });
  const values = { key: 'a key for the tests', ...identity };
  const profile = {
    values,
    changed: new Signal(),
    set: (changes) => Object.assign(values, changes),
  };
  const notifier = new Notifier();
  const notices = [];
  notifier.posted.on(({ text }) => notices.push(text));
  const board = new Board();
  const decoder = { decode: async (frame) => board.applyAndShare(frame) };
  return { viewer, profile, notifier, decoder, notices };
}

/** The reference is weak, so that the test itself does not keep the session in memory. */
function disposeAfter(t, reference) {
  t.after(() => reference.deref()?.dispose());
}

export async function connect(t, server, deps) {
  globalThis.WebSocket = QuietSocket;
  const session = new Session(server.socketUrl, deps);
  disposeAfter(t, new WeakRef(session));
  session.connect();
  await until(() => session.board.view.w > 0, 'a first frame');
  return session;
}

export const liveCells = ({ board }) => board.pixelsIn(board.view).map(([x, y]) => [x, y]);
