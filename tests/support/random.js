// Seeded choices. SEED in the environment picks other ones.

export const SEED = Number(process.env.SEED ?? 1);

/** Gives `below(n)`, a whole number from 0 to n - 1. */
export function seeded(seed) {
  let state = Math.imul(seed, 0x9e3779b1) || 1;
  return (n) => {
    state ^= state << 13;
    state ^= state >>> 17;
    state ^= state << 5;
    return Math.floor(((state >>> 0) / 2 ** 32) * n);
  };
}
