// The guided try. A test runs each lesson, and checks that what it says comes true.

/**
 * A rule, shown on a few cells. `watch` is the cell that it speaks of, which ends as `lives` says.
 * @typedef {{title: string, text: string, rows: string, watch: Point, lives: boolean,
 *   outcome: string}} Demonstration
 */

/**
 * Something for the player to make. The `hint` is one answer.
 * @typedef {{title: string, text: string, goal: ObjectKind, hint: string, advice: string}} Task
 */

/** @type {(Demonstration | Task)[]} */
export const LESSONS = [
  {
    title: 'Alone, a cell dies',
    text: 'Each cell has eight neighbours. The one in the middle has only one that is alive.',
    rows: '. oo',
    watch: { x: 1, y: 1 },
    lives: false,
    outcome: 'With fewer than two live neighbours, a cell dies.',
  },
  {
    title: 'Three make a birth',
    text: 'The middle cell is empty, and has exactly three live neighbours.',
    rows: '. o.o .o',
    watch: { x: 1, y: 1 },
    lives: true,
    outcome:
      'It was born. The one below had two neighbours, and with two or three a cell lives on.',
  },
  {
    title: 'Crowded, it dies too',
    text: 'The middle cell has four live neighbours.',
    rows: 'o.o .o o.o',
    watch: { x: 1, y: 1 },
    lives: false,
    outcome: 'With more than three, a cell dies. Those are all the rules.',
  },
  {
    title: 'Make a still life',
    text: 'Press cells to make a shape that never changes. Four are enough.',
    goal: 'still life',
    hint: 'oo oo',
    advice: 'Press the marked cells. Each will have three neighbours.',
  },
  {
    title: 'Make an oscillator',
    text: 'Now one that changes, and comes back to how it began. Three cells are enough.',
    goal: 'oscillator',
    hint: '. ooo',
    advice: 'Press the marked cells. The ends will die, as two others are born.',
  },
  {
    title: 'Make a spaceship',
    text: 'Last, one that comes back in another place. It takes five cells, and is hard to guess.',
    goal: 'spaceship',
    hint: '.o ..o ooo',
    advice: 'Press the marked cells. This one is called the glider.',
  },
];

/** The cells that a lesson keeps in sight. */
export const LESSON_AREA = { x: -1, y: -1, w: 5, h: 5 };
