// A peer: Node's `ws`, sending one message, encoded once, to every client.
import { Buffer } from 'node:buffer';
import { WebSocketServer } from 'ws';
import { broadcast } from './broadcast.js';

const server = new WebSocketServer({ host: '127.0.0.1', port: 0, backlog: 4096 }, () => {
  broadcast(server.address().port, (message) => {
    const bytes = Buffer.from(message);
    for (const client of server.clients) client.send(bytes, { binary: false });
  });
});
server.on('connection', (client) => client.on('error', () => client.terminate()));
