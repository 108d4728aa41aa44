// The commands of docs/hosting.md back a board up and restore it. The test stands in for sudo,
// systemctl and Docker, and a shell runs the rest as it is written, on folders of the test's own.
import assert from 'node:assert/strict';
import { execSync } from 'node:child_process';
import { readFileSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { test } from 'node:test';

import { boardCells } from '../support/cells.js';
import { BINARY, ROOT, temporaryFolder } from '../support/process.js';
import { startServer } from '../support/server.js';

const page = readFileSync(join(ROOT, 'docs/hosting.md'), 'utf8');
const section = page.split(/^## /m).find((text) => text.startsWith('Backups'));
const [BACKUP, RESTORE] = [...section.matchAll(/^```sh\n(.*?)^```/gms)].map(([, block]) =>
  block.replaceAll('\\\n', '').split('\n'),
);

async function follow(lines, program, server, home) {
  const own = lines.filter((line) => line.startsWith(program));
  assert.ok(own.length > 0);
  for (const line of own) {
    if (/ stop lifeboard$/.test(line)) {
      await server.kill(); // which leaves its newest edits in board.sqlite-wal
    } else if (/ start lifeboard$/.test(line)) {
      await server.start();
    } else {
      const command = line
        .replace(/^sudo |^docker compose exec lifeboard /, '')
        .replace(/^docker compose cp lifeboard:/, 'cp ')
        .replace(/^docker compose run .* --entrypoint (\w+) lifeboard/, '$1')
        .replace(/\/var\/lib\/lifeboard|\/data|\/root/g, (path) =>
          path === '/root' ? home : server.data,
        );
      assert.doesNotMatch(command, /^(docker|systemctl)/);
      const env = { PATH: `${dirname(BINARY)}:/usr/bin:/bin`, LIFEBOARD_DATA: server.data };
      execSync(command, { cwd: home, env, stdio: 'pipe' });
    }
  }
}

for (const program of ['sudo', 'docker']) {
  test(`the ${program} commands restore a backup, and a missing one harms nothing`, async (t) => {
    const [server, home] = [await startServer(t), temporaryFolder()];
    const draw = async (x) => (await server.connect()).request('toggle', { x, y: 0 });
    const columns = async () => (await boardCells(await server.connect())).map(([x]) => x);

    await draw(1);
    await follow(BACKUP, program, server, home);
    await draw(2);
    await follow(RESTORE, program, server, home);
    assert.deepEqual(await columns(), [1]);

    await draw(3);
    rmSync(join(home, 'monday.sqlite'));
    await assert.rejects(follow(RESTORE, program, server, home), /No such file/);
    await server.start();
    assert.deepEqual(await columns(), [1, 3]);
  });
}
