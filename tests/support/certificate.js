// Self-signed certificates for a test's server.
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';

import { temporaryFolder } from './process.js';

const KEYS = { ec: 'ec -pkeyopt ec_paramgen_curve:P-256', rsa: 'rsa:2048' };

/** Gives the paths `cert` and `key`, the `ca` for a client, and the `args` for a server. */
export function makeCertificate(name = 'IP:127.0.0.1', keyType = 'ec') {
  const folder = temporaryFolder();
  const [cert, key] = [join(folder, 'cert.pem'), join(folder, 'key.pem')];
  const words = `req -x509 -newkey ${KEYS[keyType]} -nodes -subj /CN=test`;
  const rest = ['-addext', `subjectAltName=${name}`, '-out', cert, '-keyout', key];
  execFileSync('openssl', [...words.split(' '), ...rest], { stdio: 'pipe' });
  return { cert, key, ca: readFileSync(cert), args: ['--tls-cert', cert, '--tls-key', key] };
}
