// A peer: Bun's built-in publish and subscribe, with every client on one topic.
/* global Bun */
import { broadcast } from './broadcast.js';

const server = Bun.serve({
  hostname: '127.0.0.1',
  port: 0,
  fetch: (request) => void server.upgrade(request),
  websocket: { open: (client) => client.subscribe('board'), message() {} },
});
broadcast(server.port, (message) => server.publish('board', message));
