// Runs real nginx and Caddy on loopback, with the configurations in docs/hosting.md.
import assert from 'node:assert/strict';
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { connect } from 'node:net';
import { join } from 'node:path';

import { freePort } from '../support/port.js';
import { ROOT, temporaryFolder, until } from '../support/process.js';

function documented(language) {
  const page = readFileSync(join(ROOT, 'docs/hosting.md'), 'utf8');
  return [...page.matchAll(new RegExp(`^\`\`\`${language}\n(.*?)^\`\`\``, 'gms'))].map((m) => m[1]);
}

// Each change must find its text, so that nothing can be left listening where the page says.
function substitute(text, changes) {
  for (const [from, to] of Object.entries(changes)) {
    assert.ok(text.includes(from), `the documented configuration no longer has "${from}"`);
    text = text.replaceAll(from, to);
  }
  return text;
}

function nginx(folder, port, upstream, path) {
  const [atRoot, changedLines] = documented('nginx');
  execFileSync(
    'openssl',
    `req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 1 -subj /CN=proxy
     -addext subjectAltName=IP:127.0.0.1 -keyout privkey.pem -out fullchain.pem`.split(/\s+/),
    { cwd: folder, stdio: 'pipe' },
  );
  const site = substitute(atRoot, {
    'listen 443': `listen 127.0.0.1:${port}`,
    '/etc/letsencrypt/live/life.example.org': folder,
    '127.0.0.1:8080': upstream,
    ...(path !== '/' && { [changedLines.replaceAll('/life/', '/')]: changedLines }),
  });
  const temporary = ['client_body', 'proxy', 'fastcgi', 'uwsgi', 'scgi'];
  writeFileSync(
    join(folder, 'nginx.conf'),
    `daemon off; master_process off; pid nginx.pid; error_log stderr; events {}
     http { access_log off; ${temporary.map((name) => `${name}_temp_path ${name};`).join(' ')} ${site} }`,
  );
  return {
    command: ['nginx', '-p', folder, '-c', 'nginx.conf', '-e', 'stderr'],
    scheme: 'https',
    certificate: join(folder, 'fullchain.pem'),
  };
}

function caddy(folder, port, upstream, path) {
  const site = substitute(documented('caddyfile')[path === '/' ? 0 : 1], {
    'life.example.org {': `http://:${port} {\n\tbind 127.0.0.1`,
    '127.0.0.1:8080': upstream,
  });
  const file = join(folder, 'Caddyfile');
  writeFileSync(file, `{\n\tadmin off\n\tauto_https off\n}\n${site}`);
  return { command: ['caddy', 'run', '--config', file], scheme: 'http' };
}

export const PROXIES = { nginx, Caddy: caddy };

function isListening(port) {
  const socket = connect(port, '127.0.0.1');
  return once(socket, 'connect')
    .then(Boolean, () => false)
    .finally(() => socket.destroy());
}

/**
 * Puts a proxy in front of the port until the test ends, at the path '/' or '/life/'. Gives its
 * `url`, `port` and `socketUrl`, and the `certificate` file and its text `ca` if it has one.
 */
export async function startProxy(t, name, upstreamPort, path = '/') {
  const folder = temporaryFolder();
  const port = await freePort();
  const upstream = `127.0.0.1:${upstreamPort}`;
  const { command, scheme, certificate } = PROXIES[name](folder, port, upstream, path);
  const child = spawn(command[0], command.slice(1), {
    env: { PATH: process.env.PATH, HOME: folder },
    stdio: ['ignore', 'ignore', 'pipe'],
  });
  let log = '';
  child.stderr.on('data', (text) => (log += text));
  await once(child, 'spawn');
  t.after(() => child.kill('SIGKILL'));
  await until(() => {
    assert.equal(child.exitCode, null, `${name} did not start: ${log}`);
    return isListening(port);
  });

  const url = `${scheme}://127.0.0.1:${port}${path}`;
  const ca = certificate && readFileSync(certificate);
  return { url, port, socketUrl: `${url.replace('http', 'ws')}ws`, certificate, ca };
}
