// A loopback HTTP proxy that serves the site under a path, and nothing outside it.
import { once } from 'node:events';
import { createServer, request } from 'node:http';
import { connect } from 'node:net';

const HOST = '127.0.0.1';

export class SubPathProxy {
  port = 0;
  #server = createServer();
  #sockets = new Set();

  /** `path` begins and ends with a slash. */
  async listen(port, path) {
    const inner = ({ url }) => (url.startsWith(path) ? url.slice(path.length - 1) : null);
    this.#server.on('connection', (socket) => this.#sockets.add(socket));
    this.#server.on('request', (asked, answer) => {
      const { method, headers } = asked;
      if (!inner(asked)) return void answer.writeHead(404).end();
      request({ host: HOST, port, method, headers, path: inner(asked) }, (reply) =>
        reply.pipe(answer.writeHead(reply.statusCode, reply.headers)),
      )
        .on('error', () => answer.destroy())
        .end();
    });
    this.#server.on('upgrade', (asked, browser) => {
      if (!inner(asked)) return void browser.destroy();
      const server = connect({ host: HOST, port, noDelay: true });
      const headers = Object.entries(asked.headers).map(([name, value]) => `${name}: ${value}\r\n`);
      server.write(`GET ${inner(asked)} HTTP/1.1\r\n${headers.join('')}\r\n`);
      browser.pipe(server).pipe(browser);
      browser.on('error', () => {}).on('close', () => server.destroy());
      server.on('error', () => browser.destroy());
    });
    await once(this.#server.listen(0, HOST), 'listening');
    this.port = this.#server.address().port;
    return this;
  }

  close() {
    for (const socket of this.#sockets) socket.destroy();
    this.#server.close();
  }
}
