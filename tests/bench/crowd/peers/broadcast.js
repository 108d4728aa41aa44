// What the two JavaScript peers share. Their arguments are MESSAGE_BYTES and SECONDS.

/**
 * Calls `send` with a new message ten times a second, without drift, and then ends the process.
 * @param {number} port
 * @param {(message: string) => void} send
 */
export function broadcast(port, send) {
  const [bytes, seconds] = process.argv.slice(2).map(Number);
  const started = performance.now();
  const tick = (generation) => {
    if (generation >= seconds * 10) process.exit();
    send(JSON.stringify({ type: 'diff', generation }).padEnd(bytes));
    setTimeout(
      tick,
      Math.max(0, started + (generation + 1) * 100 - performance.now()),
      generation + 1,
    );
  };
  console.log(`listening on http://127.0.0.1:${port}/`);
  tick(0);
}
