// Assertions on how a run of the binary ended.
import assert from 'node:assert/strict';

/** It succeeded. Gives its standard output. */
export function outputOf({ status, stdout, stderr }) {
  assert.equal(status, 0, stderr);
  return stdout;
}

/** It ended with this status, no output, and one line of error that matches. */
export function assertFails({ status, stdout, stderr }, expectedStatus, pattern) {
  assert.match(stderr, /^lifeboard: .*\n$/);
  assert.match(stderr, pattern);
  assert.equal(stdout, '');
  assert.equal(status, expectedStatus, stderr);
}
