// What is installed from a clone, or unpacked from its .deb, works with the clone gone.
import assert from 'node:assert/strict';
import { execFileSync, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { before, test } from 'node:test';
import { pathToFileURL } from 'node:url';

import { ROOT, temporaryFolder, until } from '../support/process.js';

const run = (program, ...args) => execFileSync(program, args, { encoding: 'utf8', stdio: 'pipe' });

const folder = temporaryFolder();
const installed = join(folder, 'installed');
const unpacked = join(folder, 'unpacked');
const deb = join(folder, 'lifeboard.deb');
const binary = join(unpacked, 'usr/bin/lifeboard');

// The clone has what is committed, which also shows that nothing needed was left out of git.
before(() => {
  const clone = join(folder, 'clone');
  const build = join(clone, 'build');
  run('git', 'clone', '--depth', '1', pathToFileURL(ROOT).href, clone);
  run('cmake', '-S', clone, '-B', build);
  run('cmake', '--build', build, '--target', 'lifeboard', '--parallel', availableParallelism());
  run('cmake', '--install', build, '--prefix', installed);
  run('cmake', '--build', build, '--target', 'package');
  cpSync(
    join(
      build,
      readdirSync(build).find((name) => name.endsWith('.deb')),
    ),
    deb,
  );
  run('dpkg-deb', '--extract', deb, unpacked);
  rmSync(clone, { recursive: true });
});

for (const [how, program] of [
  ['installed by CMake', join(installed, 'bin/lifeboard')],
  ['from the package', binary],
]) {
  test(`${how}, it serves the page from any folder`, async (t) => {
    const cwd = temporaryFolder();
    const child = spawn(program, ['serve', '--port', '0'], { cwd, env: { HOME: cwd } });
    t.after(() => child.kill('SIGKILL'));
    await once(child, 'spawn');
    let output = '';
    child.stdout.on('data', (text) => (output += text));
    const [, url] = await until(() => /^listening on (\S+)$/m.exec(output));

    const page = await (await fetch(url)).text();
    const [, script] = /<script[^>]* src="([^"]+)"/.exec(page);
    const source = readFileSync(join(ROOT, 'web-client', script), 'utf8');
    assert.equal(await (await fetch(new URL(script, url))).text(), source);
  });
}

test('the package depends on whatever holds each library that the binary needs', () => {
  const depends = run('dpkg-deb', '--field', deb, 'Depends').split(/[\s,]+/);
  const libraries = run('readelf', '--dynamic', binary).match(/(?<=Shared library: \[)[^\]]+/g);
  assert.ok(libraries.some((library) => library.startsWith('libwebsockets')));
  for (const library of libraries) {
    const owners = run('dpkg-query', '--search', `*/${library}`).match(/^[^:]+/gm);
    assert.ok(
      owners.some((owner) => depends.includes(owner)),
      `${library} is in ${owners}`,
    );
  }
});

test('the man page formats cleanly, and has every entry of every help', () => {
  const page = run('zcat', join(unpacked, 'usr/share/man/man1/lifeboard.1.gz'));
  const { stdout, stderr } = spawnSync('groff', ['-man', '-ww', '-Tascii', '-P-cbou'], {
    input: page,
    encoding: 'utf8',
  });
  assert.equal(stderr, '');
  const squeeze = (text) => text.replace(/\s+/g, '');
  for (const command of ['serve', 'relay', 'run', 'ctl', 'backup']) {
    const help = run(binary, command, '--help').replace('Usage:', '');
    assert.ok(squeeze(stdout).includes(squeeze(help)), `${command} differs in:\n${stdout}`);
  }
});

test('Bash completes commands, flags and choices, and leaves file names to itself', () => {
  const complete = (line) => {
    const script = `source "$0"; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1))
      _lifeboard "$1" "\${@: -1}" "\${@: -2:1}"; echo "\${COMPREPLY[*]}"`;
    const completion = join(unpacked, 'usr/share/bash-completion/completions/lifeboard');
    return run('bash', '-c', script, completion, binary, ...line.split(' ')).trim();
  };
  assert.equal(complete('s'), 'serve');
  assert.equal(complete('relay --sh'), '--share-port');
  assert.equal(complete('serve --tls'), '--tls-cert --tls-key');
  assert.equal(complete('serve --start --po'), '--port');
  assert.equal(complete('serve --guests v'), 'viewer');
  assert.equal(complete('run --format = life'), 'life105 life106');
  assert.equal(complete('ctl --url http://localhost/ sta'), 'start status');
  for (const line of ['run ', 'serve --pattern ', 'ctl load ']) assert.equal(complete(line), '');
});

for (const name of ['lifeboard.service', 'lifeboard-relay@.service']) {
  test(`systemd accepts ${name}, and rates its exposure low`, () => {
    const unit = join(unpacked, 'usr/lib/systemd/system', name);
    // A root with the package in it, so that the unit's command is looked for there.
    const units = join(unpacked, 'etc/systemd/system');
    mkdirSync(units, { recursive: true });
    const system = ['/usr/lib/systemd/system', '/lib/systemd/system'].find(existsSync);
    cpSync(join(system, 'sysinit.target'), join(units, 'sysinit.target'));
    const verify = ['verify', `--root=${unpacked}`, '--man=no', unit];
    const { status, stderr } = spawnSync('systemd-analyze', verify, { encoding: 'utf8' });
    assert.deepEqual({ status, stderr }, { status: 0, stderr: '' });
    run('systemd-analyze', 'security', '--offline=true', '--threshold=20', unit);
  });
}
