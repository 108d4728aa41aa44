// Getting the source and configuring it, on machines that are set up differently.
import assert from 'node:assert/strict';
import { execFileSync, spawnSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';

import { ROOT, temporaryFolder } from '../support/process.js';

test('a clone with core.autocrlf has the line endings that were committed', () => {
  const cwd = temporaryFolder();
  const git = (...words) => execFileSync('git', words, { cwd, encoding: 'utf8', stdio: 'pipe' });
  git('clone', '--config', 'core.autocrlf=true', ROOT, '.');
  const files = [...git('ls-files', '--eol').matchAll(/^i\/(\S+) +w\/(\S+).*\t(.*)/gm)];
  assert.ok(files.some(([, committed]) => committed === 'crlf'));
  for (const [, committed, checkedOut, path] of files) assert.equal(checkedOut, committed, path);
  assert.equal(git('status', '--porcelain'), '');
});

for (const [what, defines] of Object.entries({
  GnuTLS: '#define LWS_WITH_GNUTLS\n#define LWS_WITH_TLS\n',
  'no TLS': '/* #undef LWS_WITH_TLS */\n#define LWS_WITH_TLS_SESSIONS\n',
})) {
  test(`CMake refuses a libwebsockets with ${what}, and names OpenSSL`, () => {
    const folder = temporaryFolder();
    writeFileSync(join(folder, 'lws_config.h'), defines);
    writeFileSync(
      join(folder, 'libwebsockets.pc'),
      `includedir=${folder}\nName: libwebsockets\nDescription: a stand-in\nVersion: 5.0.0\n`,
    );
    const { status, stderr } = spawnSync('cmake', ['-S', ROOT, '-B', join(folder, 'build')], {
      env: { ...process.env, PKG_CONFIG_PATH: folder },
      encoding: 'utf8',
    });
    assert.notEqual(status, 0);
    assert.match(stderr.replace(/\s+/g, ' '), /needs a libwebsockets that is built with OpenSSL/);
  });
}
