// Runs the real binary, in an environment that holds none of the developer's own settings.
import { spawn } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';

export const ROOT = fileURLToPath(new URL('../..', import.meta.url));
const LSAN_OPTIONS = `suppressions='${ROOT}/tests/support/leaks.txt':print_suppressions=0`;
export const BINARY = resolve(ROOT, process.env.LIFEBOARD_BINARY ?? 'build/release/lifeboard');

/** How long anything is waited for before the test fails. */
export const PATIENCE_MS = 30_000;

const scratch = mkdtempSync(join(tmpdir(), 'lifeboard-test-'));
const children = new Set();
process.on('exit', () => {
  for (const child of children) child.kill('SIGKILL');
  rmSync(scratch, { recursive: true, force: true, maxRetries: 3 });
});
for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => process.exit(1));

/** A new empty folder, which goes when the tests end. */
export function temporaryFolder() {
  return mkdtempSync(join(scratch, 'folder-'));
}

/** Waits until `condition` gives something truthy, and returns that. */
export async function until(condition, what = String(condition)) {
  const deadline = Date.now() + PATIENCE_MS;
  for (;;) {
    const value = await condition();
    if (value) return value;
    if (Date.now() > deadline) throw new Error(`gave up waiting for ${what}`);
    await sleep(5);
  }
}

/**
 * Starts `lifeboard ...args`, behind the words of `wrapper` if given (such as `prlimit`), or
 * another `binary`. The result gathers `stdout` and `stderr`, and `ended` gives
 * `{ status, signal, stdout, stderr }`.
 */
export function launch(args, { env = {}, input = '', cwd, wrapper = [], binary = BINARY } = {}) {
  const inherited = Object.entries(process.env).filter(
    ([name]) => !/^LIFEBOARD_|_proxy$/i.test(name),
  );
  const [program, ...words] = [...wrapper, binary, ...args.map(String)];
  const child = spawn(program, words, {
    cwd,
    env: { ...Object.fromEntries(inherited), XDG_DATA_HOME: scratch, LSAN_OPTIONS, ...env },
  });
  children.add(child);
  child.stdin.on('error', () => {}); // it may end without reading
  child.stdin.end(input);

  const running = { child, stdout: '', stderr: '' };
  for (const stream of ['stdout', 'stderr']) {
    child[stream].setEncoding('utf8').on('data', (text) => (running[stream] += text));
  }
  running.ended = new Promise((resolveEnd, reject) => {
    child.on('error', reject);
    child.on('close', (status, signal) => {
      children.delete(child);
      resolveEnd({ status, signal, stdout: running.stdout, stderr: running.stderr });
    });
  });
  return running;
}

/** Whether what `launch` started is still there. */
export function isAlive({ child }) {
  return Boolean(child.pid) && child.exitCode === null && child.signalCode === null;
}

/** Waits for a server or a relay that `launch` started to listen, and gives `{ url, port }`. */
export async function listening(running) {
  const ready = () => /^listening on (\S+:(\d+)\/)$/m.exec(running.stdout);
  await until(() => ready() || !isAlive(running), 'the server to listen');
  if (!ready()) throw new Error(`the server did not start: ${(await running.ended).stderr}`);
  return { url: ready()[1], port: Number(ready()[2]) };
}

/** Waits for what `launch` started to end, and kills it if it will not. */
export async function finish({ child, ended }) {
  const timer = setTimeout(() => child.kill('SIGKILL'), PATIENCE_MS);
  return ended.finally(() => clearTimeout(timer));
}

/** Runs `lifeboard ...args` to its end. */
export function lifeboard(args, options) {
  return finish(launch(args, options));
}

/** The path of a new temporary file. */
export function fileWith(text) {
  const path = join(temporaryFolder(), 'file');
  writeFileSync(path, text);
  return path;
}
