// An operator, an account and a user for NATS, such as its tool `nsc` makes.
import { generateKeyPairSync, sign } from 'node:crypto';

import { fileWith } from './process.js';

const BASE32 = 'ABCDEFGHIJKLMNOPQRSTUVWXYZ234567';

// A key is written in base 32, after its prefix and before a CRC-16 of both.
function keyText(prefix, key) {
  const bytes = [...prefix, ...Buffer.from(key, 'base64url')];
  let crc = 0;
  for (const byte of bytes) {
    crc ^= byte << 8;
    for (let i = 0; i < 8; i++) crc = ((crc << 1) ^ (crc & 0x8000 ? 0x1021 : 0)) & 0xffff;
  }
  const bits = [...bytes, crc & 0xff, crc >> 8].map((byte) => byte.toString(2).padStart(8, '0'));
  return bits.join('').replace(/.{1,5}/g, (five) => BASE32[parseInt(five.padEnd(5, '0'), 2)]);
}

function makeKey(type) {
  const { privateKey } = generateKeyPairSync('ed25519');
  const { x, d } = privateKey.export({ format: 'jwk' });
  const letter = BASE32.indexOf(type[0].toUpperCase());
  const seedPrefix = [(BASE32.indexOf('S') << 3) | (letter >> 2), (letter & 3) << 6];
  return { type, privateKey, id: keyText([letter << 3], x), seed: keyText(seedPrefix, d) };
}

function makeJwt(issuer, subject, claims) {
  const nats = { type: subject.type, version: 2, ...claims };
  const signed = [
    { typ: 'JWT', alg: 'ed25519-nkey' },
    { iss: issuer.id, sub: subject.id, nats },
  ]
    .map((part) => Buffer.from(JSON.stringify(part)).toString('base64url'))
    .join('.');
  return `${signed}.${sign(null, Buffer.from(signed), issuer.privateKey).toString('base64url')}`;
}

const block = (name, text) => `-----BEGIN ${name}-----\n${text}\n------END ${name}------\n`;

/** Gives the `config` for a nats-server, and the path of the user's `creds` file. */
export function makeNatsCredentials() {
  const [operator, account, user] = ['operator', 'account', 'user'].map(makeKey);
  const limits = { subs: -1, data: -1, payload: -1 };
  const accountJwt = makeJwt(operator, account, {
    limits: { ...limits, conn: -1, wildcards: true },
  });
  return {
    config: `operator: "${makeJwt(operator, operator)}"
      resolver: MEMORY
      resolver_preload { ${account.id}: "${accountJwt}" }`,
    creds: fileWith(
      block('NATS USER JWT', makeJwt(account, user, limits)) + block('USER NKEY SEED', user.seed),
    ),
  };
}
