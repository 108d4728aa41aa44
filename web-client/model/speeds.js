// The speeds that the controls offer: ever shorter ticks, and then ever more generations in each.

const MAX_POWER = 40;
const MAX_GENERATIONS_PER_TICK = 2 ** MAX_POWER;

const INTERVALS_MS = [2000, 1000, 500, 250, 100, 50, 25, 10];

/** A shorter tick would show no more frames. At this one, 2^2 is the first power that gains. */
export const LEAP_INTERVAL_MS = 25;
const FIRST_POWER = 2;

/** @type {(intervalMs: number, generations: number) => Speed} */
const speedOf = (intervalMs, generations) => ({
  interval_ms: intervalMs,
  generations_per_tick: generations,
});

/** Slowest first. */
export const SPEEDS = INTERVALS_MS.map((ms) => speedOf(ms, 1));
for (let power = FIRST_POWER; power <= MAX_POWER; power++) {
  SPEEDS.push(speedOf(LEAP_INTERVAL_MS, 2 ** power));
}

/**
 * Generations a second. A board that runs flat out is ranked as if it had the shortest tick.
 * @param {Speed} speed
 */
export function rateOf(speed) {
  return (1000 * speed.generations_per_tick) / (speed.interval_ms || Math.min(...INTERVALS_MS));
}

/** @type {(a: Speed, b: Speed) => boolean} */
export function isSameSpeed(a, b) {
  return a.interval_ms === b.interval_ms && a.generations_per_tick === b.generations_per_tick;
}

/**
 * A board that runs flat out goes on doing so, with the next power of two.
 * @type {(speed: Speed) => Speed | undefined}
 */
export function faster(speed) {
  if (speed.interval_ms > 0) return SPEEDS.find((each) => rateOf(each) > rateOf(speed));
  const generations = 2 ** (Math.floor(Math.log2(speed.generations_per_tick)) + 1);
  return generations <= MAX_GENERATIONS_PER_TICK ? speedOf(0, generations) : undefined;
}

/** @type {typeof faster} */
export function slower(speed) {
  if (speed.interval_ms > 0) return SPEEDS.findLast((each) => rateOf(each) < rateOf(speed));
  const generations = 2 ** (Math.ceil(Math.log2(speed.generations_per_tick)) - 1);
  return generations >= 1 ? speedOf(0, generations) : SPEEDS[INTERVALS_MS.length - 1];
}
