// Bare TCP to a test's server, for what no well-behaved client library would send.
import { once } from 'node:events';
import { connect } from 'node:net';

import { until } from './process.js';

export const UPGRADE = [
  'Connection: Upgrade',
  'Upgrade: websocket',
  'Sec-WebSocket-Version: 13',
  'Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==',
];

/** A request's head. */
export function head(line, ...headers) {
  return [`${line} HTTP/1.1`, 'Host: board.test', ...headers, '', ''].join('\r\n');
}

/** A connection, which gathers `received` as Latin-1. Options go to `net.connect`. */
export async function openRaw(t, server, options) {
  const socket = connect({ host: '127.0.0.1', port: server.port, noDelay: true, ...options });
  const raw = {
    socket,
    received: '',
    isClosed: false,
    write: (text) => socket.write(text),
    waitFor: (pattern) => until(() => pattern.exec(raw.received), `${pattern}`),
    waitForClose: () => until(() => raw.isClosed, 'the server to hang up'),
  };
  socket.setEncoding('latin1').on('data', (text) => (raw.received += text));
  socket.on('close', () => (raw.isClosed = true));
  socket.on('error', () => {}); // a reset is one way of hanging up
  t.after(() => socket.destroy());
  await once(socket, 'connect');
  return raw;
}

/** Sends the text, and gives all that comes back until the server hangs up. */
export async function exchange(t, server, text) {
  const raw = await openRaw(t, server);
  raw.write(text);
  await raw.waitForClose();
  return raw.received;
}
