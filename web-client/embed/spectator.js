// A connection that only watches. It never says who it is, so it has the guests' role and no seat.
import { Game } from '../model/game.js';
import { Signal } from '../model/signal.js';
import { socketUrlOf } from '../model/site.js';
import { pollOverview, reportDrawn, reportView } from '../session/reports.js';
import { Socket } from '../session/socket.js';

/**
 * Nothing is sent until the socket is told to connect.
 * @param {Scope} scope
 * @param {URL} boardUrl ends in a slash
 * @param {Deps<'viewer' | 'decoder'>} deps
 * @returns {Deps<'socket' | 'game'>}
 */
export function openSpectator(scope, boardUrl, { viewer, decoder }) {
  const game = new Game();
  const socket = new Socket(scope, socketUrlOf(boardUrl), game);
  /** @type {Signal<Frame>} */
  const frameApplied = new Signal();

  /** @param {ServerMessage} message */
  async function receive(message) {
    switch (message.type) {
      case 'welcome':
      case 'you':
        // The status follows for whoever may view.
        game.update({
          connection: 'online',
          you: message.you,
          ...(message.type === 'welcome' && { limits: message.limits }),
          ...(message.you.role === 'none' && { status: null }),
        });
        break;
      case 'status':
        game.update({ status: message });
        break;
      case 'snapshot':
      case 'diff':
        game.setCounts(message);
        await decoder.decode(message);
        frameApplied.emit(message);
        break;
    }
  }

  viewer.set({ seated: false });
  scope.on(socket.received, receive);
  scope.on(socket.closed, (connection) => game.update({ connection }));
  reportView(scope, { socket, game, viewer });
  reportDrawn(scope, { socket, game, frameApplied });
  pollOverview(scope, { socket, game, viewer, frameApplied });
  return { socket, game };
}
