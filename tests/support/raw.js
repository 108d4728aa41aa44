// Bare TCP to a test's server, for what no well-behaved client library would send.
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { connect } from 'node:net';
import { connect as connectTls } from 'node:tls';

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

/** A request as one WebSocket frame, whose mask is zero. */
export function frame(request) {
  const text = Buffer.from(JSON.stringify(request));
  const length = Buffer.alloc(8);
  length.writeBigUInt64BE(BigInt(text.length));
  return Buffer.concat([Buffer.of(0x81, 0xff), length, Buffer.alloc(4), text]);
}

/** The most that the kernel holds for sending on one of the server's sockets. */
export function largestSendQueue({ port }) {
  const rows = readFileSync('/proc/net/tcp', 'utf8').trim().split('\n').slice(1);
  const queues = rows
    .map((row) => row.trim().split(/[\s:]+/))
    .filter((fields) => parseInt(fields[2], 16) === port)
    .map((fields) => parseInt(fields[6], 16));
  return Math.max(...queues);
}

/** A connection, which gathers `received` as Latin-1. With a `ca` it speaks TLS. */
export async function openRaw(t, server, options) {
  const to = { host: '127.0.0.1', port: server.port, noDelay: true, ...options };
  const socket = to.ca ? connectTls(to) : connect(to);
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
  await once(socket, to.ca ? 'secureConnect' : 'connect');
  return raw;
}

/** Sends the text, and gives all that comes back until the server hangs up. */
export async function exchange(t, server, text) {
  const raw = await openRaw(t, server);
  raw.write(text);
  await raw.waitForClose();
  return raw.received;
}
