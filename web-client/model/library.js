// Classic patterns. A test runs each one, and checks the figures in its description.

/** @type {Record<LibraryPattern['kind'], string[][]>} name, description, rows and perhaps a rule */
const SHELVES = {
  'Still lifes': [
    ['Block', 'The smallest and commonest shape that never changes.', 'oo oo'],
    ['Beehive', 'Six cells in a ring, often left in groups of four.', '.oo o..o .oo'],
    ['Loaf', 'Seven cells, common in the ash of a soup.', '.oo o..o .o.o ..o'],
    ['Boat', 'The only still life of five cells.', 'oo o.o .o'],
    ['Tub', 'Four cells around an empty one.', '.o o.o .o'],
    ['Pond', 'Eight cells around an empty square.', '.oo o..o o..o .oo'],
    ['Eater', 'Swallows a well-aimed glider and mends itself.', 'oo o.o ..o ..oo'],
  ],
  Oscillators: [
    ['Blinker', 'Period 2. The smallest oscillator.', 'ooo'],
    ['Toad', 'Period 2. Two rows that seem to pant.', '.ooo ooo'],
    ['Beacon', 'Period 2. Two blocks whose corners flash.', 'oo oo ..oo ..oo'],
    ['Clock', 'Period 2. It ticks to and fro.', '..o o.o .o.o .o'],
    [
      'Pulsar',
      'Period 3. Large, yet it often turns up by chance.',
      '..ooo...ooo . o....o.o....o o....o.o....o o....o.o....o ..ooo...ooo . ..ooo...ooo o....o.o....o ' +
        'o....o.o....o o....o.o....o . ..ooo...ooo',
    ],
    ['Mold', 'Period 4. A loaf with a growth on it.', '...oo ..o..o o..o.o ....o o.oo .o'],
    [
      'Octagon 2',
      'Period 5. A ring that breathes.',
      '...oo ..o..o .o....o o......o o......o .o....o ..o..o ...oo',
    ],
    ['Figure eight', 'Period 8. Throws sparks from its sides.', 'oo oo.o ....o .o ..o.oo ....oo'],
    [
      'Kok’s galaxy',
      'Period 8. A whirl found by Jan Kok.',
      'oooooo.oo oooooo.oo .......oo oo.....oo oo.....oo oo.....oo oo oo.oooooo oo.oooooo',
    ],
    [
      'Tumbler',
      'Period 14. Turns itself upside down.',
      '.o.....o o.o...o.o o..o.o..o ..o...o ..oo.oo',
    ],
    [
      'Pentadecathlon',
      'Period 15. A row of ten cells becomes one.',
      '..o....o oo.oooo.oo ..o....o',
    ],
    [
      'Queen bee shuttle',
      'Period 30. Flies between two blocks.',
      '.........o .......o.o ......o.o oo...o..o...........oo oo....o.o...........oo .......o.o .........o',
    ],
  ],
  Spaceships: [
    ['Glider', 'Period 4, speed c/4 diagonally. Found by Richard Guy.', '.o ..o ooo'],
    ['Lightweight spaceship', 'Period 4, speed c/2. The LWSS.', '.o..o o o...o oooo'],
    ['Middleweight spaceship', 'Period 4, speed c/2. The MWSS.', '...o .o...o o o....o ooooo'],
    ['Heavyweight spaceship', 'Period 4, speed c/2. The HWSS.', '...oo .o....o o o.....o oooooo'],
    [
      'Loafer',
      'Period 7, speed c/7. Found by Josh Ball.',
      '.oo..o.oo o..o..oo .o.o ..o ........o ......ooo .....o ......o .......oo',
    ],
    [
      'Weekender',
      'Period 7, speed 2c/7. Found by David Eppstein.',
      '.o............o .o............o o.o..........o.o .o............o .o............o ..o...oooo...o ' +
        '......oooo ..oooo....oooo . ....o......o .....oo..oo',
    ],
    [
      'Copperhead',
      'Period 10, speed c/10. Unknown until 2016.',
      '.oo..oo ...oo ...oo o.o..o.o o......o . o......o .oo..oo ..oooo . ...oo ...oo',
    ],
  ],
  Guns: [
    [
      'Gosper glider gun',
      'A glider every 30 generations. Found by Bill Gosper.',
      '........................o ......................o.o ............oo......oo............oo ' +
        '...........o...o....oo............oo oo........o.....o...oo oo........o...o.oo....o.o ' +
        '..........o.....o.......o ...........o...o ............oo',
    ],
    [
      'Simkin glider gun',
      'A glider every 120 generations. Found by Michael Simkin.',
      'oo.....oo oo.....oo . ....oo ....oo . . . . ......................oo.oo .....................o.....o ' +
        '.....................o......o..oo .....................ooo...o...oo ..........................o . . ' +
        '. ....................oo ....................o .....................ooo .......................o',
    ],
  ],
  Methuselahs: [
    ['R-pentomino', 'Five cells that settle after 1,103 generations.', '.oo oo .o'],
    ['Acorn', 'Seven cells that settle after 5,206 generations.', '.o ...o oo..ooo'],
    ['Rabbits', 'Nine cells that settle after 17,331 generations.', 'o...ooo ooo..o .o'],
    ['Pi-heptomino', 'An arch that settles after 173 generations.', 'ooo o.o o.o'],
    ['Thunderbird', 'Two lines that settle after 243 generations.', 'ooo . .o .o .o'],
    ['Diehard', 'Vanishes after 130 generations.', '......o oo .o...ooo'],
  ],
  Puffers: [
    [
      'Puffer train',
      'Speed c/2. Two ships escort a cloud of smoke.',
      '...o ....o o...o .oooo . . . o .oo ..o ..o .o . . ...o ....o o...o .oooo',
    ],
    [
      'Blinker puffer',
      'Speed c/2. Lays a blinker every 8 generations.',
      '...o .o...o o o....o ooooo . . . .oo oo.ooo .oooo ..oo . .....oo ...o....o ..o ..o.....o ..oooooo',
    ],
  ],
  'Other rules': [
    [
      'Replicator',
      'Copies itself after 12 generations of HighLife.',
      '..ooo .o..o o...o o..o ooo',
      'B36/S23',
    ],
  ],
};

export const LIBRARY = /** @type {LibraryPattern[]} */ (
  Object.entries(SHELVES).flatMap(([kind, shelf]) =>
    shelf.map(([name, about, rows, rule = 'B3/S23']) => ({ kind, name, about, rows, rule })),
  )
);

/** @param {string} query */
export function searchLibrary(query) {
  const words = query.toLowerCase().split(/\s+/);
  return LIBRARY.filter(({ name, kind, about }) =>
    words.every((word) => `${name} ${kind} ${about}`.toLowerCase().includes(word)),
  );
}
