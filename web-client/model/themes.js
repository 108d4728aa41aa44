// The board's colours. A player keeps their hue in both themes.

/** @type {Record<'light' | 'dark', Theme>} */
export const THEMES = {
  light: {
    paper: '#fbfaf7',
    ink: '#2b303b',
    accent: '#4655e5',
    colors: [
      '#2b303b',
      '#2563eb',
      '#e02d2d',
      '#16a34a',
      '#ee7d11',
      '#8b3fe0',
      '#00a5ad',
      '#ec4fa5',
      '#8a5420',
      '#9aad00',
      '#1e3a9a',
      '#8f1846',
      '#0c6450',
      '#5fa5ff',
      '#bd88ee',
      '#85858f',
    ],
  },
  dark: {
    paper: '#12151c',
    ink: '#e8ebf2',
    accent: '#8f9bff',
    colors: [
      '#e8ebf2',
      '#4385ff',
      '#f5484a',
      '#2cc563',
      '#ff9436',
      '#a55cf7',
      '#1fdad8',
      '#ff6fba',
      '#a9733f',
      '#c6e33a',
      '#5156c9',
      '#b8335f',
      '#15907a',
      '#7fb8ff',
      '#dcaaff',
      '#8a92a3',
    ],
  },
};

/** A sandbox has paper and an accent of its own, so that it is known at a glance. */
export const SANDBOX_THEMES = {
  light: { ...THEMES.light, paper: '#eef7f3', accent: '#087a6b' },
  dark: { ...THEMES.dark, paper: '#0e1b1b', accent: '#55d1bb' },
};

/** A dying cell starts well below a live one's strength, and never quite reaches the paper. */
const FIRST_DYING_ALPHA = 0.44;
const LAST_DYING_ALPHA = 0.1;

/**
 * The opacity of a cell in a rule with so many states.
 * @type {(state: number, states: number) => number}
 */
export function alphaOf(state, states) {
  if (state < 2) return 1;
  const progress = (state - 2) / Math.max(states - 2, state - 1);
  return FIRST_DYING_ALPHA + (LAST_DYING_ALPHA - FIRST_DYING_ALPHA) * progress;
}

export const COLOR_NAMES =
  'Nobody Blue Red Green Orange Violet Teal Pink Brown Lime Navy Wine Pine Sky Lilac Grey'.split(
    ' ',
  );
