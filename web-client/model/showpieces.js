// Patterns whose interest lies far off. A test leaps to the generation that each one names.
import { fromRows, placedAt } from './shapes.js';

export const GOSPER_GUN =
  '........................o ......................o.o ' +
  '............oo......oo............oo ...........o...o....oo............oo ' +
  'oo........o.....o...oo oo........o...o.oo....o.o ..........o.....o.......o ' +
  '...........o...o ............oo';

const SHIP = '...o ....o o...o .oooo';
export const PUFFER_TRAIN = `${SHIP} . . . o .oo ..o ..o .o . . ${SHIP}`;

/** @param {[rows: string, x: number, y: number][]} parts */
function assemble(parts) {
  return parts.flatMap(([rows, x, y]) => placedAt(fromRows(rows), { x, y }));
}

/** @type {{name: string, about: string, cells: Cell[]}[]} */
export const SHOWPIECES = [
  {
    name: 'Max',
    about: 'Fills the plane with stripes. Leap to 2^20 for 275B cells.',
    cells: fromRows(
      '..................o .................ooo ............ooo....oo ...........o..ooo..o.oo ' +
        '..........o...o.o..o.o ..........o....o.o.o.o.oo ............o....o.o...oo ' +
        'oooo.....o.o....o...o.ooo o...oo.o.ooo.oo.........oo o.....oo.....o .o..oo.o..o..o.oo ' +
        '.......o.o.o.o.o.o.....oooo .o..oo.o..o..o..oo.o.oo...o o.....oo...o.o.o...oo.....o ' +
        'o...oo.o.oo..o..o..o.oo..o oooo.....o.o.o.o.o.o ..........oo.o..o..o.oo..o ' +
        '.............o.....oo.....o .oo.........oo.ooo.o.oo...o ..ooo.o...o....o.o.....oooo ' +
        '..oo...o.o....o ..oo.o.o.o.o....o .....o.o..o.o...o ....oo.o..ooo..o ......oo....ooo ' +
        '.......ooo ........o',
    ),
  },
  {
    name: 'Mosquito 4',
    about: 'A breeder by Nick Gotts: its trail makes trails. Leap to 2^20 for 303M cells.',
    cells: assemble([
      [SHIP, 2619, 0],
      [PUFFER_TRAIN, 2749, 32],
      ['..o o..oo ooo .o', 173, 394],
      [SHIP, 0, 437],
      ['....o .ooo oooooo', 621, 569],
      ['.ooooo o....o .....o ....o', 304, 633],
      [SHIP, 277, 646],
    ]),
  },
  {
    name: 'Noah’s ark',
    about: 'Two switch engines that keep each other going. Leap to 2^30 for 447M cells.',
    cells: fromRows(
      '..........o.o .........o ..........o..o ............ooo . . . . . .o o.o . o..o ..oo ' +
        '...o',
    ),
  },
  {
    name: 'Switch engine',
    about: 'Crawls away, and lays blocks for ever. Leap to 2^30 for 119M cells.',
    cells: fromRows('......o ....o.oo ....o.o ....o ..o o.o'),
  },
  {
    name: 'Lidka',
    about: 'A speck that boils for some 29,000 generations. Leap to 2^15 for 1,623 cells.',
    cells: fromRows('.o o.o .o . . . . . . . ........o ......o.o .....oo.o . ....ooo'),
  },
  {
    name: 'Battery of guns',
    about: 'Sixteen guns side by side weave a ribbon. Leap to 2^30 for 2.86B cells.',
    cells: assemble(Array.from({ length: 16 }, (_, i) => [GOSPER_GUN, 40 * i, 0])),
  },
];
